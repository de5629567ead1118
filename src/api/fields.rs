//! The fields that every question has.

use std::{num::NonZero, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::Refusal;
use crate::{
    notation::{self, Columns, NotationError, Record, Setup, Size, Unchecked, excerpt},
    opening::Action,
    play::{self, Level},
    rules::{Game, Identity},
};

const NO_QUESTION: &str = "a question is one JSON object that names its game";

/// A game, a position in it, and what a search may spend.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fields {
    game: GameField,
    size: Option<SizeField>,
    k: Option<usize>,
    first: Option<String>,
    #[serde(default)]
    maker_breaker: bool,
    lines: Option<LinesField>,
    pub rule: Option<String>,
    opening: Option<String>,
    #[serde(default)]
    pub choices: Vec<(usize, String)>,
    #[serde(default)]
    preset: usize,
    to_move: Option<String>,
    columns_from: Option<u8>,
    #[serde(default)]
    pub position: String,
    #[serde(default)]
    moves: Vec<String>,
    seconds: Option<f64>,
    pub level: Option<Level>,
    pub top: Option<NonZero<usize>>,
    pub only: Option<Vec<String>>,
    pub except: Option<Vec<String>>,
    pub seed: Option<u64>,
    #[serde(default)]
    pub any_board: bool,
    pub file: Option<String>,
    pub name: Option<String>,
    pub number: Option<u64>,
    pub encoding: Option<String>,
    pub record_rule: Option<String>,
    #[serde(default)]
    pub deleted: Vec<Vec<String>>,
    #[serde(default)]
    pub variations: Vec<Vec<String>>,
    #[serde(default)]
    pub comments: Vec<Comment>,
    #[serde(default)]
    pub players: [Option<String>; 2],
    pub result: Option<String>,
    pub collection: Option<String>,
    pub player: Option<String>,
    pub side: Option<String>,
    pub list: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Comment {
    pub moves: Vec<String>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum GameField {
    Name(String),
    Identity(Map<String, Value>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum SizeField {
    Text(String),
    Cells(usize),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum LinesField {
    Text(String),
    Lists(Vec<Vec<usize>>),
}

impl Fields {
    pub fn parse(json: &str) -> Result<Fields, Refusal> {
        let mut reader = serde_json::Deserializer::from_str(json);
        let fields = serde_path_to_error::deserialize(&mut reader);
        let fields = fields.map_err(|error| misread(json, &error))?;
        reader.end().map(|()| fields).map_err(|_| Refusal::Invalid(NO_QUESTION.into()))
    }

    /// The game asked about: `position`, then `moves`.
    pub fn record(&self) -> Result<(Record, Columns), Refusal> {
        self.record_in(&self.setup()?.0)
    }

    /// The same, where `setup` settles what the fields leave open.
    pub fn record_in(&self, setup: &Setup) -> Result<(Record, Columns), Refusal> {
        let columns = setup.columns();
        play::supports(setup.read(&self.position)?.game())?;
        let mut record = Record { preset: self.preset, ..setup.record(&self.position)? };
        self.moves.iter().try_for_each(|name| record.play_named(columns, name))?;
        record.choices.extend(self.choices(record.end.game())?);
        record.checked_opening()?;
        Ok((record, columns))
    }

    /// The opening's choices, each after so many moves.
    pub fn choices(&self, game: &Game) -> Result<Vec<(usize, Action)>, Refusal> {
        let read = |(count, word): &(usize, String)| {
            let choice = notation::parse_choice(game, word).map(|choice| (*count, choice));
            choice.ok_or_else(|| Refusal::Invalid(format!("{:?} is no choice", excerpt(word))))
        };
        self.choices.iter().map(read).collect()
    }

    /// What `position` says, whether or not turns could have produced it.
    pub fn board(&self) -> Result<Unchecked, Refusal> {
        let (setup, _) = self.setup()?;
        let read = setup.read(&self.position)?;
        play::supports(read.game())?;
        Ok(read)
    }

    pub fn setup(&self) -> Result<(Setup, Columns), Refusal> {
        let columns = self.columns_from.map(|first| notation::parse_columns(&first.to_string()));
        let columns = columns.transpose()?.unwrap_or_default();
        let to_move = self.to_move.as_deref().map(notation::parse_player).transpose()?;
        let opening = self.opening.as_deref().map(notation::parse_opening).transpose()?;
        let setup = self.game()?.with_opening(opening).with_to_move(to_move).with_columns(columns);
        // A stated size is refused before a board of that size is made.
        if let Ok(game) = setup.game() {
            play::supports(&game)?;
        }
        Ok((setup, columns))
    }

    fn game(&self) -> Result<Setup, Refusal> {
        let Fields { size, k, first, maker_breaker, lines, rule, .. } = self;
        let has_settings = *maker_breaker
            || [size.is_some(), k.is_some(), first.is_some(), lines.is_some(), rule.is_some()]
                .contains(&true);
        match &self.game {
            GameField::Name(name) => Ok(self.settings(name)?),
            GameField::Identity(_) if has_settings => {
                Err(Refusal::Invalid("a game's identity takes no other settings beside it".into()))
            }
            GameField::Identity(identity) => {
                let known = Identity::deserialize(identity).map_err(|_| {
                    let found = excerpt(&to_json(identity)).into_owned();
                    format!("{found} is no game that this release knows")
                });
                Ok(Setup::from(&known.and_then(Game::try_from).map_err(Refusal::Invalid)?))
            }
        }
    }

    fn settings(&self, name: &str) -> Result<Setup, NotationError> {
        let size = self.size.as_ref().map(|size| match size {
            SizeField::Text(text) => notation::parse_size(text),
            SizeField::Cells(cells) => Ok(Size::Row(*cells)),
        });
        let lines = self.lines.as_ref().map(|lines| match lines {
            LinesField::Text(text) => notation::parse_lines(text),
            LinesField::Lists(lists) => Ok(lists.clone()),
        });
        Ok(Setup::new(notation::parse_kind(name)?)
            .with_size(size.transpose()?)
            .with_k(self.k)
            .with_first(self.first.as_deref().map(notation::parse_player).transpose()?)
            .with_maker_breaker(self.maker_breaker)
            .with_lines(lines.transpose()?)
            .with_rule(self.rule.as_deref().map(notation::parse_rule).transpose()?))
    }

    /// The search time asked for, if any.
    pub fn time_limit(&self) -> Result<Option<Duration>, Refusal> {
        let duration = |seconds: f64| match seconds >= 0.0 {
            true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            false => Err(Refusal::Invalid(format!("seconds is {seconds}, but must be 0 or more"))),
        };
        self.seconds.map(duration).transpose()
    }
}

/// Names the field of `json` at which the parser stopped, and what it should be.
fn misread(json: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> Refusal {
    let Some(Segment::Map { key }) = error.path().iter().next().filter(|_| error.inner().is_data())
    else {
        return Refusal::Invalid(NO_QUESTION.into());
    };
    let name = excerpt(key);
    let wanted = match key.as_str() {
        "game" => "a game's name, or its identity",
        "size" => "a size such as \"7x6\" or 15",
        "lines" => "a list of lists of cell numbers, or text with one line to a row",
        "k" | "top" | "number" => "a whole number from 1",
        "seed" | "list" => "a whole number from 0",
        "seconds" => "a number",
        "columns_from" => "0 or 1",
        "first" | "to_move" | "side" => "\"X\" or \"O\"",
        "maker_breaker" | "any_board" => "true or false",
        "level" => "beginner, casual, strong or perfect",
        "moves" | "only" | "except" => "a list of texts",
        "choices" => "a list of pairs such as [3, \"black\"]",
        "collection" | "opening" | "player" | "position" | "rule" => "text",
        _ => return Refusal::Invalid(format!("a question has no field {name:?} of that form")),
    };
    // A tree of a whole file would take many times its size.
    let question = (json.len() < 1 << 20).then(|| serde_json::from_str::<Value>(json).ok());
    let found = question.flatten().map(|all| format!(", not {}", excerpt(&all[key].to_string())));
    Refusal::Invalid(format!("{name} must be {wanted}{}", found.unwrap_or_default()))
}

pub(super) fn to_json(view: &impl Serialize) -> String {
    serde_json::to_string(view).expect("a view is plain data")
}
