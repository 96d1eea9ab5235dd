//! A card's points added up, and the columns that cost a row most.

use std::f64::consts::LN_2;

use clearcut_model::{Card, CardLine, Reasons, Scale, Schema, Shortfall, Slope};

use super::condition::all_hold;
use super::inputs::Inputs;
use super::query::{Query, Value};
use super::syntax::{case, chain, tall_case};
use super::{Dialect, log_sums, names};

/// Adds the steps, and returns the names of the answer, of any probabilities, and with `reasons`
/// of the totals and the reasons; `None` if the scale is not known here.
pub(super) fn write(
    query: &mut Query,
    inputs: &Inputs<'_>,
    schema: &Schema,
    card: &Card,
    reasons: Option<&Reasons<'_>>,
) -> Option<Vec<String>> {
    let dialect = inputs.dialect;
    let number = |value: f64| dialect.number(value);
    let totals = match card.scale() {
        Scale::Classes { .. } => names::per_class("points", schema),
        _ => vec!["points".to_owned()],
    };
    let total = |(index, (name, &start)): (usize, (&String, &f64))| match start.is_finite() {
        true => Value::new(
            name,
            sum(inputs, start, card.lines(), index),
            read_by(inputs, card.lines()),
        ),
        false => Value::new(
            name,
            format!("CAST(NULL AS {})", dialect.double()),
            None::<String>,
        ),
    };
    let about = "the start, and the points of every line that the row meets";
    query.step(
        about,
        totals.iter().zip(card.starts()).enumerate().map(total),
    );

    let logs = match card.scale() {
        Scale::Number => Vec::new(),
        Scale::Odds {
            positive,
            base,
            odds,
            doubling,
        } => {
            let against = format!(
                "{} + (points - {}) * {}",
                number(odds.ln()),
                number(base),
                number(LN_2 / doubling)
            );
            let mut logs = vec![against; 2];
            logs[positive] = number(0.0);
            logs
        }
        Scale::Classes { doubling } => {
            let ruled_out = number(f64::NEG_INFINITY);
            let log = |total: &String| {
                format!(
                    "coalesce({}, {ruled_out})",
                    dialect.times(total, LN_2 / doubling)
                )
            };
            totals.iter().map(log).collect()
        }
        _ => return None,
    };
    let mut results = match logs.is_empty() {
        true => totals.clone(),
        false => {
            let names = names::per_class("log", schema);
            let values = names
                .iter()
                .zip(logs)
                .map(|(name, log)| Value::new(name, log, &totals));
            query.step("each class's score, as a logarithm", values);
            log_sums::decide(query, schema, dialect, &names)
        }
    };
    if let Some(reasons) = reasons {
        results.extend(totals);
        results.extend(rank(query, inputs, reasons));
    }
    Some(results)
}

/// `start`, and each line's points for the total with this index.
fn sum(inputs: &Inputs<'_>, start: f64, lines: &[CardLine], total: usize) -> String {
    let dialect = inputs.dialect;
    let term = |line: &CardLine| {
        let points = line.points()[total];
        let points = match line.slope() {
            Some(slope) => dialect.times(&units(inputs, slope), points),
            None => dialect.number(points),
        };
        match line.conditions() {
            [] => points,
            all => case([(all_hold(inputs, all), points)], "0"),
        }
    };
    let start = (start != 0.0).then(|| dialect.number(start));
    let terms = lines
        .iter()
        .filter(|line| line.points()[total] != 0.0)
        .map(term);
    match &Vec::from_iter(start.into_iter().chain(terms))[..] {
        [] => dialect.number(0.0),
        terms => chain(terms, "\n  + "),
    }
}

fn units(inputs: &Inputs<'_>, slope: Slope) -> String {
    let (x, number) = (inputs.get(slope.column()).number(), |value| {
        inputs.dialect.number(value)
    });
    let (from, to) = (slope.from(), slope.to());
    // PostgreSQL raises an error where a product would round to 0.
    let least = if inputs.dialect == Dialect::Postgres {
        from + 1e-200
    } else {
        from
    };
    let arms = [
        (format!("{x} >= {}", number(to)), number(to - from)),
        (
            format!("{x} > {}", number(least)),
            format!("{x} - {}", number(from)),
        ),
    ];
    case(arms, "0")
}

fn read_by(inputs: &Inputs<'_>, lines: &[CardLine]) -> Vec<String> {
    let columns = lines.iter().flat_map(CardLine::columns);
    columns
        .map(|column| inputs.get(column).name.clone())
        .collect()
}

/// Adds the steps that pick the costliest columns in turn, and returns the names of the reasons.
fn rank(query: &mut Query, inputs: &Inputs<'_>, reasons: &Reasons<'_>) -> Vec<String> {
    let dialect = inputs.dialect;
    let shortfalls = if reasons.count() == 0 {
        &[]
    } else {
        reasons.shortfalls()
    };
    let name_of = |it: &Shortfall| inputs.get(it.column()).field.name();
    let costs: Vec<String> = shortfalls
        .iter()
        .map(|it| names::numbered("cost", it.column(), name_of(it)))
        .collect();
    let cost = |(place, (name, it)): (usize, (&String, &Shortfall))| {
        let alternatives = it
            .alternatives()
            .iter()
            .map(|lines| sum(inputs, 0.0, lines, 0));
        let (best, held) = (
            dialect.greatest(&Vec::from_iter(alternatives)),
            sum(inputs, 0.0, it.held(), 0),
        );
        let grains = dialect.floor(
            &format!(
                "(({best})\n- ({held})) * {} + 0.5",
                dialect.number(reasons.grains())
            ),
            "INTEGER",
        );
        // A fraction breaks ties, and is exact in binary.
        let precedence =
            (costs.len() - place) as f64 / (costs.len() + 1).next_power_of_two() as f64;
        Value::new(
            name,
            format!("{grains} + {}", dialect.number(precedence)),
            read_by(inputs, it.held()),
        )
    };
    let about = "what the row would gain if each column alone were at its best; under 1 is nothing";
    query.step(about, costs.iter().zip(shortfalls).enumerate().map(cost));

    let worst = |place: usize| format!("worst_{place}");
    let (mut left, mut reads) = (costs.clone(), costs.clone());
    for place in 1..=reasons.count().min(costs.len()) {
        query.step(
            "the largest cost that is left",
            [Value::new(worst(place), dialect.greatest(&left), &reads)],
        );
        left = costs
            .iter()
            .map(|cost| case([(format!("{cost} < {}", worst(place)), cost.clone())], "0"))
            .collect();
        reads = [&costs[..], &[worst(place)]].concat();
    }
    let names: Vec<String> = (1..=reasons.count())
        .map(|place| format!("reason_{place}"))
        .collect();
    let nothing = format!("CAST(NULL AS {})", dialect.string());
    let reason = |(name, place): (&String, usize)| {
        if place > costs.len() {
            return Value::new(name, &nothing, None::<String>);
        }
        let worst = worst(place);
        let arm = |(cost, it)| format!("WHEN {worst} = {cost} THEN {}", dialect.text(name_of(it)));
        let arms = std::iter::once(format!("WHEN {worst} < 1 THEN NULL"))
            .chain(costs.iter().zip(shortfalls).map(arm));
        Value::new(
            name,
            tall_case(&Vec::from_iter(arms), &nothing),
            costs.iter().chain([&worst]),
        )
    };
    query.step(
        "the columns of those costs",
        names.iter().zip(1..).map(reason),
    );
    names
}
