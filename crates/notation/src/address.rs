//! Games in web addresses: those of our own page, of Pascal Pons's and of Gomoku Calculator.

use std::collections::BTreeMap;

use inarow_rules::{Game, Kind, Player, Position};
use serde_json::Value;

use super::{
    NotationError, Outline, Setup, Size, excerpt, parse_kind, parse_lines, parse_opening,
    parse_player, parse_rule, parse_size, records::restart_parts,
};

/// The latest version of the page's address, which `docs/reference/page.md` specifies.
const VERSION: usize = 2;
/// The fields of a game's identity in that version. Mail and other sites add fields of their own,
/// which are passed over, so a new one here needs a new version.
const IDENTITY: [&str; 8] =
    ["kind", "width", "height", "k", "first", "maker_breaker", "rule", "lines"];

type Fields = BTreeMap<String, String>;

/// A game as a web address gives it. Its moves have not been played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Address {
    /// The game. Its columns count from 1.
    pub setup: Setup,
    /// A position, or nothing for the empty board.
    pub start: String,
    /// The person's side in a game against the computer.
    pub you: Option<Player>,
    /// The computer's level, as it is written.
    pub level: Option<String>,
    /// The opening's choices as they are written, each after so many moves of the line shown.
    pub choices: Vec<(usize, String)>,
    /// Each move as it is written, after the index of the one before it. The first is the start.
    steps: Vec<(usize, String)>,
    /// The index of the one that is shown.
    shown: usize,
}

impl Address {
    /// Reads `text`, if it is an address or the part of one from `?` or `#`.
    pub fn parse(text: &str) -> Option<Result<Address, NotationError>> {
        let is_word = |text: &str| !text.contains(char::is_whitespace);
        let is_address = text.contains("://")
            || (text.starts_with('#') && is_word(text))
            || text.split_once('=').is_some_and(|(head, _)| {
                head.ends_with(|c: char| c.is_ascii_alphabetic()) && is_word(head)
            });
        is_address.then(|| {
            let (page, fragment) = text.split_once('#').unwrap_or((text, ""));
            let query = fields(page.rsplit('?').next().unwrap_or(page));
            let own = if fragment.is_empty() {
                query.clone()
            } else {
                fields(&fragment.replace('?', "&"))
            };
            let is_ours = |name: &&str| own.contains_key(*name);
            if let Some(moves) = own.get("pos").or(query.get("pos")) {
                let setup = Setup::new(Kind::Connect4).with_size(Size::Grid(7, 6));
                Ok(Address::new(setup, moves, &Fields::new()))
            } else if page.to_ascii_lowercase().contains("gomocalc") {
                let moves = fragment.trim_matches('/');
                Ok(Address::new(Setup::new(Kind::Gomoku), moves, &Fields::new()))
            } else if ["v", "game", "size", "moves", "position", "you"]
                .iter()
                .chain(&IDENTITY[3..])
                .any(is_ours)
            {
                of_our_page(&own)
            } else {
                let what =
                    "an address, but holds no game: it has no ?pos=, nor our page's part after #";
                Err(NotationError::Seems { found: excerpt(text).into(), what })
            }
        })
    }

    /// Reads the `moves` field, in which a variation is in brackets after the move that it replaces.
    fn new(setup: Setup, start: &str, fields: &Fields) -> Address {
        let mut steps = vec![(0, String::new())];
        let (mut step, mut open, mut main) = (0, Vec::new(), 0);
        for part in text(fields, "moves").unwrap_or("").split_inclusive(['(', ')', ',', ' ']) {
            let name = part.trim_end_matches(['(', ')', ',', ' ']);
            if !name.is_empty() {
                steps.push((step, name.into()));
                step = steps.len() - 1;
                main = if open.is_empty() { step } else { main };
            }
            if part.ends_with('(') {
                open.push(step);
                step = steps[step].0;
            } else if part.ends_with(')') {
                step = open.pop().unwrap_or(step);
            }
        }
        let at = text(fields, "at").and_then(|at| at.parse().ok());
        let choice = |text: &str| {
            let (count, word) = text.split_once(':')?;
            Some((count.parse().ok()?, word.into()))
        };
        Address {
            setup,
            choices: text(fields, "choices").unwrap_or("").split(',').filter_map(choice).collect(),
            start: start.into(),
            you: text(fields, "you").and_then(|you| parse_player(you).ok()),
            level: text(fields, "level").map(str::to_ascii_lowercase),
            shown: at.filter(|&at| at < steps.len()).unwrap_or(main),
            steps,
        }
    }

    /// The position and the moves that lead to the board that is shown.
    pub(super) fn line(&self) -> (String, String) {
        let (mut step, mut start, mut names) = (self.shown, self.start.clone(), Vec::new());
        while step > 0 {
            let (parent, name) = &self.steps[step];
            if let Some((mover, board)) = restart_parts(name) {
                start = format!("{board}, {mover} to move");
                break;
            }
            names.push(name.as_str());
            step = *parent;
        }
        names.reverse();
        let played = names.len();
        for (count, word) in self.choices.iter().rev().filter(|choice| choice.0 <= played) {
            names.insert(*count, word);
        }
        (start, names.join(" "))
    }

    /// Adds the moves to an outline, after this step and its position, as far as they are legal.
    /// Gives the step that is shown, and the first refusal.
    pub fn add_to(
        &self,
        outline: &mut Outline,
        from: (usize, Position),
    ) -> (usize, Option<NotationError>) {
        let (mut reached, mut fault) = (vec![(from.0, Some(from.1))], None);
        for (parent, name) in &self.steps[1..] {
            let (step, mut position) = reached[*parent].clone();
            reached.push(match position.as_mut().map(|at| outline.take(step, at, name)) {
                Some(Ok(next)) => (next, position),
                refused => {
                    fault = fault.or(refused.and_then(Result::err));
                    (step, None)
                }
            });
        }
        (reached[self.shown].0, fault)
    }
}

fn fields(query: &str) -> Fields {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

fn malformed(cause: impl std::fmt::Display) -> NotationError {
    NotationError::Malformed(format!("the address cannot be read: {cause}"))
}

fn text<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.get(name).map(String::as_str).filter(|text| !text.is_empty())
}

fn number(fields: &Fields, name: &str) -> Result<Option<usize>, NotationError> {
    let bad = |found| malformed(format!("{name} is {:?}, not a whole number", excerpt(found)));
    text(fields, name).map(|found| found.parse().map_err(|_| bad(found))).transpose()
}

fn of_our_page(fields: &Fields) -> Result<Address, NotationError> {
    let setup = match number(fields, "v")? {
        None | Some(..VERSION) => settings(fields)?,
        Some(VERSION) => Setup::from(&identity(fields)?),
        Some(_) => return Err(malformed("it needs a later release of inarow")),
    };
    let setup = setup.with_opening(text(fields, "opening").map(parse_opening).transpose()?);
    Ok(Address::new(setup, text(fields, "position").unwrap_or(""), fields))
}

/// The game of version 1, which is given as the command's flags give it.
fn settings(fields: &Fields) -> Result<Setup, NotationError> {
    let text = |name| text(fields, name);
    Ok(Setup::new(text("game").map_or(Ok(Kind::Connect4), parse_kind)?)
        .with_size(text("size").map(parse_size).transpose()?)
        .with_k(number(fields, "k")?)
        .with_first(text("first").map(parse_player).transpose()?)
        .with_maker_breaker(text("maker_breaker") == Some("1"))
        .with_lines(text("lines").map(parse_lines).transpose()?)
        .with_rule(text("rule").map(parse_rule).transpose()?))
}

/// The game of version 2: the fields of its identity, each as JSON or as bare text.
fn identity(fields: &Fields) -> Result<Game, NotationError> {
    let value = |text: &str| serde_json::from_str(text).unwrap_or(Value::from(text));
    if let Some(name) = IDENTITY[..6].iter().find(|&&name| text(fields, name).is_none()) {
        return Err(malformed(format!("it has no {name}, and may have been cut short")));
    }
    for name in ["width", "height", "k"] {
        number(fields, name)?;
    }
    let own = IDENTITY.iter().filter_map(|&name| Some((name, value(text(fields, name)?))));
    serde_json::from_value(own.collect()).map_err(malformed)
}
