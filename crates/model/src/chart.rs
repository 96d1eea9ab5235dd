//! A model's charts in neutral form.

/// How a [`Chart`] is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChartKind {
    /// One line for each series.
    Lines,
    /// One group of bars for each category; a point's x is its category's index.
    #[non_exhaustive]
    Bars {
        /// The names of the categories.
        categories: Vec<String>,
    },
}

/// Named series of points, with a title and axis labels.
///
/// A title that is a column's name says that x is a cell of that column, and a series that is named
/// after a class gets that class's colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    title: String,
    axes: (String, String),
    kind: ChartKind,
    series: Vec<(String, Vec<(f64, f64)>)>,
}

impl Chart {
    /// A line chart with no series yet.
    pub fn lines(title: &str, x_label: &str, y_label: &str) -> Self {
        Self {
            title: title.to_owned(),
            axes: (x_label.to_owned(), y_label.to_owned()),
            kind: ChartKind::Lines,
            series: Vec::new(),
        }
    }

    /// A bar chart with no series yet; a point's x is an index into `categories`.
    pub fn bars(title: &str, categories: &[String], y_label: &str) -> Self {
        Self {
            kind: ChartKind::Bars {
                categories: categories.to_vec(),
            },
            ..Self::lines(title, "", y_label)
        }
    }

    /// Adds a series of (x, y) points.
    #[must_use]
    pub fn with_series(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.series
            .push((name.to_owned(), points.into_iter().collect()));
        self
    }

    /// The title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The labels of the x and y axes.
    pub fn axes(&self) -> (&str, &str) {
        (&self.axes.0, &self.axes.1)
    }

    /// How it is drawn.
    pub fn kind(&self) -> &ChartKind {
        &self.kind
    }

    /// Each series' name and points.
    pub fn series(&self) -> impl ExactSizeIterator<Item = (&str, &[(f64, f64)])> {
        self.series
            .iter()
            .map(|(name, points)| (name.as_str(), points.as_slice()))
    }
}
