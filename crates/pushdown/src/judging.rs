//! Judging a model where the rows are: the engine scores them, and adds up the answers.

use clearcut_dataset::{Kind, Task};
use clearcut_export::parts;
use clearcut_metrics::Residuals;
use clearcut_model::{Error, Formula, Model};
use clearcut_tree_engine::counted::{Counter, Probe, changed};
use clearcut_validation::{CountedAnswers, Judge, ScoreCount, Scores};

use crate::counting::{Counting, Part, Sums};
use crate::engine::{Connection, Engine, malformed};
use crate::holdout::Dealer;
use crate::steps::{Steps, exact, pick};
use crate::view::{Column, View};
use crate::{Relation, levels};

/// Judges a model on a relation that holds its target column, as [`Judge::any_model`] would on the
/// rows. It takes any model that can be written as SQL.
///
/// Unless each row reaches one leaf or rule, probabilities are ranked and averaged in narrow bins
/// of their log-odds, so the scores that rest on them are right to about three digits.
pub fn evaluate_in(
    engine: &mut dyn Engine,
    relation: &Relation,
    model: &Model<'_>,
    judge: &Judge,
) -> Result<Scores, Error> {
    let (connection, schema) = (Connection::new(engine), model.schema());
    // A model that has no SQL is refused before any query.
    parts::scoring(model, "t", connection.dialect)?;
    let heading = relation.heading(&connection)?;
    let column = |field: &clearcut_dataset::Field| -> Result<Column, Error> {
        let field = field.clone();
        Ok(heading.column(field.name())?.taken_as(field))
    };
    let used = model.used_columns().into_iter();
    let columns = used.map(|at| Ok((at, column(&schema.fields()[at])?)));
    let columns: Vec<_> = columns.collect::<Result<_, Error>>()?;
    // Reading as the model's table was read adds the relation's own marks and recodes to the model's.
    let reader = relation.reader.clone().scoring(&[], schema.conventions());
    let mut view = View {
        table: Steps::new(&connection, &heading.from),
        conventions: reader.read_table(&heading.blank)?.conventions().clone(),
        columns,
        target: column(schema.target())?,
        weight: heading.weights(relation)?,
    };

    let mut counted = CountedAnswers::default();
    view.check_spelled()?;
    if schema.task() == Task::Classification {
        let (spellings, unseen) = (levels::of_target(&view)?, &mut counted.unseen);
        view.target
            .match_levels(&spellings, &view.conventions, |label, _| {
                unseen.push(label.to_owned());
                Ok(Some(schema.classes().len() + unseen.len() - 1))
            })?;
    }
    let overview = view.overview()?;
    view.measure()?;
    let spellings = levels::of_columns(&view)?;
    let with_levels = view.columns.iter_mut().filter(|it| it.1.has_levels());
    for ((_, column), spellings) in with_levels.zip(spellings) {
        column.match_saved_levels(&spellings, &view.conventions, &mut counted.surprises)?;
    }
    counted.unlabelled = overview.unlabelled;

    let dealer = Dealer::new(&view, overview, judge.takes_whole_rows(), 1)?;
    let mean = match view.target.field.kind() {
        Kind::Numeric => mean_of(dealer.all(), &view.target)?,
        _ => 0.0,
    };
    if add_answers(model, &dealer.all(), mean, &mut counted)? != overview.rows {
        return Err(changed());
    }
    dealer.fingerprint("checking that the table is unchanged")?;
    judge.counted(model, counted)
}

fn mean_of(part: Part<'_>, target: &Column) -> Result<f64, Error> {
    let counting = Counting {
        part,
        sums: Sums::Powers(2),
        budget: 1,
        name: "the rows",
    };
    let probe = Probe::whole(0, target.span.low.midpoint(target.span.high));
    let totals = counting.totals(&[], &[probe])?.pop().flatten();
    Ok(totals.ok_or_else(changed)?.mean())
}

/// Adds up the model's answers on a part, and returns its number of rows. `mean` is about that of
/// a numeric target there.
pub(crate) fn add_answers(
    model: &Model<'_>,
    part: &Part<'_>,
    mean: f64,
    counted: &mut CountedAnswers,
) -> Result<f64, Error> {
    let filter = part.condition.as_ref().map(|it| format!("WHERE {it}"));
    let one = format!("*, {} AS one", part.weight_of_one.unwrap_or("w"));
    let rows = part.rows.then(&one, &filter.unwrap_or_default());
    let scoring = parts::scoring(model, &rows.last, rows.dialect())?;
    let scored = rows.with(&format!("SELECT * FROM ({scoring}) AS t"));
    let [rows, weight, squares] = match model.schema().task() {
        Task::Regression => add_residuals(&scored, mean, counted)?,
        _ => add_classes(model, &scored, counted)?,
    };
    counted.sampling = part.weight_of_one.map(|_| (weight, squares));
    Ok(rows)
}

const PURPOSE: &str = "judging the model";
const SIZES: [&str; 3] = ["count(*)", "sum(w)", "sum(w * one)"];

/// Returns the [`SIZES`].
fn add_residuals(
    scored: &Steps<'_>,
    mean: f64,
    counted: &mut CountedAnswers,
) -> Result<[f64; 3], Error> {
    let distance = format!("y - {}", exact(mean, scored.dialect()));
    let values = format!(
        "w, one, {distance} AS d, abs(y - answer) AS e, abs(y - answer) / nullif(abs(y), 0) AS r"
    );
    let terms = [
        "d",
        "d * d",
        "d * d * d",
        "d * d * d * d",
        "e * e",
        "e * e * d",
        "e * e * d * d",
        "e * e * e * e",
        "e",
        "r",
        "r * r",
    ];
    let sums = terms.iter().map(|term| format!("sum(w * {term})"));
    let counts = SIZES.iter().chain(&["count(r)"]).map(|it| it.to_string());
    let found = scored
        .then(&values, "")
        .aggregate(&Vec::from_iter(counts.chain(sums)), PURPOSE)?;
    let &[
        rows,
        weight,
        squares,
        not_zero,
        d,
        d2,
        d3,
        d4,
        e2,
        e2d,
        e2d2,
        e4,
        e,
        r,
        r2,
    ] = &found[..]
    else {
        return Err(malformed());
    };
    let powers = ([weight, d, d2, d3, d4], [e2, e2d, e2d2]);
    counted.residuals =
        Residuals::of_sums(mean, powers, [e4, e], (not_zero == rows).then_some([r, r2]));
    Ok([rows, weight, squares])
}

/// Each row is counted once for each class, by that class's probability, and once more by its
/// answer. Returns the [`SIZES`].
fn add_classes(
    model: &Model<'_>,
    scored: &Steps<'_>,
    counted: &mut CountedAnswers,
) -> Result<[f64; 3], Error> {
    let (target, dialect) = (model.schema().target(), scored.dialect());
    let classes = target.levels().len();
    let values = format!(
        "c.k, t.w, t.one, CASE WHEN c.k = {classes} OR c.k = t.y THEN t.y ELSE -1 END AS actual, \
         CASE WHEN c.k = {classes} THEN t.answer END AS predicted, {} AS p",
        pick("p", 0..classes, &exact(0.0, dialect))
    );
    let bin = match model.formula() {
        Some(Formula::FirstMatch { .. }) => "p".to_owned(),
        _ => {
            let fineness = (8_192 / classes).min(1_024);
            let [low, high] = ["(1 - p) / p", "p / (1 - p)"]
                .map(|odds| parts::whole(&format!("{fineness} * ln(1 + ln({odds}))"), dialect));
            format!(
                "CASE WHEN p < 1e-300 THEN -99999 WHEN p < 0.5 THEN -1 - {low} WHEN p < 1 THEN {high} ELSE 99999 END"
            )
        }
    };
    let binned = scored
        .repeated(&values, classes + 1)
        .then(&format!("*, {bin} AS bin"), "");
    let values = [
        &["k", "bin", "actual", "predicted", "min(p)", "sum(w * p)"],
        &SIZES[..],
    ]
    .concat();
    let rows = binned.select(&values, "GROUP BY k, bin, actual, predicted", PURPOSE)?;

    let (mut sizes, mut scores) = ([0.0; 3], vec![Vec::new(); classes]);
    for row in rows.iter() {
        let weight = row[7].number();
        let Some(scores) = scores.get_mut(row[0].index(classes + 1)?) else {
            let actual = row[2].index(classes + counted.unseen.len())?;
            counted.answers.push((
                actual,
                target.level(row[3].text()).ok_or_else(malformed)?,
                weight,
            ));
            sizes = [0, 1, 2].map(|at| sizes[at] + row[6 + at].number());
            continue;
        };
        let count = ScoreCount {
            is_actual: row[2].number() >= 0.0,
            rank: row[4].number(),
            mean: row[5].number() / weight,
            weight,
        };
        scores.push((row[1].number(), count));
    }
    counted.answers.sort_by_key(|it| (it.0, it.1));
    counted.scores = scores.into_iter().map(ranked_by_bin).collect();
    Ok(sizes)
}

/// Ranks all the rows of a bin by its least probability, so that a threshold there takes them all.
fn ranked_by_bin(mut counts: Vec<(f64, ScoreCount)>) -> Vec<ScoreCount> {
    counts.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.rank.total_cmp(&b.1.rank)));
    let ranked = counts.chunk_by(|a, b| a.0 == b.0).flat_map(|bin| {
        let rank = bin[0].1.rank;
        bin.iter()
            .map(move |&(_, count)| ScoreCount { rank, ..count })
    });
    ranked.collect()
}
