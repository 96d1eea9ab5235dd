"""Declared types are believed, whichever library declares them."""

import datetime as dt
import enum
from decimal import Decimal
from pathlib import Path

import clearcut_ml as cc
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SIZES = ["small", "medium", "large"]
NOON = dt.datetime(2024, 1, 31, 12, 0, 0, 250000)
DAY = dt.timedelta(days=1)

TYPED = pa.table(
    {
        "real": pa.array([0.1, None, -2.5, 3.0], pa.float32()),
        "whole": pa.array([1, None, 3, 200], pa.uint8()),
        "long": [2**60, None, 2**61, 2**60],
        "money": [Decimal("0.10"), None, Decimal("-7.35"), Decimal("1.00")],
        "truth": [True, None, False, True],
        "word": ["b", None, " a", "?"],
        "day": [NOON.date(), None, NOON.date() + DAY, dt.date(1960, 1, 1)],
        "moment": [NOON, None, NOON + DAY, NOON - DAY],
        "zoned": pa.array([0, None, 3600, 7200], pa.timestamp("ms", "Asia/Tokyo")),
        "midnight": pa.array([0, None, 86_400_000, 0], pa.timestamp("ms")),
        "y": ["p", "q", "p", "q"],
    }
)


def columns(data, **settings):
    return {it["name"]: it for it in cc.describe(data, **settings)["columns"]}


@pytest.mark.parametrize(
    "data",
    [
        TYPED,
        pa.concat_tables([TYPED.slice(0, 1), TYPED.slice(1)]),
        pl.from_arrow(TYPED),
        TYPED.to_pandas(types_mapper=pd.ArrowDtype),
        TYPED.to_pandas(integer_object_nulls=True),
        TYPED.to_pandas(integer_object_nulls=True).convert_dtypes(),
        TYPED.to_pydict(),
    ],
    ids=["arrow", "chunks", "polars", "pandas-arrow", "pandas", "nullable", "lists"],
)
def test_columns_are_read_as_their_parquet_file_is(data, tmp_path):
    pq.write_table(TYPED, tmp_path / "typed.parquet")
    described = columns(data)
    assert described == columns(tmp_path / "typed.parquet")
    kinds = [column["kind"] for column in described.values()]
    assert kinds == [
        *("numeric", "numeric", "numeric", "numeric", "nominal", "nominal"),
        *("date", "timestamp", "timestamp", "date", "nominal"),
    ]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_times_and_durations_are_seconds_and_digits_in_strings_stay_levels(frame):
    times, spans = [dt.time(9, 30), dt.time(17)], [DAY, DAY / 48]
    described = columns(frame({"at": times, "span": spans, "zip": ["10", "02"]}))
    assert [it["kind"] for it in described.values()] == ["time", "numeric", "nominal"]
    assert described["span"]["range"] == [1800, 86400]


@pytest.mark.parametrize(
    "of",
    [
        lambda sizes: pd.Series(pd.Categorical(sizes, SIZES, ordered=True)),
        lambda sizes: pl.Series(sizes, dtype=pl.Enum(SIZES)),
        lambda sizes: pa.array(pd.Categorical(sizes, SIZES, ordered=True)),
    ],
)
def test_a_categorical_keeps_its_order(of):
    data = {"size": of(SIZES * 10), "y": ["no", "no", "yes"] * 10}
    assert "size < large" in str(cc.train(data, learner="cart", folds=0))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_huge_numbers_are_rounded_with_a_warning_unless_they_are_codes(frame):
    data = frame({"code": [2**60 + 1, 2**60 + 2], "y": ["p", "q"]})
    with pytest.warns(cc.ClearcutWarning, match="rounded"):
        assert columns(data)["code"]["distinct"] == 1
    model = cc.train(data, learner="id3", nominal="code", folds=0)
    assert list(model.predict(data)) == ["p", "q"]


def test_each_chunk_has_its_own_dictionary():
    chunks = [pa.array(it).dictionary_encode() for it in (["a", "b"], ["b", None, "b"])]
    column = columns(pa.table({"x": pa.chunked_array(chunks)}))["x"]
    assert (column["top_levels"], column["missing"]) == ([["b", 3], ["a", 1]], 1)


def test_the_index_is_no_column_and_predictions_keep_it(weather):
    weather.index = pd.Index(list("nmlkjihgfedcba"), name="day")
    unnamed = pl.from_arrow(pa.table(weather.rename_axis(None)))
    for data in (weather, pa.table(weather), unnamed):
        assert cc.train(data, folds=0).columns == list(weather.columns[:-1])
    model = cc.train(weather, folds=0)
    rows = weather.iloc[[5, 2, 2]]
    pd.testing.assert_series_equal(model.predict(rows), rows.play, check_names=False)
    assert list(model.predict_proba(rows).index) == ["i", "l", "l"]
    assert list(model.predict(rows, with_rule=True).predicted) == list(rows.play)


class Grade(enum.Enum):
    LOW, HIGH = 1, 2


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([10, 2], dtype="int8"),
        pd.Series([10, 2], dtype="Int64"),
        pd.Series([2**62 + 1, 2**62]),
        pd.Series([0.5, 1.0]),
        pd.Series([True, False]),
        pd.Series([" >50K", " <=50K"]),
        pd.Series(["1", "01"], dtype=object),
        pd.Series(list(Grade)),
        pd.Series(pd.Categorical([3, 1], [3, 2, 1], ordered=True)),
        pd.Series(pd.cut([1, 9], 2)),
        pd.Series(pd.to_datetime(["2024-01-01", "2023-01-01"])),
        pl.Series([10, 2], dtype=pl.UInt8),
        pl.Series([True, False]),
        pl.Series([" b", "a"]),
        pl.Series(["large", "small"], dtype=pl.Enum(SIZES)),
        pl.Series([NOON.date(), NOON.date() - DAY]),
    ],
    ids=lambda labels: f"{type(labels).__module__[:6]}-{labels.dtype}"[:30],
)
def test_predictions_keep_the_labels_type(labels):
    frame = pd.DataFrame if isinstance(labels, pd.Series) else pl.DataFrame
    data = frame({"x": ["a", "b"], "y": labels})
    predicted = cc.train(data, "y", learner="id3", folds=0).predict(data)
    assert (predicted.dtype, list(predicted)) == (labels.dtype, list(labels))


def test_a_model_of_one_library_answers_in_another():
    model = cc.train(pa.table({"x": ["a", "b"], "y": [10, 2]}), learner="id3", folds=0)
    assert model.classes == [10, 2]
    for frame in (pd.DataFrame, pl.DataFrame, pa.table, dict):
        assert list(model.predict(frame({"x": ["b", "a"]}))) == [2, 10]
        assert len(model.predict(frame({"x": np.array([], str)}))) == 0


@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", ">f8", "i2", ">u4", "O"])
def test_arrays_of_any_type_and_layout(dtype):
    grid = np.array([[1, 5, 0], [2, 5, 0], [8, 5, 1], [9, 5, 1]], dtype)
    for array in (grid, np.asfortranarray(grid), grid[::-1], grid.tolist()):
        model = cc.train(array, learner="id3", folds=0)
        assert "x0 < 5" in str(model)
        assert list(model.predict(grid[:, :2])) == [0, 0, 1, 1]


def test_masks_records_and_empty_objects():
    records = np.array([(1, 2.5, "a"), (2, 4.5, "b")], "i1,f8,U1")
    assert columns(records)["f1"]["range"] == [2.5, 4.5]
    assert columns({"x": np.ma.array([1, 99], mask=[0, 1])})["x"]["range"] == [1, 1]
    gaps = [None, np.nan, pd.NA, pd.NaT, "a"]
    assert columns({"x": gaps})["x"]["missing"] == 4
    assert columns(pl.DataFrame({"x": [None] * 2, "y": [1, 2]}))["x"]["missing"] == 2


LEVELS = ["a", None, "twelve bytes", "thirteen byte", "thirteen bytE", "é", "a"]


@pytest.mark.parametrize(
    "column",
    [
        pl.concat([pl.Series(LEVELS)] * 2, rechunk=False),
        pl.Series(["z", *LEVELS, *LEVELS])[1:],
        pd.Series(LEVELS * 2, dtype="string[python]"),
        # Equal texts that are different objects, and not side by side in memory.
        np.array([[it and "".join(it), 0] for it in LEVELS * 2], object)[::-1, 0],
    ],
    ids=["chunks", "slice", "pandas", "objects"],
)
def test_equal_texts_are_one_level_however_they_are_held(column):
    expected = columns({"x": LEVELS * 2})["x"]
    assert (expected["distinct"], expected["missing"]) == (5, 2)
    assert columns({"x": column})["x"] == expected


@pytest.mark.parametrize("length", [2, 20])
def test_a_view_of_bytes_that_are_no_text_is_refused(length):
    raw = pa.array([b"a", b"\xff" * length], pa.binary_view())
    spoilt = pa.Array.from_buffers(pa.string_view(), 2, raw.buffers())
    with pytest.raises(cc.ClearcutError, match="cannot be read"):
        cc.describe(pa.table({"x": spoilt}))


def test_keywords_may_hold_the_values_of_their_columns(weather, tmp_path):
    weights = np.arange(14) % 3
    cc.train(weather.assign(w=weights), "play", weight="w", output=tmp_path / "named")
    model = cc.train(weather, weather.play, weight=weights, output=tmp_path / "given")
    assert Path(tmp_path / "named").read_text() == Path(tmp_path / "given").read_text()
    judged = model.evaluate(weather.drop(columns="play"), weather.play)
    assert judged.to_dict() == model.evaluate(weather).to_dict()
    judged = cc.metrics(actual=[0, 0, 1, 1], score=[0.1, 0.4, 0.35, 0.8], positive=1)
    assert judged["roc_auc"] == 0.75


def test_a_column_that_is_not_read_cannot_fail(weather):
    spoilt = weather.assign(ratio=np.inf, tags=[["a"]] * 14)
    with pytest.raises(cc.ClearcutError, match="column `ratio`: row 1 is infinite"):
        cc.train(spoilt.drop(columns="tags"), "play")
    model = cc.train(spoilt, drop=["ratio", "tags"], folds=0)
    assert list(model.predict(spoilt)) == list(weather.play)
    majority = cc.train(weather, learner="majority", folds=0)
    assert list(majority.predict(spoilt[["ratio"]])) == ["yes"] * 14


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_lists_are_left_out_with_a_warning(frame):
    with pytest.warns(cc.ClearcutWarning, match="left out `tags`"):
        assert list(columns(frame({"tags": [[1], [2]], "y": ["a", "b"]}))) == ["y"]
