//! Settings that turn data into a model.

use crate::dataset::{Classes, Dataset};
use crate::{Classifier, Error, ErrorKind, Observer, Training};

/// Any classification learner, with its type erased.
pub type BoxedLearner = Box<dyn Learner<Target = Classes, Model = Box<dyn Classifier>>>;

/// An algorithm and its settings. Implement [`learn`](Self::learn); call [`fit`](Self::fit).
pub trait Learner: Send + Sync {
    /// What it learns to predict, such as [`Classes`].
    type Target;
    /// What it learns.
    type Model;

    /// Fits a model, telling `observer` of each step that it wants.
    fn learn(
        &self,
        data: &Dataset<Self::Target>,
        training: &Training,
        observer: &mut dyn Observer,
    ) -> Result<Self::Model, Error>;

    /// Fits a model with equal costs, and the priors of the data.
    fn fit(&self, data: &Dataset<Self::Target>) -> Result<Self::Model, Error> {
        self.fit_with(data, &Training::new())
    }

    /// Fits a model with the given costs, priors and seed.
    fn fit_with(
        &self,
        data: &Dataset<Self::Target>,
        training: &Training,
    ) -> Result<Self::Model, Error> {
        self.learn(data, training, &mut ())
    }

    /// Whether [`learn_batches`](Self::learn_batches) works with these settings.
    fn learns_in_batches(&self) -> bool {
        false
    }

    /// Fits the model of all the batches together, holding one at a time.
    fn learn_batches(
        &self,
        _batches: &mut dyn Iterator<Item = Result<Dataset<Self::Target>, Error>>,
        _training: &Training,
    ) -> Result<Self::Model, Error> {
        Err(Error::new(
            ErrorKind::Setting,
            "this learner needs all of its rows at once",
        ))
    }

    /// Erases the type, so that different learners fit in one list.
    fn boxed(self) -> BoxedLearner
    where
        Self: Learner<Target = Classes, Model: Classifier + 'static> + Sized + 'static,
    {
        Box::new(Erased(self))
    }
}

struct Erased<L>(L);

/// Implements `Learner` by asking `$inner` and passing its model through `$convert`.
macro_rules! delegate_learner {
    ($self:ident => $inner:expr, $convert:expr) => {
        fn learn(&$self, data: &Dataset<Self::Target>, training: &Training, observer: &mut dyn Observer) -> Result<Self::Model, Error> {
            $inner.learn(data, training, observer).map($convert)
        }

        fn learns_in_batches(&$self) -> bool {
            $inner.learns_in_batches()
        }

        fn learn_batches(
            &$self,
            batches: &mut dyn Iterator<Item = Result<Dataset<Self::Target>, Error>>,
            training: &Training,
        ) -> Result<Self::Model, Error> {
            $inner.learn_batches(batches, training).map($convert)
        }
    };
}

impl<L: Learner<Model: Classifier + 'static>> Learner for Erased<L> {
    type Target = L::Target;
    type Model = Box<dyn Classifier>;
    delegate_learner!(self => self.0, |model| Box::new(model) as Self::Model);
}

impl<L: Learner + ?Sized> Learner for &L {
    type Target = L::Target;
    type Model = L::Model;
    delegate_learner!(self => (**self), |model| model);
}

impl<L: Learner + ?Sized> Learner for Box<L> {
    type Target = L::Target;
    type Model = L::Model;
    delegate_learner!(self => (**self), |model| model);
}
