//! The choices behind a model.

use clearcut_model::{Error, ErrorKind};
use serde::{Deserialize, Serialize};

/// How the likelihood of a number or a date is estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Numeric {
    /// One normal curve for each class.
    #[default]
    Gaussian,
    /// A kernel density for each class, kept on a grid of 512 points.
    Kernel,
    /// Counts in the intervals that Fayyad and Irani's description-length rule finds.
    Binned,
}

/// What a class's sum of squares is divided by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Variance {
    /// One less than its rows, as in the textbooks and R.
    #[default]
    Sample,
    /// Its rows, as in scikit-learn.
    Population,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) laplace: f64,
    pub(crate) numeric: Numeric,
    pub(crate) variance: Variance,
    /// Whether numeric columns are counts. `numeric` then applies to dates alone.
    pub(crate) multinomial: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            laplace: 1.0,
            numeric: Numeric::default(),
            variance: Variance::default(),
            multinomial: false,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        // Past this, adding a row to a smoothed count changes nothing.
        const MOST_LAPLACE: f64 = 1e15;
        if (0.0..=MOST_LAPLACE).contains(&self.laplace) {
            return Ok(());
        }
        let message = format!(
            "`laplace` must be from 0 to {MOST_LAPLACE:e}, not {:?}",
            self.laplace
        );
        Err(Error::new(ErrorKind::Setting, message))
    }

    /// Kernels and bins are placed by looking at every value, so two sets of them do not add up.
    pub(crate) fn can_merge(&self) -> bool {
        self.numeric == Numeric::Gaussian
    }
}
