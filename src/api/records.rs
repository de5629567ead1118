//! Opening a paste, a link or a file, and saving a game.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Serialize;

use super::{
    Refusal,
    fields::{Comment, Fields, to_json},
};
use crate::{
    notation::{
        Address, Charset, Columns, GameRecord, Library, NotationError, Outline, Record,
        RecordError, RecordFormat, Records, Revision, Setup, Unchecked, action_name, diagram,
        parse_rule, position_text,
    },
    opening::OpeningRule,
    play::{self, Level},
    rules::{Cell, Game, Kind, Player, Position},
};

/// The most bytes of a file that [`open`] takes.
pub const MAX_FILE_BYTES: usize = 8 << 20;
/// The most bytes of a position, a list of moves or a link.
const MAX_POSITION_BYTES: usize = 64 << 10;
/// The most games of a file.
const MAX_GAMES: usize = 50_000;
/// The lines that show whether a file is one of move lists.
const SAMPLED_LINES: usize = 16;
/// The memory that a node of a record, or a value of a property, takes on its way to the page.
const ITEM_BYTES: usize = 80;
/// The most moves, comments and the like that a question may list.
const MAX_LISTED: usize = 300_000;
/// The most bytes of a game's variations and comments as whole lines of moves.
const MAX_LINES_BYTES: usize = 2 << 20;

/// One game.
#[derive(Serialize)]
struct Opened {
    identity: Game,
    start: String,
    variations: Vec<Vec<String>>,
    comments: Vec<Comment>,
    players: [Option<String>; 2],
    result: Option<String>,
    opening: Option<OpeningRule>,
    /// Those of the main line, or of a link's line, each after so many moves.
    choices: Vec<(usize, String)>,
    /// What cannot be shown.
    warning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outline: Option<OutlineView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Link>,
}

/// Every step of a record, however many.
#[derive(Serialize)]
struct OutlineView {
    names: Vec<String>,
    steps: Vec<u16>,
    parents: Vec<u32>,
    comments: Vec<(usize, String)>,
    labels: Vec<(u32, u16, Box<str>)>,
    about: String,
    assumption: Option<String>,
    is_puzzle: bool,
    preset: usize,
}

/// What a link says beside its game.
#[derive(Serialize)]
struct Link {
    moves: Vec<String>,
    you: Option<Player>,
    level: Option<Level>,
}

/// One game of a file, in its list.
#[derive(Serialize)]
#[serde(untagged)]
enum Listed {
    Game { number: u64, players: [Option<String>; 2], result: Option<String>, moves: usize },
    Refused { number: u64, error: String },
}

#[derive(Serialize)]
struct Opening {
    number: u64,
    game: Opened,
    list: Vec<Listed>,
}

/// Reads a paste, a link or a file as whichever game it is, with its variations and comments. A
/// record that would take more than `memory` bytes is refused.
pub fn open(question: &str, memory: usize) -> Result<String, Refusal> {
    let (fields, most_items) = parse(question, memory)?;
    let file = fields.file.as_deref().map(decoded).transpose()?;
    if let Some((record, list)) = read_record(&fields, file.as_deref(), most_items)? {
        return Ok(to_json(&Opening {
            number: record.number(),
            game: recorded(record, most_items),
            list,
        }));
    }
    let mut text = fields.position.clone();
    if let Some(file) = &file {
        text = start_of(&fields, file)?;
        if text.trim().is_empty() {
            return Err(invalid("the file is empty"));
        }
    }
    if text.len() > MAX_POSITION_BYTES {
        let limit = MAX_POSITION_BYTES >> 10;
        return Err(invalid(format!("it is no record, and a position has at most {limit} KiB")));
    }
    let game = match Address::parse(text.trim()).transpose()? {
        Some(address) => {
            address.setup.game().iter().try_for_each(play::supports)?;
            pasted(address.setup.read_paste(&address.start)?, Columns::default(), Some(&address))
        }
        None => {
            let (setup, columns) = fields.setup()?;
            pasted(setup.read_paste(&text)?, columns, None)
        }
    };
    Ok(to_json(&Opening { number: 1, game: game?, list: Vec::new() }))
}

/// Writes a game of gomoku as SGF: a file's game with the changes made to it, or a new one.
pub fn sgf(question: &str, memory: usize) -> Result<String, Refusal> {
    Ok(to_json(&serde_json::json!({ "sgf": revised(question, memory)?.0.to_sgf()? })))
}

/// The same as a library of RenLib, in Base64.
pub(super) fn renlib(question: &str, memory: usize) -> Result<String, Refusal> {
    let ((game, charset), mut library) = (revised(question, memory / 2)?, Library::default());
    library.add(&game)?;
    Ok(to_json(
        &serde_json::json!({ "renlib": BASE64_STANDARD.encode(library.to_bytes(charset)?) }),
    ))
}

fn revised(question: &str, memory: usize) -> Result<(GameRecord, Option<Charset>), Refusal> {
    let (mut fields, most_items) = parse(question, memory)?;
    let file = fields.file.as_deref().map(decoded).transpose()?;
    let (mut game, opening) = match read_record(&fields, file.as_deref(), most_items)? {
        Some((game, _)) => (game, None),
        None => {
            // They belong to the main line, which is among the variations.
            let choices = fields.choices(fields.board()?.game())?;
            fields.choices.clear();
            let Record { end, opening_rule, .. } = fields.record()?.0;
            (Record::from(end).into(), Some((opening_rule, choices)))
        }
    };
    game.describe(&fields.players, &fields.result);
    let comments = fields.comments.iter().map(|c| (&c.moves[..], &*c.text)).collect();
    let revision = Revision { deleted: &fields.deleted, lines: &fields.variations, comments };
    let mut game = game.revised(&revision)?;
    opening.into_iter().for_each(|(rule, choices)| game.note_opening(rule, &choices));
    Ok((game, charset(&fields)?))
}

/// Hands over each sound game of a file or a paste.
pub(super) fn for_each_game(
    question: &str,
    memory: usize,
    mut each: impl FnMut(&GameRecord) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let (fields, most_items) = parse(question, memory)?;
    let file = fields.file.as_deref().map(decoded).transpose()?;
    let games =
        games_of(&fields, file.as_deref())?.ok_or_else(|| invalid("it is no file of games"))?;
    games.with_most_items(most_items).flatten().try_for_each(|game| each(&game))
}

/// The question's fields, and the most nodes and values for which there is `memory` beside them.
fn parse(question: &str, memory: usize) -> Result<(Fields, usize), Refusal> {
    if question.matches(',').count() > MAX_LISTED {
        return Err(invalid(format!("a question lists at most {MAX_LISTED} moves and comments")));
    }
    // A file is held as JSON, as Base64, as bytes, and as the game being read.
    Ok((Fields::parse(question)?, memory.saturating_sub(question.len() * 7 / 2) / ITEM_BYTES))
}

fn invalid(cause: impl ToString) -> Refusal {
    Refusal::Invalid(cause.to_string())
}

fn decoded(file: &str) -> Result<Vec<u8>, Refusal> {
    if file.len() > MAX_FILE_BYTES.div_ceil(3) * 4 {
        return Err(invalid(format!("the file is past the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    BASE64_STANDARD.decode(file).map_err(|error| invalid(format!("file is not Base64: {error}")))
}

fn charset(fields: &Fields) -> Result<Option<Charset>, NotationError> {
    fields.encoding.as_deref().map(str::parse).transpose()
}

/// If the file or the paste is a record: the game that is asked for, and any list.
fn read_record(
    fields: &Fields,
    file: Option<&[u8]>,
    most_items: usize,
) -> Result<Option<(GameRecord, Vec<Listed>)>, Refusal> {
    let games = games_of(fields, file)?;
    games.map(|games| choose(games.with_most_items(most_items), fields.number)).transpose()
}

/// The games of a file or a paste, unless it is one position.
fn games_of<'a>(
    fields: &'a Fields,
    file: Option<&'a [u8]>,
) -> Result<Option<Records<'a>>, Refusal> {
    let named = fields.name.as_deref().and_then(|name| RecordFormat::of_path(name.as_ref()));
    let start = file.unwrap_or(fields.position.as_bytes());
    let rule =
        fields.record_rule.as_deref().or(fields.rule.as_deref()).filter(|&rule| rule != "own");
    let rule = rule.map(parse_rule).transpose()?;
    let (format, setup) = match (RecordFormat::of_start(start, Kind::Gomoku).or(named), file) {
        (Some(RecordFormat::Kaggle), _) => (RecordFormat::Kaggle, Setup::new(Kind::Connect4)),
        (Some(format), _) => (format, Setup::new(Kind::Gomoku).with_rule(rule)),
        (None, file) => match file.map(|file| game_of_lists(fields, file)).transpose()?.flatten() {
            Some(setup) => (RecordFormat::Lines, setup.clone().with_rule(rule.or(setup.rule()))),
            None => return Ok(None),
        },
    };
    Ok(Some(match file {
        Some(file) => Records::new(&setup, Some(format), charset(fields)?, file)?,
        None => Records::of_text(&setup, Some(format), &fields.position)?,
    }))
}

/// The game of a file that is no one position, if most of its first lines are lists of its moves.
fn game_of_lists(fields: &Fields, file: &[u8]) -> Result<Option<Setup>, Refusal> {
    let (text, (setup, columns)) = (start_of(fields, file)?, fields.setup()?);
    let lines = text.split(['\n', '\r']).map(|line| line.trim().trim_matches('"'));
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).take(SAMPLED_LINES);
    let count = lines.clone().count();
    let lists: Vec<Unchecked> = lines
        .filter_map(|line| setup.read_paste(line).ok())
        .filter(|read| !read.is_drawn())
        .collect();
    let is_one = || text.len() <= MAX_POSITION_BYTES && setup.read_paste(&text).is_ok();
    let first = lists.first().filter(|_| lists.len() > (count / 2).max(1) && !is_one());
    first.iter().try_for_each(|first| play::supports(first.game()))?;
    Ok(first.map(|first| Setup::from(first.game()).with_columns(columns)))
}

/// A file's text, or enough of it to show that it is too long for a position.
fn start_of(fields: &Fields, file: &[u8]) -> Result<String, Refusal> {
    let (mut bytes, start) = (Vec::new(), Charset::transcode(charset(fields)?, file));
    start.take(MAX_POSITION_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(invalid)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The game of this `number` or, with none, the first sound one and a list of them all.
fn choose(
    games: impl Iterator<Item = Result<GameRecord, RecordError>>,
    number: Option<u64>,
) -> Result<(GameRecord, Vec<Listed>), Refusal> {
    let (mut chosen, mut list): (Option<Result<GameRecord, Refusal>>, _) = (None, Vec::new());
    for (place, game) in (1..).zip(games) {
        let game = game.map_err(|error| Refusal::from(NotationError::from(error)));
        let game = game.and_then(|g| Ok(play::supports(g.main_line().end.game()).map(|()| g)?));
        match number {
            Some(number) if number == place => return Ok((game?, list)),
            Some(_) => continue,
            None if list.len() == MAX_GAMES => {
                return Err(invalid(format!("the file is past the limit of {MAX_GAMES} games")));
            }
            None => {}
        }
        list.push(match &game {
            Ok(game) => Listed::Game {
                number: place,
                players: Player::BOTH.map(|player| game.player(player)),
                result: game.property("RE"),
                moves: game.main_line().moves.len(),
            },
            Err(refusal) => Listed::Refused { number: place, error: refusal.to_string() },
        });
        if chosen.as_ref().is_none_or(|first| first.is_err() && game.is_ok()) {
            chosen = Some(game);
        }
    }
    Ok((chosen.ok_or_else(|| invalid("the file has no game of that number"))??, list))
}

fn recorded(record: GameRecord, most_labels: usize) -> Opened {
    let outline = record.outline();
    let comments = record.comments(&outline);
    let cut = format!(
        "{} of its variations are shown only as far as they are legal. Saving keeps them whole",
        outline.cut
    );
    let undecoded =
        record.undecoded().map(|error| Refusal::from(NotationError::from(error)).to_string());
    let about = ["GN", "EV", "PC", "DT"].iter().filter_map(|name| record.property(name));
    let label = |(step, cell, text): (usize, Cell, String)| (step as u32, cell as u16, text.into());
    let opened = Opened::whole(&outline, &comments);
    let (opening, choices) = opening_of(record.main_line());
    Opened {
        opening,
        choices,
        players: Player::BOTH.map(|player| record.player(player)),
        result: record.property("RE"),
        warning: undecoded.or((outline.cut > 0).then_some(cut)),
        outline: Some(OutlineView {
            names: outline.names().into(),
            steps: outline.steps().map(|(_, name)| name as u16).collect(),
            parents: outline.steps().map(|(parent, _)| parent as u32).collect(),
            comments,
            labels: record.labels(&outline).take(most_labels).map(label).collect(),
            about: about.collect::<Vec<_>>().join(", "),
            assumption: record.assumption(),
            is_puzzle: record.property("PUZZLE").is_some(),
            preset: record.main_line().preset,
        }),
        ..opened.unwrap_or_else(|| Opened::new(&outline, outline.ends().take(1)))
    }
}

/// A paste with its own moves, and then those of its `address` as far as they are legal.
fn pasted(read: Unchecked, columns: Columns, address: Option<&Address>) -> Result<Opened, Refusal> {
    play::supports(read.game())?;
    let Ok(record) = read.clone().into_record() else {
        let empty = Outline::new(Position::start(read.game().clone()), columns);
        return Ok(Opened { start: diagram(read.board()), ..Opened::new(&empty, empty.ends()) });
    };
    let ((opening, choices), Record { start, moves, .. }) = (opening_of(&record), record);
    let (mut outline, mut position, mut step) = (Outline::new(start.clone(), columns), start, 0);
    for cell in moves {
        step = outline.take(step, &mut position, &columns.move_name(read.game(), cell))?;
    }
    let Some(address) = address else {
        return Ok(Opened { opening, choices, ..Opened::new(&outline, outline.ends()) });
    };
    let (shown, fault) = address.add_to(&mut outline, (step, position));
    let level =
        Level::ALL.iter().copied().find(|level| Some(level.name()) == address.level.as_deref());
    Ok(Opened {
        opening: address.setup.opening(),
        choices: address.choices.clone(),
        warning: fault.map(|fault| Refusal::from(fault).to_string()),
        link: Some(Link { moves: outline.line(shown), you: address.you, level }),
        ..Opened::whole(&outline, &[]).ok_or_else(|| invalid("the link has too many variations"))?
    })
}

/// A game's opening rule, and its choices as words.
fn opening_of(record: &Record) -> (Option<OpeningRule>, Vec<(usize, String)>) {
    let rule = record.opening().map(|opening| opening.rule());
    let word = |&(count, choice): &_| (count, action_name(record.start.game(), choice));
    (rule, record.choices.iter().filter(|_| rule.is_some()).map(word).collect())
}

impl Opened {
    /// The game with the lines that have these `ends`.
    fn new(outline: &Outline, ends: impl Iterator<Item = usize>) -> Opened {
        let (start, game) = (outline.start(), outline.start().game());
        let is_empty = start.ply() == 0 && start.to_move() == game.first();
        Opened {
            identity: game.clone(),
            start: if is_empty { String::new() } else { position_text(start) },
            variations: ends.map(|end| outline.line(end)).collect(),
            comments: Vec::new(),
            players: [None, None],
            result: None,
            opening: None,
            choices: Vec::new(),
            warning: None,
            outline: None,
            link: None,
        }
    }

    /// The game with every line and comment, if that is small enough.
    fn whole(outline: &Outline, comments: &[(usize, String)]) -> Option<Opened> {
        let mut steps = outline.ends().chain(comments.iter().map(|&(step, _)| step));
        let bytes = |step| outline.line(step).iter().map(|name| name.len() + 3).sum();
        steps.try_fold(MAX_LINES_BYTES, |left, step| left.checked_sub(bytes(step)))?;
        let comment =
            |(step, text): &(_, String)| Comment { moves: outline.line(*step), text: text.clone() };
        let comments = comments.iter().map(comment).collect();
        Some(Opened { comments, ..Opened::new(outline, outline.ends()) })
    }
}
