//! What a learner offers when a model is chosen.

/// The options with which a learner is worth trying on a table. The default is its defaults alone.
///
/// ```
/// use clearcut_model::Sizes;
///
/// let sizes = Sizes::of(&[1, 3, 7], |terms| format!("max-leaves={}", terms + 1));
/// assert_eq!(sizes.terms(), [1, 3, 7]);
/// assert_eq!(sizes.options_for(5).as_deref(), Some("max-leaves=6"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    listed: &'static [&'static str],
    terms: &'static [usize],
    options: Option<fn(usize) -> String>,
}

impl Default for Sizes {
    fn default() -> Self {
        Self::listed(&[""])
    }
}

impl Sizes {
    /// The learner does not suit the table.
    pub fn none() -> Self {
        Self::listed(&[])
    }

    /// Each of these texts of options, such as `size=compact`. An empty one is the defaults.
    pub fn listed(options: &'static [&'static str]) -> Self {
        Self {
            listed: options,
            terms: &[],
            options: None,
        }
    }

    /// These numbers of [terms](crate::Size::terms), ascending. `options` gives the text that holds
    /// a model to at most so many; it may also be asked for a number in between, or below.
    pub fn of(terms: &'static [usize], options: fn(usize) -> String) -> Self {
        Self {
            listed: &[],
            terms,
            options: Some(options),
        }
    }

    /// The texts given to [`listed`](Self::listed).
    #[doc(hidden)]
    pub fn listed_options(&self) -> &'static [&'static str] {
        self.listed
    }

    /// The numbers given to [`of`](Self::of).
    pub fn terms(&self) -> &'static [usize] {
        self.terms
    }

    /// The options for a model of at most this many terms, if the learner has any.
    #[doc(hidden)]
    pub fn options_for(&self, terms: usize) -> Option<String> {
        self.options.map(|options| options(terms))
    }
}
