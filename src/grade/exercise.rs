//! What the marking needs to know about an exercise.

use super::{
    finding::Finding,
    run::{Feed, Run},
};

/// A named part of the mark. It is earned in full if every input passes, and otherwise not at all.
pub struct Case<I> {
    pub name: String,
    /// 0 for behaviour that the exercise leaves open: the case then passes, with a note.
    pub weight: u32,
    /// One for each run of the program.
    pub inputs: Vec<I>,
}

impl<I> Case<I> {
    pub fn new(name: impl Into<String>, weight: u32, inputs: impl IntoIterator<Item = I>) -> Self {
        Case { name: name.into(), weight, inputs: inputs.into_iter().collect() }
    }
}

pub trait Exercise: Sync {
    type Input: Clone + Send + Sync;
    const NAME: &'static str;

    /// The first case has a few plain inputs that differ: if each of those runs out of time, the
    /// other cases are not tried.
    fn cases(&self, seed: u64, exhaustive: bool) -> Vec<Case<Self::Input>>;

    fn feed(&self, input: &Self::Input) -> Feed;

    /// Sees all the runs before any is judged, for a diagnosis that needs more than one.
    fn survey<'a>(&mut self, _runs: impl Iterator<Item = (&'a Self::Input, &'a Run)>)
    where
        Self::Input: 'a,
    {
    }

    /// Everything that is wrong with a run.
    fn judge(&self, input: &Self::Input, run: &Run) -> Vec<Finding>;

    /// What the program does where the exercise leaves it free.
    fn note(&self, _input: &Self::Input, _run: &Run) -> Option<String> {
        None
    }

    /// Shorter or simpler inputs that may fail as `input` did, the most hopeful first.
    fn simpler(&self, input: &Self::Input, finding: &Finding) -> Vec<Self::Input>;
}
