//! The position as the engines see it: all of a board, or the middle of the unbounded one. They
//! only propose moves, so what they do not see can cost time, but not a proof's truth.

use std::sync::atomic::AtomicBool;

use inarow_engine::{Control, Resources, SolveError};
use inarow_rules::{Cell, Game, Player, Position};

use super::{book::StrategyBook, windows::Set};
use crate::{
    alphabeta::{Limits, Score, Searcher},
    board::{Board, Points},
    exact::{
        dfpn::Dfpn,
        question::{Question, Style},
    },
    network::Network,
    pattern::Marks,
    vcf::Vcf,
};

/// The side of the part of the unbounded board that the engines see.
const SIDE: usize = 31;
const BOOK_SIDE: usize = 15;
const VCF_NODES: u32 = 100;

/// The engines of one thread.
pub(super) struct Engines {
    playing: Searcher<'static>,
    exact: Dfpn,
}

impl Engines {
    pub fn new(game: &Game, bytes: usize) -> Result<Engines, SolveError> {
        let side = SIDE.min(game.width());
        let seen = Game::gomoku(side, side, 5).ok().filter(|_| game.is_unbounded());
        let [playing, exact] =
            [bytes - bytes / 4, bytes / 4].map(|memory| Resources { threads: 1, memory });
        let engines = Searcher::new(Network::trained(game.rule()), playing).and_then(|playing| {
            Ok(Engines { playing, exact: Dfpn::new(seen.as_ref().unwrap_or(game), exact)? })
        });
        engines.map_err(|source| SolveError::Memory { bytes, source })
    }
}

pub(super) struct View<'a> {
    engines: &'a mut Engines,
    board: Board,
    /// For each point of the game, that of the view, and the other way.
    inward: Vec<Option<u16>>,
    outward: Vec<Cell>,
    stops: (&'a Control, &'a AtomicBool),
    /// The empty board of the built-in book, if this one holds it.
    booked: Option<Board>,
}

impl<'a> View<'a> {
    pub fn new(
        engines: &'a mut Engines,
        position: &Position,
        stops: (&'a Control, &'a AtomicBool),
    ) -> View<'a> {
        let (game, mut board) = (position.game(), Board::empty(engines.exact.board.game()));
        let (width, mut inward) = (board.game().width(), vec![None; game.cells()]);
        let margin = (game.width() - width) / 2;
        let place = |seen: Cell| (seen / width + margin) * game.width() + seen % width + margin;
        let outward: Vec<Cell> = (0..board.game().cells()).map(place).collect();
        for (seen, &cell) in outward.iter().enumerate() {
            inward[cell] = Some(seen as u16);
            position.board().cells()[cell].inspect(|&holder| board.edit(seen, holder));
        }
        if board.mover() != position.to_move() {
            board.pass();
        }
        let is_large = width.min(board.game().height()) >= BOOK_SIDE;
        let booked = Game::gomoku(BOOK_SIDE, BOOK_SIDE, 5).ok().filter(|_| is_large);
        View { engines, board, inward, outward, stops, booked: booked.as_ref().map(Board::empty) }
    }

    pub fn mover(&self) -> Player {
        self.board.mover()
    }

    /// Makes a move or a pass.
    pub fn make(&mut self, cell: Option<Cell>) {
        match cell.and_then(|cell| self.inward[cell]) {
            Some(seen) => self.board.make(seen.into()),
            None => self.board.pass(),
        }
    }

    pub fn unmake(&mut self, cell: Option<Cell>) {
        match cell.and_then(|cell| self.inward[cell]) {
            Some(seen) => self.board.unmake(seen.into()),
            None => self.board.pass(),
        }
    }

    /// Puts or lifts a pair of the mover's opponent.
    pub fn toggle_pair(&mut self, pair: [Cell; 2]) {
        if let [Some(a), Some(b)] = pair.map(|cell| self.inward[cell]) {
            self.board.toggle_pair([a.into(), b.into()], self.mover().other());
        }
    }

    fn seen(&self, cells: &Set) -> Points {
        cells.iter().filter_map(|cell| self.inward[cell]).map(Cell::from).collect()
    }

    /// Whether a stone of the mover on `cell` would be the third of a window.
    pub fn is_useful(&self, cell: Cell) -> bool {
        let marks = |seen: u16| self.board.marks(self.mover(), seen.into());
        self.inward[cell].is_some_and(|seen| marks(seen).has(Marks::THIRD))
    }

    /// A point on which the mover makes five.
    pub fn five(&self) -> Option<Cell> {
        self.board.marked(self.mover(), Marks::FIVE).first().map(|seen| self.outward[seen])
    }

    /// The first move and the plies of a win by fours. It is the shortest that a quick search finds,
    /// as that has the smallest zone.
    pub fn fours(&mut self) -> Option<(Cell, u16)> {
        let mut shortest = Vcf::find(&mut self.board, u16::MAX, VCF_NODES)?;
        while let Some(win) =
            Vcf::find(&mut self.board, shortest.plies.saturating_sub(2), VCF_NODES)
        {
            shortest = win;
        }
        Some((self.outward[shortest.first], shortest.plies))
    }

    /// The first move of a win by threats, if so many `nodes` find one.
    pub fn threats(&mut self, nodes: u64) -> Option<Cell> {
        let (exact, question) =
            (&mut self.engines.exact, Question::within(self.board.mover(), Style::Threats, None));
        std::mem::swap(&mut exact.board, &mut self.board);
        let fact = exact.settle(question, nodes, self.stops.0);
        std::mem::swap(&mut exact.board, &mut self.board);
        Some(self.outward[fact.filter(|fact| fact.plies().is_some())?.best()?])
    }

    /// The move with which the built-in book wins in the middle of the board. It mostly wins
    /// on a larger one too, and its win is known to be of a size that can be proved.
    pub fn booked(&self) -> Option<Cell> {
        let (mut small, game) = (self.booked.clone()?, self.board.game());
        let [left, top] = [game.width(), game.height()].map(|side| side / 2 - BOOK_SIDE / 2);
        let seen = |cell: Cell| (top + cell / BOOK_SIDE) * game.width() + left + cell % BOOK_SIDE;
        for cell in 0..BOOK_SIDE * BOOK_SIDE {
            let holder = self.board.holder(seen(cell));
            holder.inspect(|&holder| {
                small.edit(cell, if holder == self.mover() { Player::X } else { Player::O })
            });
        }
        let verdict =
            StrategyBook::of_15x15().find(&mut small, Player::X, [Points::NONE; 2])?.verdict()?;
        Some(self.outward[seen(verdict.best?)])
    }

    /// The playing engine's best move that is not `excluded`, and its score. So many `rivals` get as deep
    /// a search: in a won position scores rise with the depth, so a reduced move never looks best.
    pub fn propose(
        &mut self,
        excluded: &Set,
        rivals: usize,
        is_enough: impl FnMut(Score, u64) -> bool,
    ) -> Option<(Cell, Score)> {
        let limits =
            Limits { excluded: self.seen(excluded), multi_pv: 1 + rivals, ..Limits::SCORE };
        let rated = self.engines.playing.propose(&self.board, limits, self.stops, is_enough)?;
        Some((self.outward[rated.cell], rated.score))
    }

    /// `moves`, the likeliest first. A four mostly leaves the same replies to answer again, so it
    /// waits for their answers.
    pub fn rank(&mut self, moves: &Set) -> Vec<Cell> {
        let seen = self.seen(moves);
        let (fours, others): (Vec<Cell>, Vec<Cell>) =
            (self.engines.playing.rank(&self.board, &seen))
                .into_iter()
                .partition(|&seen| self.board.marks(self.mover(), seen).has(Marks::FOURTH));
        let unseen = moves.iter().filter(|&cell| self.inward[cell].is_none());
        let outward = |seen: Cell| self.outward[seen];
        others
            .into_iter()
            .map(outward)
            .chain(unseen)
            .chain(fours.into_iter().map(outward))
            .collect()
    }
}
