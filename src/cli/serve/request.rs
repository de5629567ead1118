//! The body that every question to the API has.

use std::time::Duration;

use axum::{
    Json,
    extract::{FromRequest, Request},
    http::StatusCode,
};
use inarow::{
    Kind,
    notation::{self, Record, Setup},
    play::Level,
};
use serde::Deserialize;

use super::refusal::Refusal;
use crate::cli::review::{play_named, read_game};

/// The most bytes of a request's body.
pub const MAX_BYTES: usize = 64 << 10;
/// How long a body may take to arrive.
const UPLOAD_TIME: Duration = Duration::from_secs(10);

/// A game, a position in it, and what a search may spend.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    game: String,
    size: Option<SizeField>,
    k: Option<usize>,
    first: Option<String>,
    #[serde(default)]
    maker_breaker: bool,
    lines: Option<LinesField>,
    #[serde(default)]
    position: String,
    #[serde(default)]
    moves: Vec<String>,
    seconds: Option<f64>,
    pub level: Option<Level>,
    pub seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a size such as \"7x6\" or 15")]
enum SizeField {
    Text(String),
    Cells(usize),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of lists of cell numbers, or text with one line to a row")]
enum LinesField {
    Text(String),
    Lists(Vec<Vec<usize>>),
}

impl<S: Sync + Send> FromRequest<S> for Question {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Question, Refusal> {
        match tokio::time::timeout(UPLOAD_TIME, Json::from_request(request, state)).await {
            Ok(Ok(Json(question))) => Ok(question),
            Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Refusal::new(
                error.status(),
                format!("the request is past the limit of {MAX_BYTES} bytes"),
            )),
            Ok(Err(error)) => Err(Refusal::new(error.status(), error.body_text())),
            Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive")),
        }
    }
}

impl Question {
    /// The game asked about: `position`, then `moves`.
    pub fn record(&self) -> anyhow::Result<Record> {
        let size = self.size.as_ref().map(|size| match size {
            SizeField::Text(text) => notation::parse_size(text),
            SizeField::Cells(cells) => Ok(notation::Size::Row(*cells)),
        });
        let lines = self.lines.as_ref().map(|lines| match lines {
            LinesField::Text(text) => notation::parse_lines(text),
            LinesField::Lists(lists) => Ok(lists.clone()),
        });
        let kind: Kind = notation::parse_kind(&self.game)?;
        let setup = Setup::new(kind)
            .with_size(size.transpose()?)
            .with_k(self.k)
            .with_first(self.first.as_deref().map(notation::parse_player).transpose()?)
            .with_maker_breaker(self.maker_breaker)
            .with_lines(lines.transpose()?);
        // A stated size is refused before a board of that size is made.
        if let Ok(game) = setup.game() {
            inarow::play::supports(&game)?;
        }
        let mut record = read_game(&setup, &self.position)?;
        let moves = play_named(&mut record.end, &self.moves)?;
        record.moves.extend(moves);
        Ok(record)
    }

    /// The search time asked for, if any.
    pub fn time_limit(&self) -> Result<Option<Duration>, Refusal> {
        let duration = |seconds: f64| match seconds >= 0.0 {
            true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            false => Err(Refusal::invalid(format!("seconds is {seconds}, but must be 0 or more"))),
        };
        self.seconds.map(duration).transpose()
    }
}
