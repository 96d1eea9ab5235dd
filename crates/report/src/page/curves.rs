//! ROC, precision-recall and calibration curves.

use clearcut_model::Chart;
use clearcut_model::metrics::CurvePoint;
use clearcut_model::text::visible;
use clearcut_validation::{Curves, Evaluation};
use maud::{Markup, html};

use super::chart::Colors;
use super::plot::{Frame, plot};

const DIAGONAL: Frame = Frame::Unit {
    reference: Some((0.0, 1.0)),
};

/// The three charts, each with a line for every class that has curves.
pub(super) fn curves(evaluation: &Evaluation) -> Markup {
    let colors = Colors {
        classes: evaluation.confusion_matrix().labels(),
    };
    let figure = |chart: Chart,
                  frame: Frame,
                  hint: &str,
                  points: fn(&Curves) -> Vec<(f64, f64)>| {
        let series = evaluation
            .classes()
            .iter()
            .filter_map(|class| Some((class.name(), points(class.curves()?))));
        let drawn = series.filter(|(_, points)| !points.is_empty());
        let chart = drawn.fold(chart, |chart, (name, points)| {
            chart.with_series(name, points)
        });
        html! { @if chart.series().len() > 0 { figure {
            figcaption { (visible(chart.title())) @if let (1, Some((class, _))) = (chart.series().len(), chart.series().next()) { " for " (visible(class)) } }
            p.hint { (hint) }
            (plot(&chart, frame, colors))
        } } }
    };
    html! { .figures {
        (figure(
            Chart::lines("ROC", "false positive rate", "recall"),
            DIAGONAL,
            "Top left is best; the dotted line is guessing.",
            |curves| curves.roc().iter().map(xy).collect(),
        ))
        (figure(
            Chart::lines("Precision and recall", "recall", "precision"),
            Frame::Unit { reference: None },
            "Top right is best: all found, and none in error.",
            precision_recall,
        ))
        (figure(
            Chart::lines("Calibration", "predicted probability", "observed share"),
            DIAGONAL,
            "On the dotted line, probabilities come true.",
            calibration,
        ))
    } }
}

fn xy(point: &CurvePoint) -> (f64, f64) {
    (point.x(), point.y())
}

/// Drawn in steps, since no threshold reaches the straight line between two of its points.
fn precision_recall(curves: &Curves) -> Vec<(f64, f64)> {
    let mut recall = 0.0;
    let points = curves.precision_recall().iter().map(xy);
    points
        .flat_map(|(x, y)| [(std::mem::replace(&mut recall, x), y), (x, y)])
        .collect()
}

fn calibration(curves: &Curves) -> Vec<(f64, f64)> {
    let bins = curves.calibration();
    bins.iter()
        .map(|bin| (bin.predicted(), bin.actual()))
        .collect()
}
