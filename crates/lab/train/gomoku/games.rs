//! Games of the engine against itself.

use inarow_engine::{Control, Query, Resources};
use inarow_gomoku::{
    alphabeta::{Limits, Rated, Score, Searcher},
    board::Board,
    moves,
    network::Network,
    pattern::Marks,
    vcf::Vcf,
};
use inarow_rules::{Cell, Game, Player, Rule};
use serde::{Deserialize, Serialize};

/// A game that lasts this many plies counts as a draw.
const LONGEST: usize = 110;
/// The chance of a worse move than the best, early in a game that is still open. The search meets
/// many, so the network must know their positions.
const DETOURS: f32 = 0.08;
/// An opening whose score is within this counts as balanced.
const BALANCED: Score = 200;

/// One game, up to the point where it is won by fours.
#[derive(Serialize, Deserialize)]
pub(super) struct Played {
    pub game: Game,
    pub opening: Vec<Cell>,
    pub turns: Vec<Turn>,
    pub winner: Option<Player>,
}

/// The search's best move, its score for the mover, and the move that was played.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Turn(pub Cell, pub Score, pub Cell);

fn gomoku(rule: Rule, side: usize) -> Game {
    Game::gomoku(side, side, 5).and_then(|game| game.with_rule(rule)).expect("a game of gomoku")
}

/// A game to practise: mostly those that people play, and sometimes an odd size.
pub(super) fn any_game(random: &mut fastrand::Rng) -> Game {
    match random.u32(..100) {
        0..34 => gomoku(Rule::Freestyle, 15),
        34..45 => gomoku(Rule::Freestyle, 20),
        45..63 => gomoku(Rule::Standard, 15),
        63..89 => gomoku(Rule::Renju, 15),
        89..93 => gomoku(Rule::Caro, 15),
        93..95 => gomoku(Rule::Caro6, 15),
        95..98 => gomoku(Rule::Freestyle, random.usize(9..=14)),
        _ => gomoku(Rule::ALL[random.usize(..Rule::ALL.len())], random.usize(7..=22)),
    }
}

/// The commonest games, in turn.
pub(super) fn usual_game(index: usize) -> Game {
    gomoku([Rule::Freestyle, Rule::Renju, Rule::Freestyle, Rule::Standard][index % 4], 15)
}

/// An engine with the small table that a short search needs.
pub(super) fn engine(network: &Network, nodes: u64) -> Searcher<'_> {
    let memory = (768 << 10) + (64 * nodes as usize).min(32 << 20);
    Searcher::new(network, Resources { threads: 1, memory }).expect("memory for a table")
}

pub(super) fn think(
    engine: &mut Searcher,
    board: &Board,
    limits: Limits,
    nodes: u64,
) -> Option<Rated> {
    let control = Control::new(&Query::new()).for_nodes(nodes);
    engine.think(board, limits, &control).first().copied()
}

/// A few stones. If it is to be `balanced`, neither player is far ahead after a search of so many nodes.
pub(super) fn opening(
    engine: &mut Searcher,
    game: &Game,
    balanced: Option<u64>,
    random: &mut fastrand::Rng,
) -> Vec<Cell> {
    let (mut board, mut cells) = (Board::empty(game), Vec::new());
    // On a small board there may be nothing to choose between openings.
    for _ in 0..200 {
        cells.drain(..).rev().for_each(|cell| board.unmake(cell));
        for cell in scatter(game, random) {
            if board.is_free(cell)
                && !board.marks(board.mover(), cell).has(Marks::FOURTH | Marks::DOUBT)
            {
                board.make(cell);
                cells.push(cell);
            }
        }
        let mut is_within = |most, nodes| {
            think(engine, &board, Limits::SCORE, nodes).is_some_and(|best| best.score.abs() < most)
        };
        if balanced.is_none_or(|nodes| is_within(2 * BALANCED, 1) && is_within(BALANCED, nodes)) {
            break;
        }
    }
    cells
}

/// Points round some place, as in Swap2, or in ever larger central squares, as renju's rules ask.
fn scatter(game: &Game, random: &mut fastrand::Rng) -> Vec<Cell> {
    let sides = [game.width(), game.height()];
    let (middle, spreads) = match random.u8(..6) {
        0..2 if game.rule() == Rule::Renju => (sides.map(|side| side / 2), vec![0, 1, 2, 3, 4]),
        kind => {
            let place = |side| if kind % 2 == 0 { side / 2 - 2..side / 2 + 3 } else { 0..side };
            let count = random.usize(1..=4) + random.usize(0..=5);
            let spreads = vec![[2, 2, 3, 3, 4, 6][random.usize(..6)]; count];
            (sides.map(|side| random.usize(place(side))), spreads)
        }
    };
    let point = |spread| {
        let near =
            |i: usize| middle[i].saturating_sub(spread)..sides[i].min(middle[i] + spread + 1);
        random.usize(near(1)) * game.width() + random.usize(near(0))
    };
    spreads.into_iter().map(point).collect()
}

/// Plays on from `opening`, with so many `nodes` a move. X has the first of the `engines`, and O the
/// last. With `chance`, they make detours.
pub(super) fn play(
    game: &Game,
    opening: &[Cell],
    engines: &mut [Searcher],
    nodes: u64,
    mut chance: Option<&mut fastrand::Rng>,
) -> Played {
    let (mut board, mut turns) = (Board::empty(game), Vec::new());
    opening.iter().for_each(|&cell| board.make(cell));
    let winner = loop {
        let mover = board.mover();
        // Nothing more is learnt from a dead draw.
        let is_level = |&Turn(_, score, _): &Turn| score.abs() < 40;
        let is_dead = turns.len() > 50 && turns[turns.len() - 12..].iter().all(is_level);
        if Vcf::glance(&mut board, u16::MAX).is_some() {
            break Some(mover);
        } else if board.free_count() == 0 || turns.len() >= LONGEST || is_dead {
            break None;
        }
        let engine = &mut engines[mover as usize % engines.len()];
        let is_forced = board.any(mover.other(), Marks::FIVE);
        let limits = if is_forced { Limits::BEST_MOVE } else { Limits::SCORE };
        let Some(best) = think(engine, &board, limits, nodes) else { break Some(mover.other()) };
        let may_stray = !is_forced && turns.len() < 24 && (-300..800).contains(&best.score);
        let random = chance.as_deref_mut().filter(|_| may_stray);
        let played =
            random.and_then(|random| detour(engine, &mut board, random)).unwrap_or(best.cell);
        turns.push(Turn(best.cell, best.score, played));
        board.make(played);
    };
    Played { game: game.clone(), opening: opening.into(), turns, winner }
}

/// Now and then, one of the dozen likeliest moves after the first.
fn detour(engine: &mut Searcher, board: &mut Board, random: &mut fastrand::Rng) -> Option<Cell> {
    let rank = (random.f32() < DETOURS).then(|| 13f32.powf(random.f32()) as usize)?;
    let moves = moves::answers(board).unwrap_or_else(|| moves::quiet(board, &moves::near(board)));
    let allowed = moves - board.forbidden(board.mover(), &moves);
    engine.rank(board, &allowed).get(rank).copied()
}
