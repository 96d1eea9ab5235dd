//! The model as a neutral formula: the same terms as in scoring, in the same order.

use clearcut_model::{Formula, Term};

use crate::NaiveBayesModel;
use crate::frequencies::Frequencies;
use crate::kernel::Grid;
use crate::likelihood::Likelihood;

pub(crate) fn of(model: &NaiveBayesModel) -> Formula {
    let classes = model.log_priors.len();
    let terms = |class: usize| {
        let term =
            |(column, likelihood): &(usize, Likelihood)| term(*column, likelihood, class, classes);
        model.likelihoods.iter().map(term).collect()
    };
    Formula::log_sums((0..classes).map(|class| (model.log_priors[class], terms(class))))
}

fn term(column: usize, likelihood: &Likelihood, class: usize, classes: usize) -> Term {
    let logs = |table: &Frequencies| table.logs.chunks(classes).map(|row| row[class]).collect();
    match likelihood {
        Likelihood::Levels(table) => Term::levels(column, logs(table)),
        Likelihood::Bins(cuts, table) => Term::steps(column, cuts.clone(), logs(table)),
        Likelihood::Normal(curves) => {
            let curve = curves[class];
            // Its steepness applies to half of the distance from the mean.
            Term::parabola(column, curve.mean, curve.steepness / 2.0, curve.log_peak)
        }
        Likelihood::Kernel(grids) => {
            let (grid, lead) = (&grids[class], 1.0 - Grid::HALF_WAY);
            Term::grid(
                column,
                grid.low,
                grid.step,
                lead,
                grid.log_densities.clone(),
            )
        }
        Likelihood::Count(table) => Term::ramp(column, table.logs[class]),
    }
}
