//! The questions and answers of the web API, as JSON and with no transport. `docs/reference/web-api.md`
//! gives their fields.
//!
//! ```
//! let asked = r#"{"game":"tictactoe","position":"b2 b3 a1 c3"}"#;
//! assert!(inarow::api::position(asked)?.contains(r#""to_move":"O""#));
//! # Ok::<(), inarow::api::Refusal>(())
//! ```

mod explore;
mod fields;
mod records;
mod refusal;
mod routes;
mod view;

pub use records::{MAX_FILE_BYTES, open, sgf};
pub use refusal::Refusal;
pub use routes::{ROUTES, Reply, Route, line, position};
