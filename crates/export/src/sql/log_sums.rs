//! Sums of logarithms, turned into odds against the best class.

use clearcut_model::{Curve, Schema, Term};

use super::inputs::{Input, Inputs};
use super::query::{Query, Value};
use super::syntax::{case, chain};
use super::{Dialect, decision, names};

/// Adds the steps, and returns the names of the answer and of each probability; `None` if a term
/// is of a kind that is not known here.
pub(super) fn write(
    query: &mut Query,
    inputs: &Inputs<'_>,
    schema: &Schema,
    starts: &[f64],
    terms: &[Vec<Term>],
) -> Option<Vec<String>> {
    let dialect = inputs.dialect;
    let logs = names::per_class("log", schema);
    let mut sums = Vec::new();
    for ((name, &start), terms) in logs.iter().zip(starts).zip(terms) {
        let mut parts = vec![dialect.number(start)];
        for term in terms {
            parts.push(curve(inputs.get(term.column()), term.curve(), dialect)?);
        }
        let reads = terms.iter().map(|term| &inputs.get(term.column()).name);
        sums.push(Value::new(name, chain(&parts, "\n  + "), reads));
    }
    query.step(
        "each class's score, as a logarithm; a missing value adds nothing",
        sums,
    );
    Some(decide(query, schema, dialect, &logs))
}

/// Adds the steps that follow from the logarithm of each class's score.
pub(super) fn decide(
    query: &mut Query,
    schema: &Schema,
    dialect: Dialect,
    logs: &[String],
) -> Vec<String> {
    // PostgreSQL raises an error where `exp` would round to 0.
    let odds = names::per_class("odds", schema);
    let against_best = |(name, log): (&String, &String)| {
        let arm = (format!("{log} - best > -700"), format!("exp({log} - best)"));
        Value::new(name, case([arm], "0"), [log, "best"])
    };
    // With a finite floor, classes that are all ruled out get odds of 0.
    let best = dialect.greatest(&[logs, &[dialect.number(-1.7e308)]].concat());
    query.step("the best score", [Value::new("best", best, logs)]);
    let against_best = odds.iter().zip(logs).map(against_best);
    query.step("each class's odds against the best", against_best);
    decision::write(query, schema, dialect, &odds)
}

fn curve(input: &Input<'_>, curve: &Curve, dialect: Dialect) -> Option<String> {
    let (name, number) = (&input.name, |value: f64| dialect.number(value));
    let when_missing = (format!("{name} IS NULL"), "0".to_owned());
    Some(match *curve {
        Curve::Levels { ref values, .. } if values.is_empty() => "0".to_owned(),
        Curve::Levels { ref values, .. } => {
            let arm = |(token, &value)| format!("WHEN {token} THEN {} ", number(value));
            let arms: String = input.levels.tokens().iter().zip(values).map(arm).collect();
            format!("CASE {name} {arms}ELSE 0 END")
        }
        Curve::Steps {
            ref cuts,
            ref values,
            ..
        } => {
            let arm = |(&cut, &value)| (input.compare("<=", cut), number(value));
            let arms = std::iter::once(when_missing).chain(cuts.iter().zip(values).map(arm));
            case(arms, &number(*values.last()?))
        }
        Curve::Grid {
            first,
            step,
            lead,
            ref values,
            ..
        } => {
            let (x, last) = (input.number(), values.len() - 1);
            let place = format!(
                "({x} - {}) / {} + {}",
                number(first),
                number(step),
                number(lead)
            );
            let index = dialect.floor(&dialect.least(&place, &last.to_string()), "INTEGER");
            let beyond = first + step * values.len() as f64;
            let arms = [
                when_missing,
                (format!("{x} <= {}", number(first)), number(values[0])),
                (format!("{x} > {}", number(beyond)), number(values[last])),
            ];
            case(arms, &dialect.item(values, &index))
        }
        Curve::Parabola {
            centre,
            steepness,
            peak,
            ..
        } => parabola(&input.number(), centre, steepness, peak, dialect),
        Curve::Ramp { slope, .. } => {
            // PostgreSQL raises an error where a product would round to 0.
            let underflows = dialect == Dialect::Postgres && slope.is_finite();
            let (x, least) = (input.number(), if underflows { "1e-200" } else { "0" });
            case(
                [(format!("{x} > {least}"), format!("{x} * {}", number(slope)))],
                "0",
            )
        }
        _ => return None,
    })
}

fn parabola(x: &str, centre: f64, steepness: f64, peak: f64, dialect: Dialect) -> String {
    /// A difference from any centre smaller than this cannot overflow.
    const HUGE: f64 = 1e290;
    let number = |value: f64| dialect.number(value);
    let (gap, steepness) = if centre.abs() < HUGE {
        (format!("({x} - {})", number(centre)), steepness)
    } else {
        (
            format!("({x} / 2 - {})", number(centre / 2.0)),
            steepness * 2.0,
        )
    };
    let mut height = format!("{} - power({gap} * {}, 2)", number(peak), number(steepness));
    if dialect == Dialect::Postgres {
        // It raises an error where a square would round to infinity or to 0.
        let (far, near) = (number(1.34e154 / steepness), number(1e-150 / steepness));
        let arms = [
            (format!("abs{gap} > {far}"), number(f64::NEG_INFINITY)),
            (format!("abs{gap} < {near}"), number(peak)),
        ];
        height = case(arms, &height);
    }
    format!("coalesce({height}, 0)")
}
