//! Each column's distribution in each class, for drawing.

use clearcut_model::Chart;
use clearcut_model::dataset::Field;

use crate::NaiveBayesModel;
use crate::sections::{Entry, Section, unit};

impl NaiveBayesModel {
    pub(crate) fn distributions(&self) -> Vec<Chart> {
        let chart = |section| match section {
            Section::Counted { title, entries, .. } => self.bar_chart(title, entries),
            Section::Normal(field, curves) => self.density_chart(field, |class| {
                let curve = curves[class];
                let scores = (-32..=32).map(|eighths| f64::from(eighths) / 8.0);
                let cells = scores.map(move |score| curve.mean + score * curve.deviation);
                cells.map(move |cell| (cell, curve.log_density(cell)))
            }),
            Section::Kernel(field, grids) => self.density_chart(field, |class| {
                let logs = grids[class].log_densities.iter().copied();
                grids[class].points().zip(logs).step_by(4)
            }),
        };
        self.sections().into_iter().map(chart).collect()
    }

    /// Where there are too many bars to read, the most common are drawn.
    fn bar_chart(&self, title: &str, mut bars: Vec<Entry<'_>>) -> Chart {
        const MOST_BARS: usize = 24;
        let classes = self.seen_classes();
        let mut title = title.to_owned();
        if bars.len() > MOST_BARS {
            let total = |bar: &Entry<'_>| {
                classes
                    .iter()
                    .map(|&class| bar.table.count(bar.row, class))
                    .sum::<f64>()
            };
            title = format!("{title} (the {MOST_BARS} most common of {})", bars.len());
            bars.sort_by(|a, b| total(b).total_cmp(&total(a)));
            bars.truncate(MOST_BARS);
        }
        let names: Vec<String> = bars.iter().map(|bar| bar.name.clone()).collect();
        let mut chart = Chart::bars(&title, &names, "likelihood");
        for class in classes {
            let heights = bars.iter().map(|bar| bar.table.share(bar.row, class));
            chart = chart.with_series(
                &self.schema.classes()[class],
                (0..).map(f64::from).zip(heights),
            );
        }
        chart
    }

    /// `outline` gives a class's cells, each with the logarithm of its density.
    fn density_chart<I: Iterator<Item = (f64, f64)>>(
        &self,
        field: &Field,
        outline: impl Fn(usize) -> I,
    ) -> Chart {
        let axis = unit(field).map_or_else(
            || field.name().to_owned(),
            |unit| format!("{unit} since 1970"),
        );
        let mut chart = Chart::lines(field.name(), &axis, "density");
        for class in self.seen_classes() {
            let points = outline(class).filter(|(cell, _)| cell.is_finite());
            chart = chart.with_series(
                &self.schema.classes()[class],
                points.map(|(cell, log)| (cell, log.exp())),
            );
        }
        chart
    }
}
