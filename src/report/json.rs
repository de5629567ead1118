//! Answers for programs. `docs/reference/command-line.md` gives their fields.

use serde::{Serialize, Serializer};

use super::{Reporter, notes};
use crate::{
    notation::{GameRecord, GameResult, Unchecked, cell_name, overline},
    rules::{Board, Cell, Game, Player, Position},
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
        Player::BOTH.into_iter().flat_map(|player| Win::all_of(board, player))
    }

    fn all_of(board: &Board, player: Player) -> impl Iterator<Item = Win> + '_ {
        board.wins(player).map(move |cells| Win { player, cells })
    }
}

/// Who has won, and where: the answer of `inarow check`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckReport<W = Vec<Win>> {
    position: String,
    /// The winning lines.
    pub wins: W,
    full: bool,
    winner: Option<Player>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forbidden: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    foul: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Reporter {
    /// Finds each winner's first line on what was `read` from `text`.
    pub fn check(self, text: &str, read: &Unchecked) -> CheckReport {
        let (game, board, foul) = (read.game(), read.board(), read.foul());
        let (wins, full) = (Win::firsts(board), board.is_full());
        let name = |(cell, _)| cell_name(game, cell);
        CheckReport {
            position: text.into(),
            winner: match &wins[..] {
                _ if foul.is_some() => Some(Player::O),
                [] => game.winner_of_full_board().filter(|_| full),
                [win] => Some(win.player),
                _ => None,
            },
            forbidden: (game.rule().restricts(Player::X))
                .then(|| board.forbidden().map(name).collect()),
            foul: foul.filter(|_| !read.is_drawn()).map(name),
            note: self.note(!wins.is_empty() && overline::has_won(board)),
            wins,
            full,
        }
    }
}

impl CheckReport {
    /// This report of `board` with every line. They are found as it is serialised, so none are held
    /// in memory.
    pub fn with_all_wins(self, board: &Board) -> CheckReport<impl Serialize + use<'_>> {
        let CheckReport { position, wins, full, winner, forbidden, foul, note } = self;
        let wins = AllWins { board, firsts: wins };
        CheckReport { position, wins, full, winner, forbidden, foul, note }
    }
}

struct AllWins<'a> {
    board: &'a Board,
    firsts: Vec<Win>,
}

impl Serialize for AllWins<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.firsts.iter().flat_map(|first| Win::all_of(self.board, first.player)))
    }
}

/// The fields that give an [`Outcome`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) struct OutcomeReport {
    #[serde(serialize_with = "value_or_unknown")]
    pub(super) value: Option<Value>,
    pub(super) plies: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) plies_at_most: Option<usize>,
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
struct MoveReport {
    #[serde(rename = "move")]
    name: String,
    #[serde(flatten)]
    outcome: OutcomeReport,
}

/// Who wins, how soon and by which move: the answer of `inarow solve`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SolveReport {
    position: String,
    to_move: Player,
    #[serde(flatten)]
    outcome: OutcomeReport,
    best: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pv: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveReport>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exhausted: bool,
    nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsaved: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Reporter {
    /// Reports the `solution` of a `position` that was written as `text`.
    pub fn solve(self, text: &str, position: &Position, solution: &Solution) -> SolveReport {
        let name = |&cell: &Cell| self.columns.move_name(position.game(), cell);
        let report = |(cell, outcome): &(Cell, Outcome)| MoveReport {
            name: name(cell),
            outcome: (*outcome).into(),
        };
        SolveReport {
            position: text.into(),
            to_move: solution.to_move,
            outcome: solution.outcome.into(),
            best: solution.best.as_ref().map(name),
            candidates: solution.candidates.as_ref().map(|held| held.iter().map(name).collect()),
            unsaved: solution.unsaved.clone(),
            pv: solution.pv.as_ref().map(|pv| pv.iter().map(name).collect()),
            moves: solution.moves.as_ref().map(|moves| moves.iter().map(report).collect()),
            exhausted: solution.exhausted,
            nodes: solution.nodes,
            note: self.note(notes::on_solution(position, solution)),
        }
    }
}

/// Which game of a file an answer is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RecordReport {
    /// Its number, from 1.
    pub number: u64,
    /// The line on which it begins.
    pub line: u64,
    /// Its rules.
    pub game: Game,
    /// The name of whoever had X's stones.
    pub black: Option<String>,
    /// The name of whoever had O's.
    pub white: Option<String>,
    /// The result that the record states.
    pub result: Option<GameResult>,
    /// Which rule is assumed, if the record leaves that open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumption: Option<String>,
}

impl From<&GameRecord> for RecordReport {
    fn from(record: &GameRecord) -> RecordReport {
        let [black, white] = Player::BOTH.map(|player| record.player(player));
        let game = record.main_line().start.game().clone();
        let (number, line, result) = (record.number(), record.line(), record.result());
        RecordReport { number, line, game, black, white, result, assumption: record.assumption() }
    }
}
