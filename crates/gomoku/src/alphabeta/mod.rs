//! The playing engine: alpha-beta with iterative deepening, on the network's estimates.
//!
//! It skips unlikely moves and trusts hashes, so even its wins are only estimates.

mod clock;
mod estimates;
mod order;
mod score;
mod search;
mod table;
mod tuning;

use std::{
    cmp::Reverse,
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use inarow_engine::{Control, Resources};
use inarow_machine::threads::side_by_side;
use inarow_rules::Cell;

use self::{
    clock::Clock,
    score::score_of_logit,
    search::{Kind, Search, Window, Workspace},
    table::{Entry, Table},
};
pub use self::{
    score::{DECIDED, PER_LOGIT, Score, WIN, expectation},
    tuning::Tuning,
};
use crate::{
    board::{Board, Points},
    moves,
    network::{Evaluator, Network},
    pattern::Marks,
    vcf::Vcf,
};

const DEEPEST: u32 = 60;

/// What a search is to find.
#[derive(Clone, Copy)]
pub struct Limits {
    /// How many of the best moves need a score.
    pub multi_pv: usize,
    /// Moves not to consider.
    pub excluded: Points,
    pub depth: u32,
    /// Whether moves are wanted for their scores. If not, a move that has no rival is not searched,
    /// and none is given that ignores a threat.
    pub needs_score: bool,
    /// The time for an ordinary move, where the clock allows more for a hard one.
    pub pace: Option<Duration>,
}

impl Limits {
    pub const BEST_MOVE: Limits = Limits {
        multi_pv: 1,
        excluded: Points::NONE,
        depth: DEEPEST,
        needs_score: false,
        pace: None,
    };
    pub const SCORE: Limits = Limits { needs_score: true, ..Limits::BEST_MOVE };
}

/// A move at the root.
#[derive(Clone, Copy, Debug)]
pub struct Rated {
    pub cell: Cell,
    pub score: Score,
    /// The depth of the search that gave the score.
    pub depth: u32,
    surprise: f32,
}

/// The engine for one game. Its table lasts from move to move.
pub struct Searcher<'a> {
    table: Table,
    /// One for each thread.
    workspaces: Vec<Workspace<'a>>,
    pub tuning: Tuning,
}

/// What a thread needs beside the table: its board, features, estimates, lines and stack.
const THREAD_BYTES: usize = 640 << 10;

impl<'a> Searcher<'a> {
    pub fn new(network: &'a Network, resources: Resources) -> io::Result<Searcher<'a>> {
        let threads = resources.threads.min(resources.memory / 2 / THREAD_BYTES).max(1);
        let workspace = |_| Workspace::new(Evaluator::new(network));
        Ok(Searcher {
            table: Table::new(resources.memory.saturating_sub(threads * THREAD_BYTES))?,
            workspaces: (0..threads).map(workspace).collect(),
            tuning: Tuning::FITTED,
        })
    }

    /// The best moves of a position that is not over, best first. There are none only where every
    /// move is forbidden or excluded.
    pub fn think(&mut self, board: &Board, limits: Limits, control: &Control) -> Vec<Rated> {
        self.table.grow_older();
        let (halt, shared) = (AtomicBool::new(false), (&self.table, &self.tuning));
        let run = |work: &mut Workspace<'a>, thread: usize| {
            let mut search = Search::new(board.clone(), work, shared, (control, &halt));
            let rated = search.deepen(limits, thread, &mut |_, _| false);
            halt.store(true, Relaxed);
            rated
        };
        let merit =
            |rated: &Vec<Rated>| rated.first().map(|best| (best.score.max(DECIDED), best.depth));
        let better = |best, other| if merit(&other) > merit(&best) { other } else { best };
        side_by_side(&mut self.workspaces, run).into_iter().reduce(better).unwrap_or_default()
    }

    /// The best move within the `limits`, on one thread. After each round, `is_enough` is told the
    /// score and the nodes so far.
    pub fn propose(
        &mut self,
        board: &Board,
        limits: Limits,
        stops: (&Control, &AtomicBool),
        mut is_enough: impl FnMut(Score, u64) -> bool,
    ) -> Option<Rated> {
        let shared = (&self.table, &self.tuning);
        let mut search = Search::new(board.clone(), &mut self.workspaces[0], shared, stops);
        let rated = search.deepen(limits, 0, &mut is_enough);
        rated.first().copied().filter(|_| !search.is_stopped)
    }

    /// `moves`, the likeliest first.
    pub fn rank(&mut self, board: &Board, moves: &Points) -> Vec<Cell> {
        if moves.len() < 2 {
            return moves.iter().collect();
        }
        let (evaluator, mut rated) = (&mut self.workspaces[0].evaluator, Vec::new());
        let remembered = self.table.find(board.hash()).and_then(Entry::best);
        evaluator.value(board);
        evaluator.rate(board, moves, |cell, logit| {
            rated.push((if remembered == Some(cell) { f32::MAX } else { logit }, cell))
        });
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        rated.into_iter().map(|(_, cell)| cell).collect()
    }

    /// Makes the next search independent of those before it.
    pub fn forget(&mut self) {
        self.table.forget();
        self.workspaces.iter_mut().for_each(Workspace::forget);
    }

    /// The line that the last search expects after `first`, which begins it.
    pub fn line(&self, board: &Board, first: Cell) -> Vec<Cell> {
        let (mut board, mut line, mut next) = (board.clone(), Vec::new(), Some(first));
        while let Some(cell) = next.filter(|&cell| board.is_free(cell)) {
            line.push(cell);
            if board.marks(board.mover(), cell).has(Marks::FIVE)
                || board.is_forbidden(board.mover(), cell)
            {
                break;
            }
            board.make(cell);
            next = Vcf::find(&mut board, u16::MAX, 100)
                .map(|win| win.first)
                .or_else(|| moves::block(&mut board))
                .or_else(|| self.table.find(board.hash())?.best());
        }
        line
    }
}

impl Search<'_, '_> {
    /// Searches ever deeper, and gives the moves that the `limits` ask for.
    fn deepen(
        &mut self,
        limits: Limits,
        thread: usize,
        is_enough: &mut dyn FnMut(Score, u64) -> bool,
    ) -> Vec<Rated> {
        let mut rated = self.root_moves(limits);
        let (lines, mut decided_for) = (limits.multi_pv.min(rated.len()), 0);
        let mut clock = limits.pace.filter(|_| thread == 0).map(Clock::start);
        // Every other helper starts a ply deeper, so that threads fill the table for each other.
        for depth in 1 + thread as u32 % 2..=limits.depth {
            if rated.len() <= usize::from(!limits.needs_score) {
                break;
            }
            for line in 0..lines {
                self.aspire(&mut rated[line..], depth);
            }
            if self.is_stopped {
                break;
            }
            rated[..lines].sort_by_key(|rated| Reverse(rated.score));
            // A few more rounds may find a quicker win, or a defence.
            let is_decided = rated[..lines].iter().all(|rated| rated.score.abs() > DECIDED);
            decided_for = if is_decided { decided_for + 1 } else { 0 };
            let is_over = is_decided && rated[lines - 1].score.abs() > WIN - 6;
            let is_due = clock.as_mut().is_some_and(|clock| clock.is_due(rated[0]));
            if decided_for > 4 || is_over || is_due || is_enough(rated[0].score, self.nodes) {
                break;
            }
        }
        rated.truncate(lines);
        rated
    }

    /// The moves to search, the likeliest first, each with the position's estimate.
    fn root_moves(&mut self, limits: Limits) -> Vec<Rated> {
        let (mover, board) = (self.board.mover(), &mut self.board);
        let quiet = moves::quiet(board, &moves::near(board));
        let urgent = if board.any(mover, Marks::FIVE) {
            Some(board.marked(mover, Marks::FIVE))
        } else if board.any(mover.other(), Marks::FIVE) {
            Some(board.blocks().iter().collect())
        } else {
            moves::answers(board)
        };
        // A wider set is drawn on only as far as the narrower ones have too few moves.
        let (mut rated, mut seen) = (Vec::new(), limits.excluded);
        let score = score_of_logit(self.work.evaluator.value(board));
        for set in urgent.into_iter().chain([quiet, *board.free()]) {
            if rated.len() >= if limits.needs_score { limits.multi_pv } else { 1 } {
                break;
            }
            let cells =
                (set - seen).iter().filter(|&cell| !board.is_forbidden(mover, cell)).collect();
            let mut logits = Vec::new();
            self.work.evaluator.rate(board, &cells, |cell, logit| logits.push((cell, logit)));
            logits.sort_by(|a, b| b.1.total_cmp(&a.1));
            let certainty = moves::normaliser(&logits);
            rated.extend(logits.iter().map(|&(cell, logit)| Rated {
                cell,
                score,
                depth: 0,
                surprise: certainty - logit,
            }));
            seen |= set;
        }
        rated
    }

    /// Brings the best of `rated` to the front, with its score. The window starts narrow.
    fn aspire(&mut self, rated: &mut [Rated], depth: u32) {
        let (guess, mut width) = (rated[0].score, self.tuning.aspiration as Score);
        let mut window = match depth < 4 || guess.abs() > DECIDED {
            true => Window { alpha: -WIN, beta: WIN },
            false => Window { alpha: guess - width, beta: guess + width },
        };
        while let Some(score) = self.search_root(rated, depth, window) {
            width = if score.abs() > DECIDED { 2 * WIN } else { (2 * width + 1).min(WIN) };
            if score <= window.alpha && window.alpha > -WIN {
                window.alpha = (score - width).max(-WIN);
            } else if score >= window.beta && window.beta < WIN {
                window.beta = (score + width).min(WIN);
            } else {
                break;
            }
        }
    }

    /// The best score, unless the search is stopped. A move that passes alpha goes to the front.
    fn search_root(
        &mut self,
        rated: &mut [Rated],
        depth: u32,
        mut window: Window,
    ) -> Option<Score> {
        let (rest, log_depth, mut best) = (depth as f32 - 1.0, (depth as f32).ln(), -WIN);
        for index in 0..rated.len() {
            let Rated { cell, surprise, depth: last_best, .. } = rated[index];
            // A move that has been best before is no longer a surprise.
            let surprise = if last_best > 0 { surprise.min(2.0) } else { surprise };
            let reduction = self.reduction(log_depth, surprise, Kind::Principal);
            let score = match index {
                0 => self.try_move(cell, rest, window, Kind::Principal),
                _ if best > -DECIDED && rest - reduction < -2.0 * self.tuning.skip_depth => {
                    continue;
                }
                _ => self.test_move(cell, rest, reduction, window, Kind::Principal),
            };
            if self.is_stopped {
                return None;
            }
            best = best.max(score);
            if index == 0 || score > window.alpha {
                rated[index] = Rated { score, depth, ..rated[index] };
                rated[..=index].rotate_right(1);
                window.alpha = window.alpha.max(score);
            }
            if score >= window.beta {
                break;
            }
        }
        Some(best)
    }
}
