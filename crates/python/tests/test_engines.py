import os
import signal
import sqlite3

import clearcut_ml as cc
import pytest


@pytest.fixture
def database(credit):
    connection = sqlite3.connect(":memory:")
    credit.to_sql("credit", connection, index=False)
    yield connection
    connection.close()


@pytest.mark.parametrize(
    "settings",
    [
        {"learner": "cart", "surrogates": 0, "cost": {("bad", "good"): 5}},
        {"learner": "naive-bayes", "drop": "other_*", "nominal": "num_dependents"},
        {"learner": "cart:surrogates=0", "target": "duration", "task": "regression"},
    ],
)
def test_the_model_and_its_scores_are_those_of_the_rows(database, credit, settings):
    ours, theirs = (
        cc.train_in(database, "credit", **settings),
        cc.train(credit, **settings),
    )
    assert ours.columns == theirs.columns
    assert list(ours.predict(credit)) == pytest.approx(list(theirs.predict(credit)))
    assert ours["validation"]["method"].startswith("a holdout of")
    assert "<html" in ours.html()
    key = "accuracy" if ours.classes else "rmse"
    later = "SELECT * FROM credit WHERE age > 30;"
    expected = theirs.evaluate(credit[credit.age > 30])[key]
    assert ours.evaluate_in(database, later)[key] == pytest.approx(expected)


def test_it_lists_its_queries_and_shows_progress(database, capsys):
    queries, run = [], []
    database.set_trace_callback(run.append)
    database.execute("PRAGMA query_only = 1")
    database.row_factory = sqlite3.Row
    cc.train_in(database, "credit", on_query=queries.append, progress=True)
    assert queries == run[1:]
    assert "counting the rows at depth 1" in capsys.readouterr().err


def test_faults_name_their_cause(database):
    with pytest.raises(cc.ClearcutError, match="no such table: loans") as raised:
        cc.train_in(database, "loans")
    assert isinstance(raised.value.__cause__, sqlite3.OperationalError)
    with pytest.raises(cc.ClearcutError, match="leave out `folds`"):
        cc.train_in(database, "credit", folds=5)
    with pytest.raises(cc.RequirementError):
        cc.train_in(database, "credit", require="accuracy>0.99")
    with pytest.raises(TypeError, match="DB-API"):
        cc.train_in("credit.db", "credit")


def test_a_lost_connection_gives_no_model(database, tmp_path):
    def lose(query):
        if "GROUP BY bin" in query:
            database.close()

    with pytest.raises(cc.ClearcutError, match="failed while counting.*closed"):
        cc.train_in(database, "credit", on_query=lose, output=tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_ctrl_c_stops_the_queries(database):
    queries = []

    def interrupt(query):
        queries.append(query)
        if len(queries) == 5:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        cc.train_in(database, "credit", on_query=interrupt)
    assert len(queries) == 5
