//! Trying every learner in the catalog at the sizes that it declares.

use std::marker::PhantomData;

use clearcut_model::dataset::{Classes, Dataset};
use clearcut_model::{
    AnyLearner, Entry, Error, ErrorKind, Learner, Model, Note, Observer, Training,
};
use clearcut_validation::{Choice, Choosing, Validation};

use crate::CATALOG;
use crate::run::Progress;
use crate::run::notes::Notes;
use crate::run::target::Learnable;

/// A family that has room for this many terms, and fills half at most, has no use for more. With
/// less room, a tree may only be waiting for a branch that pays as a whole.
const AMPLE: usize = 10;

/// [`Choose`](super::Choose) at its defaults, as a learner of classes or of numbers, so that the
/// choosing itself can be cross-validated.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Chooser<T = Classes>(PhantomData<T>);

impl<T> Default for Chooser<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Learnable> Learner for Chooser<T> {
    type Target = T;
    type Model = Model<'static>;

    fn learn(
        &self,
        data: &Dataset<T>,
        training: &Training,
        _: &mut dyn Observer,
    ) -> Result<Self::Model, Error> {
        let search = Search {
            max_size: None,
            progress: &Progress::new(),
            fits: 0,
            has_yardstick: false,
        };
        let validation = Validation::new()
            .training(training)
            .folds(usual_folds(data.len()));
        Ok(search
            .run(data, &validation, training, &mut Notes::default())?
            .1)
    }
}

struct Yardstick<T>(PhantomData<T>);

impl<T: Learnable> Learner for Yardstick<T> {
    type Target = T;
    type Model = Model<'static>;

    fn learn(
        &self,
        data: &Dataset<T>,
        training: &Training,
        _: &mut dyn Observer,
    ) -> Result<Self::Model, Error> {
        T::yardstick(data, training)
    }
}

/// Every row is tested once however many folds there are, and a large table can spare more from each fit.
pub(super) fn usual_folds(rows: usize) -> usize {
    match rows {
        ..5_000 => 10,
        5_000..20_000 => 5,
        _ => 3,
    }
}

/// Every learner of this task but its baseline.
pub(super) fn families<T: Learnable>() -> impl Iterator<Item = &'static Entry> {
    let entries = CATALOG.entries().iter();
    entries.filter(|entry| entry.task() == T::TASK && entry.name() != T::BASELINE)
}

/// A learner with its options, and the most terms that they allow, if they say.
type Size = (String, Option<usize>);

pub(super) struct Search<'a> {
    pub(super) max_size: Option<usize>,
    pub(super) progress: &'a Progress,
    /// How many times each candidate is fitted.
    pub(super) fits: usize,
    pub(super) has_yardstick: bool,
}

impl Search<'_> {
    /// The choice, and the chosen learner's model of all the rows.
    pub(super) fn run<T: Learnable>(
        &self,
        data: &Dataset<T>,
        validation: &Validation,
        training: &Training,
        notes: &mut Notes,
    ) -> Result<(Choice, Model<'static>), Error> {
        let visible = validation.any_visible(data)?;
        let families = families::<T>().map(|entry| self.sizes(entry, &visible));
        let mut choosing = self.try_all(data, validation, &Vec::from_iter(families), notes)?;
        self.progress.begin("learning")?;
        loop {
            let choice = choosing.choice()?;
            let name = choice.chosen().learner();
            let model = CATALOG
                .any_learner::<T>(name)?
                .fit_with(&visible, training)?;
            // All the rows may give a larger model than any fold's did.
            if self.allows(model.size_with_terms().terms().unwrap_or(0)) {
                return Ok((choice, model));
            }
            choosing.remove(name);
        }
    }

    fn allows(&self, terms: usize) -> bool {
        self.max_size.is_none_or(|most| terms <= most)
    }

    /// The sizes that the learner declares, cut off at the limit, which is then tried too.
    fn sizes<T: Learnable>(&self, entry: &Entry, data: &Dataset<T>) -> Vec<Size> {
        let sizes = entry.sizes_to_try(data);
        let named = |options: &str| match options {
            "" => entry.name().to_owned(),
            _ => format!("{}:{options}", entry.name()),
        };
        let most = self.max_size.unwrap_or(usize::MAX);
        let mut caps: Vec<usize> = sizes.terms().iter().map(|&terms| terms.min(most)).collect();
        caps.dedup();
        let capped = |cap: usize| Some((named(&sizes.options_for(cap)?), Some(cap)));
        let listed = sizes
            .listed_options()
            .iter()
            .map(|options| (named(options), None));
        listed
            .chain(caps.into_iter().filter(|&cap| cap > 0).filter_map(capped))
            .collect()
    }

    fn try_all<'a, T: Learnable>(
        &self,
        data: &'a Dataset<T>,
        validation: &'a Validation,
        families: &[Vec<Size>],
        notes: &mut Notes,
    ) -> Result<Choosing<'a, T>, Error> {
        let (fits, total) = (self.fits, families.iter().map(Vec::len).sum::<usize>() + 1);
        let watch = |learner: AnyLearner<T>, name: &str, place: usize| {
            let stage = format!("trying {name} ({place} of {total})");
            self.progress.watch(learner, stage, fits)
        };
        let baseline = CATALOG.any_learner::<T>(T::BASELINE)?;
        let mut choosing = validation.choosing(data, T::BASELINE, &baseline)?;
        let (mut before, mut refusals) = (0, Vec::new());
        for family in families {
            let mut last = None;
            for ((name, cap), place) in family.iter().zip(before + 1..) {
                let tried = match choosing
                    .add(name, &watch(CATALOG.any_learner::<T>(name)?, name, place))
                {
                    Ok(tried) => tried,
                    Err(error) => {
                        refusals.push((name.as_str(), error));
                        break;
                    }
                };
                let (terms, result) = (tried.most_terms(), (tried.size(), tried.score()));
                // With no terms it is the baseline over again.
                if terms == 0 || last.replace(result) == Some(result) || !self.allows(terms) {
                    choosing.remove(name);
                }
                if cap.is_some_and(|cap| cap >= AMPLE && 2 * terms <= cap) {
                    break;
                }
            }
            before += family.len();
        }
        if self.has_yardstick && data.predictors().has_text() {
            let message = "there is no yardstick, since boosted trees cannot read free text";
            notes.add(&[Note::new(message)]);
        } else if self.has_yardstick {
            let yardstick = watch(Box::new(Yardstick(PhantomData)), "boosted trees", total);
            let refusal = choosing.add_yardstick(&yardstick).err();
            refusals.extend(refusal.map(|error| ("the yardstick", error)));
        }
        // A cancelled learner would pass for one that could not take the data.
        self.progress.check()?;
        notes.add(&left_out(&refusals));
        Ok(choosing)
    }
}

/// One note for each cause. Learners that refuse a setting are to be expected, and are no warning.
fn left_out(refusals: &[(&str, Error)]) -> Vec<Note> {
    let mut causes: Vec<(String, bool, Vec<&str>)> = Vec::new();
    for (name, error) in refusals {
        let family = name.split(':').next().unwrap_or_default();
        match causes.iter_mut().find(|cause| cause.0 == error.to_string()) {
            Some(cause) => cause.2.push(family),
            None => causes.push((
                error.to_string(),
                error.kind() == ErrorKind::Setting,
                vec![family],
            )),
        }
    }
    let note = |(cause, is_expected, names): (String, bool, Vec<&str>)| {
        let message = format!("left out {}: {cause}", names.join(", "));
        if is_expected {
            Note::new(message)
        } else {
            Note::warning(message)
        }
    };
    causes.into_iter().map(note).collect()
}
