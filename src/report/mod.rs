//! Answers as people and programs read them.
//!
//! [`CheckReport`] and [`SolveReport`] serialise to the command's JSON answers.

mod json;
mod pons;
mod words;

pub use json::{CheckReport, ErrorReport, MoveReport, OutcomeReport, SolveReport, Win};
pub use pons::{PONS_FULL_COLUMN, pons_line, pons_score, pons_scores};
pub use words::{check_text, outcome_words, solve_text, status_words, win_words};
