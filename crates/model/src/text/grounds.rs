//! Why a leaf, a rule or a row gets an answer that its counts do not suggest.

use crate::{ClassCounts, Item, Schema};

/// What must stand beside an answer for it to make sense, such as "bad: 21.0%, over the break-even
/// of 16.7%". It comes from the training `counts`, or from `rates` that were estimated from them.
/// `None` if the answer is simply the commonest class of the counts.
#[doc(hidden)]
pub fn grounds(schema: &Schema, counts: &ClassCounts, rates: Option<&[f64]>) -> Option<String> {
    let training = schema.training();
    let is_plain =
        training.costs().is_empty() && training.threshold().is_none() && !training.has_priors();
    if counts.total() == 0.0 || is_plain && rates.is_none() {
        return None;
    }
    let counts = counts.to_vec();
    let probabilities = schema.probabilities_of(rates.unwrap_or(&counts));
    let answer = schema.decide(&probabilities);
    let by_priors = || share(schema, &probabilities, answer) + " under the priors";
    overruling(schema, &probabilities)
        .or_else(|| rates.map(|_| rate(schema, &probabilities)))
        .or_else(|| is_outdone(&counts, answer).then(by_priors))
}

/// The costs or the threshold, if they put the answer before a likelier class.
pub(crate) fn overruling(schema: &Schema, probabilities: &[f64]) -> Option<String> {
    let (training, classes) = (schema.training(), schema.classes());
    let answer = schema.decide(probabilities);
    if !is_outdone(probabilities, answer) {
        return None;
    }
    let index = |name: &str| classes.iter().position(|class| class == name);
    let threshold = (training.threshold()).filter(|&(class, _)| {
        index(class).is_some_and(|it| it == answer || !is_outdone(probabilities, it))
    });
    let line = (threshold.map(|it| ("threshold", it)))
        .or_else(|| Some(("break-even", training.costs().break_even(classes)?)));
    let Some((name, (class, line))) = line else {
        return Some(share(schema, probabilities, answer) + ", yet the cheapest answer");
    };
    let class = index(class)?;
    let side = match probabilities.get(class)? - line {
        gap if gap.abs() < 1e-9 => "at",
        gap if gap > 0.0 => "over",
        _ => "under",
    };
    let (own, line) = (share(schema, probabilities, class), Item::share(line));
    Some(format!("{own}, {side} the {name} of {line}"))
}

/// Such as "bad: 12.5%": the probability of the positive class, or else of the answer.
fn rate(schema: &Schema, probabilities: &[f64]) -> String {
    let answer = || schema.decide(probabilities);
    share(
        schema,
        probabilities,
        schema.positive().unwrap_or_else(answer),
    )
}

fn share(schema: &Schema, probabilities: &[f64], class: usize) -> String {
    let both = schema.classes().get(class).zip(probabilities.get(class));
    both.map_or_else(String::new, |(name, &rate)| {
        format!("{name}: {}", Item::share(rate))
    })
}

fn is_outdone(values: &[f64], class: usize) -> bool {
    let own = values.get(class).copied().unwrap_or(f64::INFINITY);
    values.iter().any(|&other| other > own + 1e-6 * other)
}
