//! Answers as people and programs read them.
//!
//! [`CheckReport`], [`SolveReport`], [`AdviceReport`] and [`ReviewReport`] serialise to the
//! command's JSON answers. A [`Reporter`] gives answers whose columns are numbered as the
//! question's were.

mod advice;
mod json;
mod line;
mod notes;
mod pons;
mod review;
mod sgf;
mod words;

pub use advice::AdviceReport;
pub use json::{
    CheckReport, ErrorReport, MoveReport, OutcomeReport, RecordReport, SolveReport, Win,
};
pub(crate) use line::Verdict;
pub use pons::{PONS_FULL_COLUMN, pons_line, pons_score, pons_scores};
pub use review::ReviewReport;
pub use sgf::annotate;
pub use words::{
    check_text, forbidden_words, outcome_words, solve_text, standing_words, status_words, win_words,
};

use crate::notation::Columns;

/// Makes answers in which moves are named in one way. The default counts columns from 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reporter {
    columns: Columns,
}

impl Reporter {
    /// A reporter that numbers columns this way.
    pub fn new(columns: Columns) -> Reporter {
        Reporter { columns }
    }
}
