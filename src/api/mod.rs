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
mod records;
mod refusal;
mod view;

pub use answer::Answer;
pub use question::{Question, Topic};
pub use records::{MAX_FILE_BYTES, open, sgf};
pub use refusal::Refusal;

/// Describes the position that `question` names, which takes no search.
pub fn position(question: &str) -> Result<String, Refusal> {
    let fields = fields::Fields::parse(question)?;
    if fields.any_board {
        let read = fields.board()?;
        if let Err(cause) = read.clone().into_position() {
            return Ok(answer::to_json(&view::PositionView::unplayable(read.board(), cause)));
        }
    }
    let (record, columns) = fields.record()?;
    Ok(answer::to_json(&view::PositionView::new(&record, columns)))
}
