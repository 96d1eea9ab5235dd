//! A condition on a coded column: the search's own form of a [`Condition`].

use std::ops::{Bound, Range};

use clearcut_model::{Condition, Test};

use crate::bits::Bits;
use crate::sample::{Coded, Sample};

/// The codes of one column that meet a condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub(crate) column: usize,
    pub(crate) known: Known,
    pub(crate) takes_missing: bool,
}

/// The codes of known cells that meet a condition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Known {
    Range(Range<u32>),
    /// Ascending.
    Set(Vec<u32>),
}

impl Question {
    /// A tree's condition, with missing values sent the way that most of them went.
    pub(crate) fn from_condition(condition: &Condition, sample: &Sample) -> Self {
        let coded = &sample.columns[condition.column()];
        let known = match *condition.test() {
            Test::Interval { low, high, .. } => {
                let start = match low {
                    Bound::Included(end) => coded.rank(|value| value < end),
                    Bound::Excluded(end) => coded.rank(|value| value <= end),
                    Bound::Unbounded => 0,
                };
                let end = match high {
                    Bound::Included(end) => coded.rank(|value| value <= end),
                    Bound::Excluded(end) => coded.rank(|value| value < end),
                    Bound::Unbounded => coded.missing(),
                };
                Known::Range(start..end.max(start))
            }
            _ => {
                let passes =
                    |&code: &u32| condition.answer(coded.values[code as usize]) == Some(true);
                Known::Set((0..coded.missing()).filter(passes).collect())
            }
        };
        Self {
            column: condition.column(),
            known,
            takes_missing: coded.has_missing && condition.missing_share() > 0.5,
        }
    }

    /// The condition that the same training rows meet.
    pub(crate) fn to_condition(&self, sample: &Sample) -> Condition {
        let (coded, field) = (
            &sample.columns[self.column],
            &sample.schema.fields()[self.column],
        );
        let condition = match &self.known {
            Known::Range(range) if range.is_empty() => Condition::levels(self.column, field, []),
            Known::Range(range) => {
                let cut = |code: u32| {
                    let inside = code > 0 && code < coded.missing();
                    inside.then(|| {
                        round_between(coded.values[code as usize - 1], coded.values[code as usize])
                    })
                };
                let low = cut(range.start).map_or(Bound::Unbounded, Bound::Excluded);
                let high = cut(range.end).map_or(Bound::Unbounded, Bound::Included);
                Condition::interval(self.column, field, (low, high))
            }
            Known::Set(codes) => {
                // A level that no training row has goes with the larger side.
                let takes_absent = 2 * codes.len() > coded.values.len();
                let passes = |&level: &usize| match coded
                    .values
                    .binary_search_by(|value| value.total_cmp(&(level as f64)))
                {
                    Ok(code) => codes.binary_search(&(code as u32)).is_ok(),
                    Err(_) => takes_absent,
                };
                Condition::levels(self.column, field, (0..field.levels().len()).filter(passes))
            }
        };
        condition.with_missing_share(self.takes_missing.into())
    }

    /// The rows that meet it.
    pub(crate) fn rows(&self, coded: &Coded) -> Bits {
        let (missing, takes_missing) = (coded.missing(), self.takes_missing);
        match &self.known {
            Known::Range(range) => {
                let (start, len) = (range.start, range.len() as u32);
                Bits::of(&coded.codes, |code| {
                    (code.wrapping_sub(start) < len) | ((code == missing) & takes_missing)
                })
            }
            Known::Set(codes) => {
                let mut passes = vec![false; missing as usize + 1];
                codes.iter().for_each(|&code| passes[code as usize] = true);
                passes[missing as usize] = takes_missing;
                Bits::of(&coded.codes, |code| passes[code as usize])
            }
        }
    }
}

/// A number with few digits, near the midpoint, that is at least `low` and less than `high`.
fn round_between(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    // Staying in the middle half keeps a margin on both sides. Neighbours such as 45 and 46 have no
    // round number there, and read best as the lower one.
    let central = low.midpoint(middle)..=middle.midpoint(high);
    let mut found = [0.0]
        .into_iter()
        .chain(rounded)
        .filter(|cut| central.contains(cut) && *cut < high);
    let decimals = |number: f64| {
        number
            .to_string()
            .split_once('.')
            .map_or(0, |(_, digits)| digits.len())
    };
    found
        .find(|&cut| decimals(cut) <= decimals(low).max(decimals(high)))
        .unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::round_between;

    #[test]
    fn thresholds_are_round_and_separate_their_neighbours() {
        let cases = [
            (45.0, 46.0, 45.0),
            (6849.0, 7298.0, 7000.0),
            (1.9, 3.3, 2.6),
            (0.1, 0.2, 0.1),
            (-3.0, 4.0, 0.0),
            (0.000_003_1, 0.000_003_7, 0.000_003_4),
            (1.0, 1.0_f64.next_up(), 1.0),
            (f64::MIN, f64::MAX, 0.0),
        ];
        for (low, high, expected) in cases {
            assert_eq!(round_between(low, high), expected, "{low} to {high}");
        }
    }
}
