//! Answers for programs.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{
    notation::move_name,
    rules::{Board, Cell, Game, Player},
    search::{Outcome, Solution, Value},
};

/// A line that a player holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Win {
    /// Who holds it.
    pub player: Player,
    /// Its cells, ascending.
    pub cells: Vec<Cell>,
}

impl Win {
    /// Each winner's first line, X before O.
    pub fn firsts(board: &Board) -> Vec<Win> {
        let first = |player| board.first_win(player).map(|cells| Win { player, cells });
        Player::BOTH.into_iter().filter_map(first).collect()
    }

    /// Every line, X's before O's, each found on demand.
    pub fn all(board: &Board) -> impl Iterator<Item = Win> + '_ {
        let all_of = |player| board.wins(player).map(move |cells| Win { player, cells });
        Player::BOTH.into_iter().flat_map(all_of)
    }
}

/// Who has won, and where: the answer of `inarow check`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckReport<W = Vec<Win>> {
    /// The board as it was given.
    pub position: String,
    /// The winning lines.
    pub wins: W,
    /// Whether every cell is taken.
    pub full: bool,
}

impl CheckReport {
    /// Finds each winner's first line on `board`, which was written as `text`.
    pub fn new(text: &str, board: &Board) -> CheckReport {
        CheckReport { position: text.into(), wins: Win::firsts(board), full: board.is_full() }
    }

    /// A report of every line. They are found as it is serialised, so none are held in memory.
    pub fn streaming<'a>(text: &str, board: &'a Board) -> CheckReport<impl Serialize + use<'a>> {
        CheckReport { position: text.into(), wins: AllWins(board), full: board.is_full() }
    }
}

struct AllWins<'a>(&'a Board);

impl Serialize for AllWins<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(Win::all(self.0))
    }
}

/// The fields that give an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutcomeReport {
    /// Who wins. It is written as `"unknown"` if that is not proved.
    #[serde(serialize_with = "value_or_unknown")]
    pub value: Option<Value>,
    /// The exact length of a decided game.
    pub plies: Option<usize>,
    /// A proved bound on the length, where the exact length is not known. Left out if none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies_at_most: Option<usize>,
}

fn value_or_unknown<S: Serializer>(value: &Option<Value>, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => value.serialize(to),
        None => to.serialize_str("unknown"),
    }
}

impl From<Outcome> for OutcomeReport {
    fn from(outcome: Outcome) -> OutcomeReport {
        OutcomeReport {
            value: outcome.value(),
            plies: outcome.plies(),
            plies_at_most: outcome.plies_at_most(),
        }
    }
}

/// One legal move and its outcome, for the player who makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveReport {
    /// The move, as in a move list.
    #[serde(rename = "move")]
    pub name: String,
    /// Its outcome, which counts the move itself.
    #[serde(flatten)]
    pub outcome: OutcomeReport,
}

/// Who wins, how soon and by which move: the answer of `inarow solve`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SolveReport {
    /// The position as it was given.
    pub position: String,
    /// The player from whose view the outcomes are given.
    pub to_move: Player,
    /// The result of perfect play.
    #[serde(flatten)]
    pub outcome: OutcomeReport,
    /// A move that reaches it.
    pub best: Option<String>,
    /// One perfect game from here, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pv: Option<Vec<String>>,
    /// Each legal move, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveReport>>,
    /// How many positions were searched.
    pub nodes: u64,
}

impl SolveReport {
    /// Reports the `solution` of a position of `game` that was written as `text`.
    pub fn new(text: &str, game: &Game, solution: &Solution) -> SolveReport {
        let name = |&cell: &Cell| move_name(game, cell);
        let report = |(cell, outcome): &(Cell, Outcome)| MoveReport {
            name: name(cell),
            outcome: (*outcome).into(),
        };
        SolveReport {
            position: text.into(),
            to_move: solution.to_move,
            outcome: solution.outcome.into(),
            best: solution.best.as_ref().map(name),
            pv: solution.pv.as_ref().map(|pv| pv.iter().map(name).collect()),
            moves: solution.moves.as_ref().map(|moves| moves.iter().map(report).collect()),
            nodes: solution.nodes,
        }
    }
}

/// What stands in place of an answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ErrorReport {
    /// The position as it was given.
    pub position: String,
    /// Why it has no answer.
    pub error: String,
}

impl ErrorReport {
    /// Reports why `text` has no answer.
    pub fn new(text: &str, error: impl fmt::Display) -> ErrorReport {
        ErrorReport { position: text.into(), error: error.to_string() }
    }
}
