//! The settings that every learner shares.

use crate::constraints::Constraints;
use crate::costs::class_index;
use crate::dataset::{Field, Table};
use crate::{Advice, Constraint, Costs, Direction, Error, ErrorKind};

/// What any fit may be given beside the data: a seed, costs, priors, a threshold and the positive
/// class. They are checked against the classes when a model is fitted, and saved with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Training {
    seed: u64,
    costs: Costs,
    pub(crate) priors: Vec<(String, f64)>,
    threshold: Option<(String, f64)>,
    positive: Option<String>,
    pub(crate) constraints: Constraints,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            seed: 1,
            costs: Costs::new(),
            priors: Vec::new(),
            threshold: None,
            positive: None,
            constraints: Constraints::default(),
        }
    }
}

impl Training {
    /// Seed 1, equal costs, and the priors of the data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the seed of whatever is dealt or drawn at random.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Answers with the class of least expected cost.
    #[must_use]
    pub fn with_costs(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    /// Sets a class's share of the rows to come. Classes with no prior divide what is left in
    /// proportion to their training counts.
    #[must_use]
    pub fn with_prior(mut self, class: &str, probability: f64) -> Self {
        self.priors.retain(|(other, _)| other != class);
        self.priors.push((class.to_owned(), probability));
        self
    }

    /// Answers `positive` exactly when its probability is at least `threshold`, whatever the costs.
    #[must_use]
    pub fn with_threshold(self, positive: &str, threshold: f64) -> Self {
        Self {
            threshold: Some((positive.to_owned(), threshold)),
            ..self
        }
    }

    /// Names the positive class: the one that a card's points count against, and whose probability
    /// a direction is about. A threshold's class is named already.
    #[must_use]
    pub fn with_positive(self, class: &str) -> Self {
        Self {
            positive: Some(class.to_owned()),
            ..self
        }
    }

    /// Lets the positive class's probability, or the number, move only one way as this column
    /// rises. A learner that cannot obey refuses.
    #[must_use]
    pub fn with_direction(mut self, column: &str, direction: Direction) -> Self {
        self.constraints
            .directions
            .push((column.to_owned(), direction));
        self
    }

    /// Lets this column be cut only at these numbers, dates or ordered levels. A learner that
    /// cannot obey refuses.
    #[must_use]
    pub fn with_cuts(mut self, column: &str, cuts: impl IntoIterator<Item: ToString>) -> Self {
        let cuts = cuts.into_iter().map(|cut| cut.to_string());
        self.constraints
            .cuts
            .entry(column.to_owned())
            .or_default()
            .extend(cuts);
        self
    }

    /// For a learner that obeys directions and cuts: those of each of its `predictors`, and the
    /// rest of these settings. A [`Schema`](crate::Schema) refuses any that were not taken.
    pub fn take_constraints(&self, predictors: &Table) -> Result<(Vec<Constraint>, Self), Error> {
        let rest = Self {
            constraints: Constraints::default(),
            ..self.clone()
        };
        Ok((self.constraints.resolve(predictors)?, rest))
    }

    /// Whether any column was given a direction.
    #[doc(hidden)]
    pub fn has_directions(&self) -> bool {
        !self.constraints.directions.is_empty()
    }

    /// The positive class, if it or a threshold was given.
    pub fn positive(&self) -> Option<&str> {
        self.positive
            .as_deref()
            .or(self.threshold().map(|(class, _)| class))
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The costs.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// Whether any prior was set.
    pub fn has_priors(&self) -> bool {
        !self.priors.is_empty()
    }

    /// The positive class and its threshold, if set.
    pub fn threshold(&self) -> Option<(&str, f64)> {
        self.threshold
            .as_ref()
            .map(|(class, threshold)| (class.as_str(), *threshold))
    }

    /// Refuses whatever is given by class.
    pub(crate) fn check_for_numbers(&self) -> Result<(), Error> {
        let by_class = [
            ("costs need", "cost", !self.costs.is_empty()),
            ("priors need", "prior", self.has_priors()),
            ("a threshold needs", "threshold", self.threshold.is_some()),
            (
                "a positive class needs",
                "positive",
                self.positive.is_some(),
            ),
        ];
        match by_class.into_iter().find(|&(.., is_given)| is_given) {
            None => Ok(()),
            Some((needs, setting, _)) => Err(Error::new(
                ErrorKind::Setting,
                format!("{needs} classes, and a regression has none"),
            )
            .with_advice(Advice::from("leave out {}").setting(setting))),
        }
    }

    pub(crate) fn resolve_threshold(&self, target: &Field) -> Result<Option<(usize, f64)>, Error> {
        let Some((class, threshold)) = self.threshold() else {
            return Ok(None);
        };
        check_probability("the threshold", threshold)?;
        Ok(Some((class_index(target, class)?, threshold)))
    }

    /// Every class's prior, given the training weight of each. A class with no rows gets none,
    /// since nothing is known of it.
    pub(crate) fn resolve_priors(&self, target: &Field, counts: &[f64]) -> Result<Vec<f64>, Error> {
        // Three priors typed as 0.333 are meant to be whole.
        const ROUNDING: f64 = 0.005;
        let mut given = vec![None; counts.len()];
        for (class, prior) in &self.priors {
            check_probability(&format!("the prior of `{class}`"), *prior)?;
            given[class_index(target, class)?] = Some(*prior);
        }
        let spoken_for: f64 = given.iter().flatten().sum();
        if spoken_for > 1.0 + ROUNDING || (!given.contains(&None) && spoken_for < 1.0 - ROUNDING) {
            return Err(Error::new(
                ErrorKind::Setting,
                format!("the priors add up to {spoken_for:.3}, not 1"),
            ));
        }
        let unspoken = counts
            .iter()
            .zip(&given)
            .filter(|(_, prior)| prior.is_none());
        let per_row = (1.0 - spoken_for).max(0.0) / unspoken.map(|(count, _)| count).sum::<f64>();
        let share = |(&count, prior): (&f64, &Option<f64>)| match count > 0.0 {
            true if self.has_priors() => prior.unwrap_or(count * per_row),
            _ => count,
        };
        let shares: Vec<f64> = counts.iter().zip(&given).map(share).collect();
        let total: f64 = shares.iter().sum();
        if total <= 0.0 {
            return Err(Error::new(
                ErrorKind::Setting,
                "every class that has rows has a prior of 0",
            ));
        }
        Ok(shares.iter().map(|share| share / total).collect())
    }
}

fn check_probability(what: &str, value: f64) -> Result<(), Error> {
    if (0.0..=1.0).contains(&value) {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Setting,
        format!("{what} is {value}, not a probability from 0 to 1"),
    ))
}
