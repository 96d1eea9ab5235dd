//! What one column adds to a sum.

use crate::Schema;

/// A function of one column's cell. A missing cell adds nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    column: usize,
    curve: Curve,
}

/// The shape of a [`Term`], as a function of the cell `x`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Curve {
    /// The value of the level `x`.
    #[non_exhaustive]
    Levels {
        /// One for each level.
        values: Vec<f64>,
    },
    /// The value of the first cut that `x` does not pass, or else the last value.
    #[non_exhaustive]
    Steps {
        /// Ascending.
        cuts: Vec<f64>,
        /// One more than there are cuts.
        values: Vec<f64>,
    },
    /// The value at the index `(x - first) / step + lead`, rounded down and kept within the list.
    #[non_exhaustive]
    Grid {
        /// The first point.
        first: f64,
        /// The distance between points.
        step: f64,
        /// The part of a step by which a point's value starts before it; under 1.
        lead: f64,
        /// One for each point, all finite.
        values: Vec<f64>,
    },
    /// `peak` less the square of `(x - centre) * steepness`.
    #[non_exhaustive]
    Parabola {
        /// Where it is highest.
        centre: f64,
        /// How fast it falls.
        steepness: f64,
        /// Its highest value.
        peak: f64,
    },
    /// `x * slope` where `x` is positive, and otherwise nothing.
    #[non_exhaustive]
    Ramp {
        /// What each unit adds.
        slope: f64,
    },
}

impl Term {
    /// A [`Curve::Levels`] on the schema's column with this index.
    pub fn levels(column: usize, values: Vec<f64>) -> Self {
        Self::new(column, Curve::Levels { values })
    }

    /// A [`Curve::Steps`] on the schema's column with this index.
    pub fn steps(column: usize, cuts: Vec<f64>, values: Vec<f64>) -> Self {
        Self::new(column, Curve::Steps { cuts, values })
    }

    /// A [`Curve::Grid`] on the schema's column with this index.
    pub fn grid(column: usize, first: f64, step: f64, lead: f64, values: Vec<f64>) -> Self {
        Self::new(
            column,
            Curve::Grid {
                first,
                step,
                lead,
                values,
            },
        )
    }

    /// A [`Curve::Parabola`] on the schema's column with this index.
    pub fn parabola(column: usize, centre: f64, steepness: f64, peak: f64) -> Self {
        Self::new(
            column,
            Curve::Parabola {
                centre,
                steepness,
                peak,
            },
        )
    }

    /// A [`Curve::Ramp`] on the schema's column with this index.
    pub fn ramp(column: usize, slope: f64) -> Self {
        Self::new(column, Curve::Ramp { slope })
    }

    fn new(column: usize, curve: Curve) -> Self {
        Self { column, curve }
    }

    /// The column's index in the schema.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The function.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    pub(super) fn fits(&self, schema: &Schema) -> bool {
        let Some(field) = schema.fields().get(self.column) else {
            return false;
        };
        match &self.curve {
            Curve::Levels { values } => {
                field.kind().has_levels() && values.len() == field.levels().len()
            }
            _ if field.kind().has_levels() => false,
            Curve::Steps { cuts, values } => values.len() == cuts.len() + 1,
            Curve::Grid { values, .. } => {
                !values.is_empty() && values.iter().all(|v| v.is_finite())
            }
            Curve::Parabola { .. } | Curve::Ramp { .. } => true,
        }
    }
}
