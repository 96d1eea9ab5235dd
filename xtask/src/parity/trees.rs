//! Walking two trees side by side.

use std::cmp::Ordering;

use anyhow::{Context, Result, bail, ensure};
use clearcut_dataset::Table;

use super::agreement::{Agreement, Difference, Parting};
use super::answer::{Node, Test, all_close};
use super::case::Case;
use super::impurity::Impurity;
use super::rivals;
use super::settings::{Program, Stakes};

/// With more classes than two, `cart` tries every subset of at most this many levels.
const MOST_LEVELS_TO_EXHAUST: usize = 14;

/// Says why the trees may be pruned differently at the node on these branches, if they may.
pub(super) type Leeway<'a> = &'a dyn Fn(&[usize]) -> Option<Difference>;

/// Compares the trees node for node, and notes which scored rows they may answer differently.
pub(super) fn compare(
    case: &Case,
    theirs: &[Node],
    ours: &[Node],
    leeway: Leeway<'_>,
) -> Result<Agreement> {
    let impurity = Impurity::of(case);
    let root_risk = impurity.risk(&theirs[0].counts);
    let mut walk = Walk {
        program: case.setting.program,
        weighed: case.setting.stakes != Stakes::Plain,
        training: case.sample.training.predictors(),
        scored: case.sample.scored.predictors(),
        impurity,
        root_risk,
        leeway,
        agreement: Agreement::default(),
    };
    let root = Place {
        path: Vec::new(),
        training: (0..walk.training.len()).collect(),
        scored: (0..walk.scored.len()).collect(),
    };
    let mut pending = vec![(0, 0, root)];
    while let Some((their_index, our_index, place)) = pending.pop() {
        let (theirs, ours) = (theirs[their_index].oriented(), ours[our_index].oriented());
        let below = walk.visit(&theirs, &ours, &place);
        let below = below.with_context(|| {
            format!(
                "on branches {:?}, with counts {:?}",
                place.path, theirs.counts
            )
        })?;
        for (branch, place) in below.into_iter().enumerate() {
            pending.push((theirs.children[branch], ours.children[branch], place));
        }
    }
    Ok(walk.agreement)
}

/// A node's position, and the rows that reach it. Rows are not followed through J48's trees,
/// where nothing may differ.
#[derive(Default)]
struct Place {
    path: Vec<usize>,
    training: Vec<usize>,
    scored: Vec<usize>,
}

struct Walk<'a> {
    program: Program,
    /// Whether there are priors or costs.
    weighed: bool,
    training: &'a Table,
    scored: &'a Table,
    impurity: Impurity<'a>,
    root_risk: f64,
    leeway: Leeway<'a>,
    agreement: Agreement,
}

impl Walk<'_> {
    /// Compares one pair of nodes, and gives the places of the children that are to be compared.
    fn visit(&mut self, theirs: &Node, ours: &Node, place: &Place) -> Result<Vec<Place>> {
        ensure!(
            all_close(&theirs.counts, &ours.counts),
            "our counts are {:?}",
            ours.counts
        );
        ensure!(
            theirs
                .class
                .zip(ours.class)
                .is_none_or(|(a, b)| self.impurity.equally_costly(&ours.counts, a, b)),
            "their class is {:?}, ours {:?}",
            theirs.class,
            ours.class
        );
        self.agreement.nodes += 1;
        let why = match (&theirs.test, &ours.test) {
            (None, None) => return Ok(Vec::new()),
            (Some(a), Some(b)) if a.matches(b, self.program.cut_tolerance()) => {
                return self.descend(theirs, ours, place);
            }
            // J48 has tie rules of its own, which `c45` must follow.
            _ if self.program == Program::J48 => None,
            (Some(a), Some(b)) if self.impurity.equally_good(a, b, &place.training) => {
                Some(Difference::Tie)
            }
            (Some(a), Some(b)) => self
                .other_subsets(a, place)
                .or_else(|| self.other_subsets(b, place)),
            (Some(test), None) | (None, Some(test)) => {
                (self.leeway)(&place.path).or_else(|| self.other_subsets(test, place))
            }
        };
        let Some(why) = why else {
            bail!("their split is {:?}, ours {:?}", theirs.test, ours.test);
        };
        Ok(self.stop(theirs, place, why))
    }

    /// Says why the programs may try different subsets of the levels of this test's column.
    fn other_subsets(&self, test: &Test, place: &Place) -> Option<Difference> {
        let levels = self.impurity.counts_by_level(test.column, &place.training);
        if levels.first()?.len() > 2 {
            return (levels.len() > MOST_LEVELS_TO_EXHAUST).then_some(Difference::Heuristic);
        }
        // Two classes put the levels in order. Weighed by priors or costs, equal shares round apart.
        let same_shares = |a: &[f64], b: &[f64]| a[0] * b[1] == a[1] * b[0];
        let has_twin =
            |(index, a): (usize, &Vec<f64>)| levels[..index].iter().any(|b| same_shares(a, b));
        (self.weighed && levels.iter().enumerate().any(has_twin)).then_some(Difference::TiedLevels)
    }

    fn parting(&self, node: &Node, place: &Place) -> Parting {
        Parting {
            path: place.path.clone(),
            risk: self.impurity.risk(&node.counts) / self.root_risk,
        }
    }

    fn stop(&mut self, node: &Node, place: &Place, why: Difference) -> Vec<Place> {
        self.agreement.stops.push(self.parting(node, place));
        self.agreement.differences.insert(why);
        self.agreement
            .set_aside
            .extend(place.scored.iter().map(|&row| (row, why)));
        Vec::new()
    }

    /// Goes on from two nodes that have the same split.
    fn descend(&mut self, theirs: &Node, ours: &Node, place: &Place) -> Result<Vec<Place>> {
        let child = |branch| Place {
            path: [&place.path[..], &[branch]].concat(),
            ..Place::default()
        };
        let mut below: Vec<Place> = (0..ours.children.len()).map(child).collect();
        if self.program == Program::J48 {
            return Ok(below);
        }
        let surrogates = match self.program {
            Program::Rpart => self.compare_rivals(theirs, ours, place)?,
            _ => None,
        };
        if let Err(why) = self.send_training_rows([theirs, ours], surrogates, place, &mut below) {
            return Ok(self.stop(theirs, place, why));
        }
        self.send_scored_rows([theirs, ours], surrogates, place, &mut below);
        Ok(below)
    }

    /// Compares the runners-up and surrogates, and says why the surrogates differ, if they do.
    fn compare_rivals(
        &mut self,
        theirs: &Node,
        ours: &Node,
        place: &Place,
    ) -> Result<Option<Difference>> {
        if let Err(error) = rivals::compare_runners_up(theirs, ours) {
            let mut rivals = theirs.runners_up.iter().chain(&ours.runners_up);
            let why = rivals.find_map(|rival| self.other_subsets(rival, place));
            self.agreement.differences.insert(why.ok_or(error)?);
        }
        let why = rivals::compare_surrogates(theirs, ours, self.training, &place.training)?;
        self.agreement.differences.extend(why);
        Ok(why)
    }

    /// Fails, with the reason, if the programs send a row different ways.
    fn send_training_rows(
        &self,
        [theirs, ours]: [&Node; 2],
        surrogates: Option<Difference>,
        place: &Place,
        below: &mut [Place],
    ) -> Result<(), Difference> {
        let on = |side| {
            let placed = |&&row: &&usize| {
                ours.test
                    .iter()
                    .any(|test| test.branch(self.training, row) == Some(side))
            };
            place.training.iter().filter(placed).count()
        };
        let heavier = larger_side(on(0), on(1));
        for &row in &place.training {
            let branch = ours.branch(self.training, row).or(heavier).unwrap_or(0);
            match (theirs.branch(self.training, row).or(heavier), surrogates) {
                (None, _) => return Err(Difference::Unplaced),
                (Some(other), Some(why)) if other != branch => return Err(why),
                _ => below[branch].training.push(row),
            }
        }
        Ok(())
    }

    /// Sets aside the rows that the programs send different ways.
    fn send_scored_rows(
        &mut self,
        [theirs, ours]: [&Node; 2],
        surrogates: Option<Difference>,
        place: &Place,
        below: &mut [Place],
    ) {
        let larger = larger_side(below[0].training.len(), below[1].training.len());
        let their_last_resort = larger.filter(|_| self.program == Program::Rpart);
        for &row in &place.scored {
            let branch = ours.branch(self.scored, row).or(larger).unwrap_or(0);
            let why = match theirs.branch(self.scored, row).or(their_last_resort) {
                Some(same) if same == branch => {
                    below[branch].scored.push(row);
                    continue;
                }
                // The splits match, so only the last digits of a cut are left to differ.
                Some(_) => surrogates.unwrap_or(Difference::RoundedCut),
                None => Difference::Unplaced,
            };
            self.agreement.set_aside.insert(row, why);
            self.agreement.detours.push(self.parting(theirs, place));
        }
    }
}

fn larger_side(first: usize, second: usize) -> Option<usize> {
    match first.cmp(&second) {
        Ordering::Greater => Some(0),
        Ordering::Less => Some(1),
        Ordering::Equal => None,
    }
}
