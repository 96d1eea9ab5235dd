//! Learners ranked on the same rows.

use clearcut_model::metrics::Interval;
use clearcut_model::{Item, Working, items};
use clearcut_validation::{Comparison, Evaluation, MeanSize, Standing};

use crate::words::{counted, decimal, percent, range, short};

/// What learners are ranked by: the cost of a row if there are costs, and else accuracy.
pub(crate) struct Measure {
    pub(crate) name: &'static str,
    pub(crate) write: fn(Option<f64>) -> Item,
    pub(crate) value: f64,
    pub(crate) interval: Option<Interval>,
    /// What the best constant answer gets.
    pub(crate) mark: f64,
}

impl Measure {
    pub(crate) fn of(evaluation: &Evaluation) -> Self {
        let constant = evaluation.best_constant();
        match evaluation.cost().zip(constant.cost()) {
            Some((value, mark)) => Self {
                name: "cost per row",
                write: decimal,
                value,
                interval: evaluation.cost_interval(),
                mark,
            },
            None => Self {
                name: "accuracy",
                write: percent,
                value: evaluation.accuracy(),
                interval: evaluation.accuracy_interval(),
                mark: constant.accuracy(),
            },
        }
    }
}

pub(crate) fn standings(comparison: &Comparison) -> Working {
    let mut working = Working::new();
    let Some(best) = comparison.standings().first().map(Standing::evaluation) else {
        return working;
    };
    let (measure, constant) = (Measure::of(best), comparison.best_constant());
    let rows = counted(best.rows(), "row", "rows");
    working.line([format!(
        "From {}: the same {rows} for every learner.",
        comparison.method()
    )]);
    let has_costs = comparison.costs().is_some();
    let second = if has_costs { "accuracy" } else { "kappa" };
    let each = comparison.standings().iter().map(|standing| {
        let (evaluation, own) = (standing.evaluation(), Measure::of(standing.evaluation()));
        items![
            standing.name(),
            (own.write)(Some(own.value)),
            range(own.interval, own.write),
            if has_costs {
                Item::share(evaluation.accuracy())
            } else {
                decimal(evaluation.kappa())
            },
            decimal(evaluation.roc_auc()),
            size(standing.size()),
            short(standing.seconds() * 1e3),
        ]
    });
    let accuracy = if has_costs {
        Item::share(constant.accuracy())
    } else {
        "".into()
    };
    let mark = (measure.write)(Some(measure.mark));
    let mark = items![
        format!("(always {})", constant.label()),
        mark,
        "",
        accuracy,
        "",
        "",
        ""
    ];
    let header = [
        "learner",
        measure.name,
        "95% interval",
        second,
        "ROC AUC",
        "mean size",
        "time (ms)",
    ];
    working.table(header, each.chain([mark]));
    working
}

pub(crate) fn verdicts(comparison: &Comparison) -> Working {
    let mut working = Working::new();
    for verdict in comparison.verdicts() {
        working.line([verdict]);
    }
    working
}

fn size(size: MeanSize) -> String {
    let leaves = size
        .leaves()
        .map(|leaves| counted(leaves.round(), "leaf", "leaves"));
    let rules = || {
        size.rules()
            .map(|rules| counted(rules.round(), "rule", "rules"))
    };
    leaves.or_else(rules).unwrap_or_default()
}
