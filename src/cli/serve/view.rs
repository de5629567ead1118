//! The API's answers about one position.

use inarow::{
    Cell, Game, Kind, Player, Position,
    notation::{Record, cell_name, diagram, move_name},
    play::{self, Choice, Ratings},
    report::{Win, status_words, win_words},
};
use serde::Serialize;

use crate::cli::review::Verdict;

/// All that is needed to draw a position.
#[derive(Serialize)]
pub struct PositionView {
    game: GameView,
    start: String,
    start_ply: usize,
    played: Vec<MoveView>,
    position: String,
    cells: Vec<Option<Player>>,
    cell_names: Vec<String>,
    to_move: Player,
    over: bool,
    winner: Option<Player>,
    status: String,
    legal: Vec<MoveView>,
    wins: Vec<Win>,
    threats: Vec<ThreatView>,
}

#[derive(Serialize)]
struct GameView {
    game: Kind,
    width: usize,
    height: usize,
    k: usize,
    first: Player,
    maker_breaker: bool,
    grid: bool,
    gravity: bool,
}

#[derive(Serialize)]
struct MoveView {
    #[serde(rename = "move")]
    name: String,
    cell: Cell,
}

impl MoveView {
    fn new(game: &Game, cell: Cell) -> MoveView {
        MoveView { name: move_name(game, cell), cell }
    }
}

#[derive(Serialize)]
struct ThreatView {
    player: Player,
    cell: Cell,
    cells: Vec<Cell>,
}

impl PositionView {
    pub fn new(Record { start, moves, end, .. }: &Record) -> PositionView {
        let (game, wins) = (end.game(), Win::firsts(end.board()));
        let threat = |t: play::Threat| ThreatView { player: t.player, cell: t.cell, cells: t.line };
        PositionView {
            game: GameView {
                game: game.kind(),
                width: game.width(),
                height: game.height(),
                k: game.k(),
                first: game.first(),
                maker_breaker: game.is_maker_breaker(),
                grid: game.is_grid(),
                gravity: game.has_gravity(),
            },
            start: diagram(start.board()),
            start_ply: start.ply(),
            played: moves.iter().map(|&cell| MoveView::new(game, cell)).collect(),
            position: diagram(end.board()),
            cells: end.board().cells().to_vec(),
            cell_names: (0..game.cells()).map(|cell| cell_name(game, cell)).collect(),
            to_move: end.to_move(),
            over: end.is_over(),
            winner: end.winner(),
            status: wins.first().map_or_else(|| status_words(end), |win| win_words(game, win)),
            legal: end.moves().map(|cell| MoveView::new(game, cell)).collect(),
            wins,
            threats: play::threats(end).into_iter().map(threat).collect(),
        }
    }
}

/// A recommended move. A guess has the value `unknown`.
#[derive(Serialize)]
pub struct ChoiceView {
    #[serde(flatten)]
    rating: RatingView,
    proved: bool,
}

impl ChoiceView {
    pub fn new(position: &Position, choice: Choice) -> ChoiceView {
        let outcome = choice.proved().unwrap_or(inarow::Outcome::Unknown);
        let rating = RatingView::new(position, choice.cell(), outcome);
        ChoiceView { rating, proved: choice.proved().is_some() }
    }
}

#[derive(Serialize)]
struct RatingView {
    #[serde(flatten)]
    place: MoveView,
    #[serde(flatten)]
    verdict: Verdict,
}

impl RatingView {
    fn new(position: &Position, cell: Cell, outcome: inarow::Outcome) -> RatingView {
        let verdict = Verdict::new(position.to_move(), outcome);
        RatingView { place: MoveView::new(position.game(), cell), verdict }
    }
}

/// The outcome of a position and of each of its moves.
#[derive(Serialize)]
pub struct RatingsView {
    #[serde(flatten)]
    verdict: Verdict,
    best: Option<ChoiceView>,
    moves: Vec<RatingView>,
    complete: bool,
}

impl RatingsView {
    pub fn new(position: &Position, ratings: &Ratings) -> RatingsView {
        RatingsView {
            verdict: Verdict::new(position.to_move(), ratings.outcome),
            best: ratings.best.map(|choice| ChoiceView::new(position, choice)),
            moves: ratings.moves.iter().map(|&(c, o)| RatingView::new(position, c, o)).collect(),
            complete: ratings.complete,
        }
    }
}
