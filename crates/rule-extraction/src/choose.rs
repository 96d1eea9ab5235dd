//! The best question to ask of one column, given what is at stake on each row.

use crate::price::{Prices, cut_bits, level_bits};
use crate::question::{Known, Question};
use crate::sample::{Coded, Sample};

/// A row, and what taking it would save: negative if that would be a mistake.
pub(crate) type Stake = (u32, f64);

/// A code, and the stakes of the rows that have it.
type Tally = (u32, f64);

/// The question on this column that is worth most, after its price, if that is over `floor`.
pub(crate) fn best_question(
    sample: &Sample,
    column: usize,
    stakes: &[Stake],
    prices: &Prices,
    floor: f64,
) -> Option<(Question, f64)> {
    let coded = &sample.columns[column];
    let mut tallies = tally(coded, stakes);
    let missing = tallies
        .pop_if(|(code, _)| *code == coded.missing())
        .map_or(0.0, |(_, stake)| stake)
        - prices.bit;
    let fixed = missing.max(0.0) - prices.condition;
    if tallies.iter().map(|(_, stake)| stake.max(0.0)).sum::<f64>() + fixed <= floor {
        return None;
    }
    let (known, worth) = match coded.ordered {
        true => best_range(coded, &tallies, prices.bit),
        false => best_set(coded, tallies, prices.bit),
    };
    let question = Question {
        column,
        known,
        takes_missing: missing > 0.0,
    };
    (worth + fixed > floor).then_some((question, worth + fixed))
}

/// The codes on which something is at stake, ascending.
fn tally(coded: &Coded, stakes: &[Stake]) -> Vec<Tally> {
    // Past this many codes to a row, sorting the rows is quicker than visiting the codes.
    const SPARSE: usize = 8;
    let code = |row: u32| coded.codes[row as usize];
    let mut tallies: Vec<Tally>;
    if coded.values.len() > SPARSE * stakes.len() {
        tallies = stakes
            .iter()
            .map(|&(row, stake)| (code(row), stake))
            .collect();
        tallies.sort_by_key(|&(code, _)| code);
        tallies.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
    } else {
        tallies = (0..=coded.missing()).map(|code| (code, 0.0)).collect();
        stakes
            .iter()
            .for_each(|&(row, stake)| tallies[code(row) as usize].1 += stake);
    }
    tallies.retain(|&(_, stake)| stake != 0.0);
    tallies
}

/// The run of codes with the greatest sum, less the price of each end that needs a threshold.
fn best_range(coded: &Coded, tallies: &[Tally], bit: f64) -> (Known, f64) {
    let cut_price = bit * cut_bits(coded);
    let (mut best, mut best_worth) = (0..0, 0.0);
    let (mut start, mut running) = (0, 0.0);
    for (index, &(_, stake)) in tallies.iter().enumerate() {
        if running < -cut_price {
            (start, running) = (index, -cut_price);
        }
        running += stake;
        let worth = if index + 1 == tallies.len() {
            running
        } else {
            running - cut_price
        };
        if worth > best_worth {
            (best, best_worth) = (start..index + 1, worth);
        }
    }
    let code_at = |index: usize| match index {
        0 => 0,
        _ if index == tallies.len() => coded.missing(),
        _ => {
            let (below, above) = (tallies[index - 1].0, tallies[index].0);
            let middle = coded.values[below as usize].midpoint(coded.values[above as usize]);
            coded.rank(|value| value <= middle).clamp(below + 1, above)
        }
    };
    (
        Known::Range(code_at(best.start)..code_at(best.end)),
        best_worth,
    )
}

/// The better of naming the best levels to take, and naming the worst to leave.
fn best_set(coded: &Coded, mut tallies: Vec<Tally>, bit: f64) -> (Known, f64) {
    tallies.sort_by(|a, b| b.1.total_cmp(&a.1));
    let stakes = || tallies.iter().map(|&(_, stake)| stake);
    let (taken, worth_of_taking) = best_prefix(coded, stakes(), bit);
    let (left, spared) = best_prefix(coded, stakes().rev().map(|stake| -stake), bit);
    let worth_of_leaving = stakes().sum::<f64>() + spared;
    let sorted = |tallies: &[Tally]| {
        let mut codes: Vec<u32> = tallies.iter().map(|&(code, _)| code).collect();
        codes.sort_unstable();
        codes
    };
    if worth_of_taking >= worth_of_leaving {
        return (Known::Set(sorted(&tallies[..taken])), worth_of_taking);
    }
    let left = sorted(&tallies[tallies.len() - left..]);
    let rest = (0..coded.missing()).filter(|code| left.binary_search(code).is_err());
    (Known::Set(rest.collect()), worth_of_leaving)
}

/// How many of these levels are worth naming, and what they are worth.
fn best_prefix(coded: &Coded, stakes: impl Iterator<Item = f64>, bit: f64) -> (usize, f64) {
    let (mut best, mut worth) = ((0, 0.0), 0.0);
    for (named, stake) in stakes.take_while(|&stake| stake > 0.0).enumerate() {
        worth += stake - bit * level_bits(coded, named);
        if worth > best.1 {
            best = (named + 1, worth);
        }
    }
    best
}
