//! Which columns count most against a row on a card.

use std::ops::Bound;

use crate::binding::{Binding, RowBinding};
use crate::dataset::{Field, Table, Value};
use crate::{Advice, Card, CardLine, Condition, Error, ErrorKind, Model, Row, Scale, Schema, Test};

const MOST_REASONS: usize = 100;

/// A card's totals for a row, and the columns that cost it most.
///
/// A column costs the points that the row would gain if that column alone had its best value. For
/// classes, the best is the one that counts most against the [positive class](Schema::positive), and
/// for a number it is the one that gives the highest. Of equal costs, the first column comes first.
#[derive(Debug)]
pub struct Reasons<'a> {
    model: &'a Model<'a>,
    card: Card,
    count: usize,
    shortfalls: Vec<Shortfall>,
    grains: f64,
}

/// What one column costs a row: the most that any of the [`alternatives`](Self::alternatives) would
/// give it, less what it [holds](Self::held). Every line here has one figure of points.
#[derive(Clone, Debug)]
pub struct Shortfall {
    column: usize,
    held: Vec<CardLine>,
    alternatives: Vec<Vec<CardLine>>,
}

/// The totals and reasons of one row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowReasons {
    totals: Vec<f64>,
    columns: Vec<usize>,
}

impl<'a> Reasons<'a> {
    /// At most `count` reasons for each row. Fails unless the model is a card, and of three classes
    /// or more unless it has a positive one.
    pub fn new(model: &'a Model<'a>, count: usize) -> Result<Self, Error> {
        let card = model.card().ok_or_else(|| no_card(model))?;
        crate::Formula::Card(card.clone()).check(model.schema())?;
        if count > MOST_REASONS {
            let message = format!("{count} reasons are more than the limit of {MOST_REASONS}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let worths = worths(card.scale(), model.schema())?;
        let weigh = |line: &CardLine| {
            let points = line
                .points()
                .iter()
                .zip(&worths)
                .map(|(points, worth)| points * worth);
            CardLine::new(line.conditions().to_vec(), line.slope(), vec![points.sum()])
        };
        let mut lines: Vec<CardLine> = card.lines().iter().map(weigh).collect();
        lines.retain(|line| line.points()[0] != 0.0);
        let reach = |line: &CardLine| {
            line.points()[0].abs() * line.slope().map_or(1.0, |it| it.to() - it.from())
        };
        let widest = 2.0 * lines.iter().map(reach).sum::<f64>();
        let fields = model.schema().fields().iter().enumerate();
        Ok(Self {
            shortfalls: fields
                .filter_map(|(column, field)| Shortfall::new(column, field, &lines))
                .collect(),
            grains: (1e9 / widest).log2().floor().clamp(-900.0, 900.0).exp2(),
            model,
            card,
            count,
        })
    }

    /// The model.
    pub fn model(&self) -> &'a Model<'a> {
        self.model
    }

    /// The most reasons that a row gets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// What to call the totals and then the reasons: `points`, or `points_CLASS` for each class, and
    /// `reason_1` onwards.
    pub fn names(&self) -> Vec<String> {
        let mut names = match self.card.scale() {
            Scale::Classes { .. } => self
                .model
                .schema()
                .classes()
                .iter()
                .map(|class| format!("points_{class}"))
                .collect(),
            _ => vec!["points".to_owned()],
        };
        names.extend((1..=self.count).map(|place| format!("reason_{place}")));
        names
    }

    /// The cost of each column that can have one, in the schema's order.
    pub fn shortfalls(&self) -> &[Shortfall] {
        &self.shortfalls
    }

    /// Costs are compared in whole grains, this many to a point, so that rounding errors neither
    /// make a reason nor break a tie. No cost is over a billion of them.
    #[doc(hidden)]
    pub fn grains(&self) -> f64 {
        self.grains
    }

    /// The totals and reasons of each row.
    pub fn of(&self, table: &Table) -> Result<Vec<RowReasons>, Error> {
        let mut all = vec![RowReasons::default(); table.len()];
        Binding::new(&self.model.inputs()?, table)?.for_each_block(&mut all, 1, |rows, out| {
            let mut costs = Vec::new();
            for (row, out) in out.iter_mut().enumerate() {
                *out = self.of_row(rows.row(row), &mut costs);
            }
            0
        });
        Ok(all)
    }

    /// The totals and reasons of one row, given as pairs of name and value.
    pub fn of_one<'v>(
        &self,
        row: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Value<'v>>)>,
    ) -> Result<RowReasons, Error> {
        let row = RowBinding::once(self.model.inputs()?, row)?;
        Ok(self.of_row(Row::new(&row.cells, &row.texts), &mut Vec::new()))
    }

    pub(crate) fn of_row(&self, row: Row<'_>, costs: &mut Vec<(u64, usize)>) -> RowReasons {
        let mut totals = self.card.starts().to_vec();
        self.card.add_up(row, &mut totals);
        let cost = |it: &Shortfall| ((it.cost(row) * self.grains + 0.5) as u64, it.column);
        costs.clear();
        costs.extend(
            self.shortfalls
                .iter()
                .map(cost)
                .filter(|&(cost, _)| cost > 0),
        );
        costs.sort_by_key(|&(cost, _)| std::cmp::Reverse(cost));
        let columns = costs
            .iter()
            .take(self.count)
            .map(|&(_, column)| column)
            .collect();
        RowReasons { totals, columns }
    }
}

impl RowReasons {
    /// The card's totals. That of a class that is ruled out is minus infinity.
    pub fn totals(&self) -> &[f64] {
        &self.totals
    }

    /// The costliest columns first, by their indexes in the schema. One that costs nothing is no reason.
    pub fn columns(&self) -> &[usize] {
        &self.columns
    }
}

impl Shortfall {
    fn new(column: usize, field: &Field, lines: &[CardLine]) -> Option<Self> {
        let reads_it = |line: &&CardLine| line.columns().any(|other| other == column);
        let held: Vec<CardLine> = lines.iter().filter(reads_it).cloned().collect();
        if held.is_empty() {
            return None;
        }
        // Of the cells that leave the same pairs open, only the best can ever be the best.
        let mut best: Vec<(f64, Vec<CardLine>)> = Vec::new();
        for cell in cells_to_try(column, field, &held) {
            let left = held.iter().filter_map(|line| given(line, column, cell));
            let (sure, open): (Vec<_>, Vec<_>) =
                left.partition(|line| line.columns().next().is_none());
            let sure: f64 = sure.iter().map(|line| line.points()[0]).sum();
            match best.iter_mut().find(|(_, other)| *other == open) {
                Some((most, _)) => *most = most.max(sure),
                None => best.push((sure, open)),
            }
        }
        let whole =
            |(sure, open)| [vec![CardLine::new(Vec::new(), None, vec![sure])], open].concat();
        let alternatives = best.into_iter().map(whole).collect();
        Some(Self {
            column,
            held,
            alternatives,
        })
    }

    /// The column's index in the schema.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The lines that read the column.
    pub fn held(&self) -> &[CardLine] {
        &self.held
    }

    /// What is left of those lines at each value that could be its best. Without pairs there is one.
    pub fn alternatives(&self) -> &[Vec<CardLine>] {
        &self.alternatives
    }

    fn cost(&self, row: Row<'_>) -> f64 {
        let sum = |lines: &Vec<CardLine>| -> f64 {
            lines
                .iter()
                .map(|line| line.units(row) * line.points()[0])
                .sum()
        };
        self.alternatives.iter().map(sum).fold(f64::MIN, f64::max) - sum(&self.held)
    }
}

/// What a point of each total is worth to a row.
fn worths(scale: Scale, schema: &Schema) -> Result<Vec<f64>, Error> {
    match (scale, schema.positive()) {
        (Scale::Number, _) => Ok(vec![1.0]),
        (Scale::Odds { positive, .. }, Some(sought)) => {
            Ok(vec![if sought == positive { 1.0 } else { -1.0 }])
        }
        (_, Some(sought)) => {
            // The other classes count by their priors.
            let rest = (1.0 - schema.priors()[sought]).max(f64::EPSILON);
            let worth =
                |(class, prior): (usize, &f64)| if class == sought { -1.0 } else { prior / rest };
            Ok(schema.priors().iter().enumerate().map(worth).collect())
        }
        (_, None) => Err(Error::new(
            ErrorKind::Setting,
            "with more than two classes, reasons need the one that they are for",
        )
        .with_advice(Advice::from("name it with {}").setting_to("positive", "CLASS"))),
    }
}

/// Every level, or both sides of each cut and both ends of each slope; and a missing cell.
fn cells_to_try(column: usize, field: &Field, lines: &[CardLine]) -> Vec<f64> {
    let mut cells = vec![f64::NAN];
    if field.kind().has_levels() {
        cells.extend((0..field.levels().len()).map(|level| level as f64));
        return cells;
    }
    let slopes = lines
        .iter()
        .filter_map(CardLine::slope)
        .filter(|slope| slope.column() == column);
    cells.extend(slopes.flat_map(|slope| [slope.from(), slope.to()]));
    for condition in lines
        .iter()
        .flat_map(CardLine::conditions)
        .filter(|it| it.column() == column)
    {
        if let Test::Interval { low, high } = *condition.test() {
            cells.extend(match low {
                Bound::Excluded(cut) => [cut, cut.next_up()],
                Bound::Included(cut) => [cut.next_down(), cut],
                Bound::Unbounded => [f64::MIN; 2],
            });
            cells.extend(match high {
                Bound::Included(cut) => [cut, cut.next_up()],
                Bound::Excluded(cut) => [cut.next_down(), cut],
                Bound::Unbounded => [f64::MAX; 2],
            });
        }
    }
    cells
}

/// What the line still asks of a row that has this cell in this column; `None` if it gives nothing.
fn given(line: &CardLine, column: usize, cell: f64) -> Option<CardLine> {
    let conditions = line.conditions().iter().cloned();
    let (own, others): (Vec<Condition>, _) = conditions.partition(|it| it.column() == column);
    let is_met = own
        .iter()
        .all(|it| it.answer(cell).unwrap_or(it.missing_share() == 1.0));
    let (units, slope) = match line.slope() {
        Some(slope) if slope.column() == column => (slope.units(cell), None),
        slope => (1.0, slope),
    };
    (is_met && units != 0.0).then(|| CardLine::new(others, slope, vec![units * line.points()[0]]))
}

fn no_card(model: &Model<'_>) -> Error {
    let message = format!(
        "this model ({}) has no points, so it cannot give reasons",
        model.title()
    );
    let advice = match model.size().leaves().or(model.size().rules()) {
        Some(_) => Advice::from("train with {}; or `clearcut predict {}` adds the rule that fired")
            .setting_to("learner", "scorecard")
            .setting("with-rule"),
        None => {
            Advice::from("train with {}; or `clearcut explain` shows why one row gets its answer")
                .setting_to("learner", "scorecard")
        }
    };
    Error::new(ErrorKind::Setting, message).with_advice(advice)
}
