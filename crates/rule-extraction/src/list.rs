//! An ordered list while it is being worked on. It always knows which rule takes each row.

use std::sync::Arc;

use clearcut_model::{Error, Rule, RuleList};

use crate::bits::Bits;
use crate::draft::Draft;
use crate::price::Prices;
use crate::sample::Sample;

/// Rules in order, then a default, which has no clauses.
#[derive(Clone)]
pub(crate) struct List<'a> {
    pub(crate) sample: &'a Sample,
    rules: Vec<Draft>,
    /// The rows that meet each rule, whether or not an earlier one takes them.
    covers: Vec<Arc<Bits>>,
    /// For each row, the place of the first rule that it meets.
    takers: Vec<u32>,
    loss: f64,
}

/// Where a rule would do most good.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placing {
    pub(crate) place: usize,
    pub(crate) saving: f64,
}

impl<'a> List<'a> {
    /// The list that gives every row one answer.
    pub(crate) fn new(sample: &'a Sample, default: usize) -> Self {
        Self {
            sample,
            rules: vec![Draft {
                clauses: Vec::new(),
                class: default,
            }],
            covers: vec![Arc::new(Bits::all(sample.len()))],
            takers: vec![0; sample.len()],
            loss: sample.loss(sample.schema.class_counts(), default),
        }
    }

    /// The rules before the default.
    pub(crate) fn rules(&self) -> &[Draft] {
        &self.rules[..self.rules.len() - 1]
    }

    pub(crate) fn conditions(&self) -> usize {
        self.rules.iter().map(|rule| rule.clauses.len()).sum()
    }

    pub(crate) fn loss(&self) -> f64 {
        self.loss
    }

    /// Its loss, and the price of its rules.
    pub(crate) fn cost(&self, prices: &Prices) -> f64 {
        self.loss
            + self
                .rules()
                .iter()
                .map(|rule| rule.price(prices))
                .sum::<f64>()
    }

    /// What a rule for `class` at `place` would save by taking this row.
    #[inline]
    pub(crate) fn stake(&self, row: usize, place: usize, class: usize) -> f64 {
        let taker = self.takers[row] as usize;
        if taker < place {
            return 0.0;
        }
        self.sample.saving(row, self.rules[taker].class, class)
    }

    /// The best place for a rule that these rows meet; of equals, the last.
    pub(crate) fn placing(&self, rows: &Bits, class: usize) -> Placing {
        let mut savings = vec![0.0; self.rules.len()];
        rows.for_each(|row| savings[self.takers[row] as usize] += self.stake(row, 0, class));
        let mut best = Placing {
            place: 0,
            saving: f64::NEG_INFINITY,
        };
        let mut saving = 0.0;
        for (place, from_rule) in savings.iter().enumerate().rev() {
            saving += from_rule;
            if saving > best.saving {
                best = Placing { place, saving };
            }
        }
        best
    }

    pub(crate) fn insert(&mut self, place: usize, rule: Draft) {
        let rows = rule.rows(self.sample);
        let mut taken = Vec::new();
        rows.for_each(|row| {
            if self.takers[row] as usize >= place {
                self.loss -= self.stake(row, place, rule.class);
                taken.push(row);
            }
        });
        self.takers
            .iter_mut()
            .for_each(|taker| *taker += u32::from(*taker >= place as u32));
        taken
            .into_iter()
            .for_each(|row| self.takers[row] = place as u32);
        self.rules.insert(place, rule);
        self.covers.insert(place, Arc::new(rows));
    }

    /// Takes out a rule other than the default. Its rows fall to the next rule that they meet.
    pub(crate) fn remove(&mut self, place: usize) -> Draft {
        let (rule, rows) = (self.rules.remove(place), self.covers.remove(place));
        let mut fallen = Vec::new();
        rows.for_each(|row| {
            if self.takers[row] as usize == place {
                let later = self.covers[place..]
                    .iter()
                    .take_while(|rows| !rows.contains(row));
                fallen.push((row, place + later.count()));
            }
        });
        self.takers
            .iter_mut()
            .for_each(|taker| *taker -= u32::from(*taker > place as u32));
        for (row, taker) in fallen {
            self.takers[row] = taker as u32;
            self.loss += self.stake(row, 0, rule.class);
        }
        rule
    }

    /// Gives each rule, and the default, the best answer for the rows that it takes.
    pub(crate) fn relabel(&mut self) {
        let counts = self.counts();
        self.loss = 0.0;
        for (rule, counts) in self.rules.iter_mut().zip(&counts) {
            let best = self.sample.best_answer(counts);
            if self.sample.loss(counts, best) < self.sample.loss(counts, rule.class) {
                rule.class = best;
            }
            self.loss += self.sample.loss(counts, rule.class);
        }
    }

    /// The class counts of the rows that each rule takes.
    fn counts(&self) -> Vec<Vec<f64>> {
        let mut counts = vec![vec![0.0; self.sample.classes()]; self.rules.len()];
        for (row, &taker) in self.takers.iter().enumerate() {
            self.sample.count(row, &mut counts[taker as usize]);
        }
        counts
    }

    pub(crate) fn to_model(&self) -> Result<RuleList, Error> {
        let rules = self.rules.iter().zip(self.counts()).map(|(rule, counts)| {
            let conditions = rule
                .clauses
                .iter()
                .map(|clause| clause.question.to_condition(self.sample));
            Rule::new(conditions.collect(), counts)
        });
        RuleList::ordered(self.sample.schema.clone(), rules.collect())
    }
}
