//! The scores that follow from a confusion matrix.

use std::borrow::Borrow;

use crate::outcomes::ratio;
use crate::{Average, ConfusionMatrix, Interval, Mean, Outcomes};

impl<L> ConfusionMatrix<L> {
    /// The weight of all the rows.
    pub fn total(&self) -> f64 {
        self.row_totals().iter().fold(0.0, |sum, total| sum + total)
    }

    /// The weight of the rows predicted rightly.
    pub fn correct(&self) -> f64 {
        (self.rows().enumerate()).fold(0.0, |sum, (class, row)| sum + row[class])
    }

    /// The outcomes with this label as the positive class; `None` if it is not in the matrix.
    pub fn class<Q: Ord + ?Sized>(&self, positive: &Q) -> Option<Outcomes>
    where
        L: Borrow<Q>,
    {
        Some(self.outcomes(self.labels.position(positive)?, &self.row_totals()))
    }

    /// Each label, with the outcomes when it is the positive class.
    pub fn classes(&self) -> impl ExactSizeIterator<Item = (&L, Outcomes)> {
        let totals = self.row_totals();
        (self.labels().iter().enumerate())
            .map(move |(class, label)| (label, self.outcomes(class, &totals)))
    }

    /// Averages any score over the classes.
    ///
    /// ```
    /// use clearcut_metrics::{Average, ConfusionMatrix, Outcomes};
    ///
    /// let matrix = ConfusionMatrix::from_labels(&['a', 'a', 'b'], &['a', 'a', 'a'])?;
    /// let precision = matrix.average(Average::Macro, Outcomes::precision);
    /// assert_eq!((precision.value(), precision.left_out()), (Some(2.0 / 3.0), &[&'b'][..]));
    /// let f2 = matrix.average(Average::Micro, |outcomes| outcomes.f_beta(2.0));
    /// assert_eq!(f2.value(), Some(2.0 / 3.0));
    /// # Ok::<(), clearcut_metrics::Error>(())
    /// ```
    pub fn average(
        &self,
        average: Average,
        score: impl Fn(Outcomes) -> Option<f64>,
    ) -> Mean<'_, L> {
        let classes = self
            .classes()
            .map(|(label, outcomes)| (label, outcomes.support(), score(outcomes)));
        Mean::new(average, classes, || {
            score(self.classes().map(|(_, outcomes)| outcomes).sum())
        })
    }

    /// The share of rows predicted rightly.
    pub fn accuracy(&self) -> Option<f64> {
        ratio(self.correct(), self.total())
    }

    /// Wilson's interval for the accuracy, at a confidence `level` such as 0.95.
    pub fn accuracy_interval(&self, level: f64) -> Option<Interval> {
        Interval::wilson(self.correct(), self.total(), level)
    }

    /// The mean recall of the classes that actually occur.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        self.average(Average::Macro, Outcomes::recall).value()
    }

    /// Cohen's kappa: how much of the way from chance agreement to full agreement the predictions
    /// go. Undefined if both sides hold one and the same class.
    pub fn kappa(&self) -> Option<f64> {
        let chance_errors = self.sum(|class| class.support() * class.predicted_negative());
        ratio(self.covariance(), chance_errors)
    }

    /// Matthews' correlation coefficient. Undefined if either side holds only one class.
    pub fn mcc(&self) -> Option<f64> {
        let actual = self.sum(|class| class.support() * class.negatives());
        let predicted = self.sum(|class| class.predicted_positive() * class.predicted_negative());
        ratio(self.covariance(), (actual * predicted).sqrt())
    }

    /// The mean cost of a row, given the `cost` of each actual and predicted label, in that order.
    pub fn mean_cost(&self, cost: impl Fn(&L, &L) -> f64) -> Option<f64> {
        let mut sum = 0.0;
        for (actual, row) in self.labels().iter().zip(self.rows()) {
            for (predicted, &count) in self.labels().iter().zip(row).filter(|cell| *cell.1 > 0.0) {
                sum += count * cost(actual, predicted);
            }
        }
        ratio(sum, self.total())
    }

    /// Between the two sides, times the squared total.
    fn covariance(&self) -> f64 {
        self.sum(|class| {
            class.true_positives * class.true_negatives
                - class.false_positives * class.false_negatives
        })
    }

    fn sum(&self, term: impl Fn(Outcomes) -> f64) -> f64 {
        self.classes().map(|(_, outcomes)| term(outcomes)).sum()
    }

    fn row_totals(&self) -> Vec<f64> {
        self.rows().map(|row| row.iter().sum()).collect()
    }

    /// Goes row by row, not from the grand total, so that an empty count is exactly 0.
    fn outcomes(&self, class: usize, row_totals: &[f64]) -> Outcomes {
        let mut outcomes = Outcomes::default();
        for (actual, (row, total)) in self.rows().zip(row_totals).enumerate() {
            if actual == class {
                outcomes.true_positives = row[class];
                outcomes.false_negatives = total - row[class];
            } else {
                outcomes.false_positives += row[class];
                outcomes.true_negatives += total - row[class];
            }
        }
        outcomes
    }
}
