//! The questions and answers of the web API, as JSON and with no transport. `docs/web-api.md`
//! gives their fields.
//!
//! ```
//! use inarow::{Solver, api::{self, Question, Topic}, play::Notebook, search::Monitor};
//!
//! let asked = r#"{"game":"tictactoe","position":"b2 b3 a1 c3"}"#;
//! assert!(api::position(asked)?.contains(r#""to_move":"O""#));
//!
//! let question = Question::read(Topic::Move, asked)?;
//! let (solver, limit) = (&mut Solver::new(), question.time_limit());
//! let answer = question.answer(solver, limit, &Monitor::new(), &Notebook::new(), |_| {})?;
//! assert!(answer.to_json().starts_with(r#"{"move":"a3""#));
//! # Ok::<(), api::Refusal>(())
//! ```

mod answer;
mod fields;
mod question;
mod refusal;
mod view;

pub use answer::Answer;
pub use question::{Question, Topic};
pub use refusal::Refusal;

/// Describes the position that `question` names, which takes no search.
pub fn position(question: &str) -> Result<String, Refusal> {
    let (record, columns) = fields::Fields::parse(question)?.record()?;
    Ok(answer::to_json(&view::PositionView::new(&record, columns)))
}
