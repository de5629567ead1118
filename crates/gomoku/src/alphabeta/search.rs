//! Principal variation search below the root, on one thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use inarow_engine::Control;
use inarow_rules::Cell;

use super::{
    estimates::{Estimate, Estimates},
    order::{List, Order, Place},
    score::{DECIDED, PER_LOGIT, Score, WIN},
    table::{Bound, Entry, Table},
    tuning::Tuning,
};
use crate::{
    board::{Board, Points},
    moves,
    network::Evaluator,
    pattern::Marks,
    vcf::Vcf,
};

/// No line is followed further than this.
const MOST_PLIES: usize = 200;
/// The nodes between looks at the clock.
const STRIDE: u64 = 128;
/// The least depth at which the table's move is tested for being the only good one.
const SINGULAR_DEPTH: f32 = 7.0;
/// The most depth at which a move is valued before it is made.
const SHALLOW: f32 = 1.0;
/// The least depth that a move costs, so that every line ends.
const LEAST_COST: f32 = 0.2;

/// What a node is expected to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It is on the principal variation.
    Principal,
    /// One move will refute it.
    Cut,
    /// Every move will fail.
    All,
}

impl Kind {
    /// That of the node after the first move.
    fn next(self) -> Kind {
        [Kind::Principal, Kind::All, Kind::Cut][self as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// The narrowest window that tells whether a score is above `alpha`.
    pub fn above(alpha: Score) -> Window {
        Window { alpha, beta: alpha + 1 }
    }
}

/// What is kept for each ply of the present line.
#[derive(Clone, Copy)]
struct Ply {
    /// The points near a stone.
    near: Points,
    /// The move that led here.
    last: Cell,
    /// A move to leave out, while the others are compared with it.
    excluded: Option<Cell>,
}

/// What one thread keeps from search to search.
pub(super) struct Workspace<'a> {
    pub evaluator: Evaluator<'a>,
    order: Order,
    plies: Vec<Ply>,
    estimates: Estimates,
}

impl<'a> Workspace<'a> {
    pub fn new(evaluator: Evaluator<'a>) -> Workspace<'a> {
        let plies = vec![Ply { near: Points::NONE, last: 0, excluded: None }; MOST_PLIES + 2];
        Workspace { evaluator, order: Order::new(plies.len()), plies, estimates: Estimates::new() }
    }

    pub fn forget(&mut self) {
        self.order = Order::new(self.plies.len());
    }
}

pub(super) struct Search<'a, 'n> {
    pub board: Board,
    pub work: &'a mut Workspace<'n>,
    pub table: &'a Table,
    pub tuning: &'a Tuning,
    control: &'a Control,
    /// Set when every thread is to return.
    halt: &'a AtomicBool,
    /// Once this is set, scores mean nothing.
    pub is_stopped: bool,
    pub nodes: u64,
    ply: usize,
}

impl<'a, 'n> Search<'a, 'n> {
    pub fn new(
        board: Board,
        work: &'a mut Workspace<'n>,
        (table, tuning): (&'a Table, &'a Tuning),
        (control, halt): (&'a Control, &'a AtomicBool),
    ) -> Self {
        work.plies[0].near = moves::near(&board);
        work.order.grow_older();
        Search { board, work, table, tuning, control, halt, is_stopped: false, nodes: 0, ply: 0 }
    }

    /// The mover's score with a move on `cell`, which is not forbidden.
    #[inline]
    pub fn try_move(&mut self, cell: Cell, depth: f32, window: Window, kind: Kind) -> Score {
        if self.board.marks(self.board.mover(), cell).has(Marks::FIVE) {
            return self.win_in(1);
        }
        self.table.prefetch(self.board.hash_after(cell));
        self.work.plies[self.ply + 1].near =
            self.work.plies[self.ply].near | *self.board.halo(cell);
        self.work.plies[self.ply + 1].last = cell;
        self.board.make(cell);
        self.ply += 1;
        let score = -self.node(depth, Window { alpha: -window.beta, beta: -window.alpha }, kind);
        self.ply -= 1;
        self.board.unmake(cell);
        score
    }

    /// The same for a move that is not expected to be best. It gets a narrow look, less deep by
    /// `reduction`, and a full one only if it passes that.
    #[inline]
    pub fn test_move(
        &mut self,
        cell: Cell,
        depth: f32,
        reduction: f32,
        window: Window,
        kind: Kind,
    ) -> Score {
        let narrow = Window::above(window.alpha);
        let next = if kind == Kind::Cut { Kind::All } else { Kind::Cut };
        let (mut score, is_reduced) = (window.alpha + 1, reduction > 0.25 && depth > 0.0);
        if let Some(score) =
            self.dismiss(cell, if is_reduced { depth - reduction } else { depth }, narrow)
        {
            return score;
        } else if is_reduced {
            score = self.try_move(cell, depth - reduction, narrow, Kind::Cut);
        }
        if score > window.alpha {
            score = self.try_move(cell, depth, narrow, next);
        }
        if score > window.alpha && score < window.beta {
            score = self.try_move(cell, depth, window, Kind::Principal);
        }
        score
    }

    /// The score of a move whose node would return its estimate at once, found without making it.
    #[inline]
    fn dismiss(&mut self, cell: Cell, depth: f32, window: Window) -> Option<Score> {
        if depth > SHALLOW || self.board.marks(self.board.mover(), cell).has(Marks::FOURTH) {
            return None;
        }
        let hash = self.board.hash_after(cell);
        self.table.prefetch(hash);
        let Workspace { evaluator, estimates, .. } = &mut *self.work;
        let estimate = estimates.of(hash, || evaluator.outlook_after(&self.board, cell));
        let reply = Window { alpha: -window.beta, beta: -window.alpha };
        let is_cut = estimate.score() >= reply.beta
            && self.depth_worth(estimate, None, depth, reply).is_none();
        (is_cut && self.table.find(hash).is_none()).then(|| {
            self.count_node();
            -estimate.score()
        })
    }

    /// How much less deep a move with this `surprise` is searched at first.
    #[inline(always)]
    pub fn reduction(&self, log_depth: f32, surprise: f32, kind: Kind) -> f32 {
        let tuning = self.tuning;
        let slope = tuning.reduction + tuning.reduction_growth * log_depth;
        slope * (surprise - tuning.free_surprise).max(0.0)
            + match kind {
                Kind::Principal => -tuning.principal_relief,
                Kind::Cut => tuning.cut_reduction,
                Kind::All => 0.0,
            }
    }

    fn win_in(&self, plies: u16) -> Score {
        WIN - self.ply as Score - Score::from(plies)
    }

    fn node(&mut self, depth: f32, window: Window, kind: Kind) -> Score {
        self.count_node();
        if let Some(score) = self.forced(depth, window, kind) {
            return score;
        }
        // No line from here can beat a win that is already known.
        if window.alpha >= self.win_in(5) || window.beta <= -self.win_in(4) {
            return self.win_in(5).min(window.alpha).max(-self.win_in(4));
        }
        let (hash, is_whole) = (self.board.hash(), self.work.plies[self.ply].excluded.is_none());
        let entry = self.table.find(hash).filter(|_| is_whole);
        if let Some(entry) = entry.filter(|_| kind != Kind::Principal) {
            let score = self.stored_score(entry);
            let bound = if score >= window.beta { Bound::Lower } else { Bound::Upper };
            let is_certain = score.abs() > DECIDED && (score > 0) == (bound == Bound::Lower);
            if entry.is(bound) && (entry.depth() + 0.125 >= depth || is_certain) {
                return score;
            }
        }
        let Workspace { evaluator, estimates, .. } = &mut *self.work;
        let estimate = estimates.of(hash, || evaluator.outlook(&self.board));
        let left = match kind != Kind::Principal && is_whole {
            _ if self.ply >= MOST_PLIES => None,
            true => self.depth_worth(estimate, entry, depth, window),
            false => self.within_horizon(depth, estimate.swing()),
        };
        if left.is_none() && estimate.score() >= window.beta {
            return estimate.score();
        }
        if is_whole && let Some(win) = Vcf::glance(&mut self.board, u16::MAX) {
            self.table.store(
                hash,
                WIN - Score::from(win.plies),
                Bound::Lower,
                depth,
                Some(win.first),
            );
            return self.win_in(win.plies);
        }
        let Some(left) = left else { return estimate.score() };
        let (score, best) = self.try_moves(entry, left, window, kind);
        if is_whole && !self.is_stopped {
            let bound = match score {
                _ if score >= window.beta => Bound::Lower,
                _ if score <= window.alpha => Bound::Upper,
                _ => Bound::Exact,
            };
            let from_here = if score.abs() > DECIDED {
                score + score.signum() * self.ply as Score
            } else {
                score
            };
            self.table.store(hash, from_here, bound, depth, best);
        }
        score
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(STRIDE) {
            self.control.count(STRIDE);
            self.is_stopped = self.halt.load(Relaxed) || self.control.should_stop();
        }
    }

    /// The score of a position in which the mover wins at once, or has only blocks to choose from.
    #[inline]
    fn forced(&mut self, depth: f32, mut window: Window, kind: Kind) -> Option<Score> {
        let mover = self.board.mover();
        if self.board.any(mover, Marks::FIVE) {
            return Some(self.win_in(1));
        } else if self.board.free_count() == 0 || self.ply > MOST_PLIES {
            return Some(0);
        } else if self.board.any(mover.other(), Marks::FIVE) {
            let mut best = -self.win_in(2);
            for cell in self.board.blocks().iter() {
                if best < window.beta && !self.board.is_forbidden(mover, cell) {
                    best = best.max(self.try_move(cell, depth, window, kind.next()));
                    window.alpha = window.alpha.max(best);
                }
            }
            return Some(best);
        }
        let win = self.win_in(3);
        moves::open_fours(&mut self.board, mover).next().map(|_| win)
    }

    fn stored_score(&self, entry: Entry) -> Score {
        let score = entry.score();
        if score.abs() > DECIDED { score - score.signum() * self.ply as Score } else { score }
    }

    /// That `depth`, unless a node with it and this `swing` is a leaf.
    fn within_horizon(&self, depth: f32, swing: f32) -> Option<f32> {
        Some(depth).filter(|depth| depth + self.tuning.quiescence * swing > 0.0)
    }

    /// The depth that a node with a narrow window is worth, unless it is a leaf. The further its
    /// estimate is from the window, and the calmer the position, the less likely a search is to
    /// bring it back.
    fn depth_worth(
        &self,
        estimate: Estimate,
        entry: Option<Entry>,
        depth: f32,
        window: Window,
    ) -> Option<f32> {
        let (tuning, score, swing) =
            (self.tuning, estimate.score(), estimate.swing_to(window.beta));
        let against = |bound| entry.filter(|entry| entry.is(bound));
        let (gap, margin, slope, is_contradicted) = match score >= window.beta {
            true => (
                (score - window.beta) as f32 * moves::exp(-tuning.high_swing * swing),
                tuning.reverse_futility + tuning.reverse_futility_per_ply * depth,
                tuning.high_reduction,
                against(Bound::Upper).is_some_and(|entry| entry.score() < window.beta),
            ),
            false => (
                (window.alpha - score) as f32 * moves::exp(-tuning.low_swing * swing),
                tuning.razoring + tuning.razoring_per_ply * depth,
                tuning.low_reduction,
                against(Bound::Lower).is_some_and(|entry| entry.score() > window.alpha),
            ),
        };
        let left = match gap {
            _ if is_contradicted || window.alpha.abs() >= DECIDED => depth,
            gap if gap >= margin => return None,
            gap => (depth - slope * gap / PER_LOGIT).max(depth / 4.0).min(depth),
        };
        self.within_horizon(left, swing)
    }

    /// The best score of the moves, and the move that passed alpha.
    fn try_moves(
        &mut self,
        entry: Option<Entry>,
        mut depth: f32,
        mut window: Window,
        kind: Kind,
    ) -> (Score, Option<Cell>) {
        let (mover, tuning, ply) = (self.board.mover(), self.tuning, &self.work.plies[self.ply]);
        let (answers, place) =
            (moves::answers(&mut self.board), Place { ply: self.ply, last: ply.last });
        let mut candidates = answers.unwrap_or_else(|| moves::quiet(&self.board, &ply.near));
        ply.excluded.inspect(|&cell| candidates -= Points::of(cell));
        let entry = entry.filter(|entry| entry.best().is_some_and(|cell| candidates.has(cell)));
        depth -= match entry {
            None if depth >= 3.0 && kind != Kind::All => tuning.internal_iterative_reduction,
            Some(entry) if kind == Kind::Principal => {
                tuning.stale_reduction * (depth - entry.depth() - 1.0).max(0.0)
            }
            _ => 0.0,
        };
        let (remembered, log_depth) = (entry.and_then(Entry::best), depth.max(1.0).ln());
        let (mut best, mut best_move) = (-self.win_in(4), None);
        let (mut failed, mut count) = ([0; 8], 0);
        // The table's move often ends the node, and the others then need no list.
        let (mut first, mut list) = (remembered.map(|cell| (cell, 0.0)), None::<List>);
        while let Some((cell, surprise)) = first.take().or_else(|| {
            let list = list.get_or_insert_with(|| self.list(&candidates, place));
            std::iter::from_fn(|| self.work.order.next(list))
                .find(|next| Some(next.0) != remembered)
        }) {
            let relief = match list {
                None => tuning.remembered_relief,
                Some(_) => tuning.certain_relief * (1.0 - surprise).max(0.0),
            };
            let rest =
                depth - (self.cost(cell, answers.is_some()) * (1.0 - relief)).max(LEAST_COST);
            let reduction = self.reduction(log_depth, surprise, kind);
            if count > 0 && best > -DECIDED && rest - reduction < -tuning.skip_depth {
                break;
            } else if self.board.is_forbidden(mover, cell) {
                continue;
            }
            let score = match count {
                0 => {
                    let singular = entry.filter(|_| list.is_none());
                    let extension = singular.map_or(0.0, |entry| self.extension(entry, depth));
                    self.try_move(cell, (rest + extension).min(depth), window, kind.next())
                }
                _ => self.test_move(cell, rest, reduction, window, kind),
            };
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(cell));
                depth -= if depth > 2.0 { tuning.alpha_reduction } else { 0.0 };
            }
            if score >= window.beta || score > DECIDED || self.is_stopped {
                break;
            }
            failed[count.min(7)] = cell;
            count += 1;
        }
        list.into_iter().for_each(|list| self.work.order.close(list));
        if let Some(cell) = best_move.filter(|_| answers.is_none()) {
            self.work.order.reward(mover, place, cell, &failed[..count.min(8)], (depth, tuning));
        }
        (best, best_move)
    }

    fn list(&mut self, candidates: &Points, place: Place) -> List {
        let Workspace { evaluator, order, .. } = &mut *self.work;
        evaluator.recall(&self.board);
        order.list((&self.board, evaluator), candidates, place, self.tuning)
    }

    /// The depth that a move on `cell` costs.
    #[inline]
    fn cost(&self, cell: Cell, faces_three: bool) -> f32 {
        let (marks, tuning) = (self.board.marks(self.board.mover(), cell), self.tuning);
        match (marks.has(Marks::FOURTH), faces_three) {
            (true, true) => tuning.counter_four_cost,
            (true, false) => tuning.four_cost,
            (false, true) => tuning.answer_cost,
            (false, false) if marks.has(Marks::THREE) => tuning.three_cost,
            (false, false) => 1.0,
        }
    }

    /// One more ply for the table's move, if no other comes near it.
    fn extension(&mut self, entry: Entry, depth: f32) -> f32 {
        let is_trusted =
            entry.is(Bound::Lower) && entry.depth() + 3.0 >= depth && entry.score().abs() < DECIDED;
        if depth < SINGULAR_DEPTH || !is_trusted || self.ply > MOST_PLIES / 4 {
            return 0.0;
        }
        let bar = entry.score() - (self.tuning.singular_margin * depth) as Score;
        self.work.plies[self.ply].excluded = entry.best();
        let others = self.node(depth / 2.0, Window::above(bar), Kind::All);
        self.work.plies[self.ply].excluded = None;
        if others <= bar { 1.0 } else { 0.0 }
    }
}

impl Drop for Search<'_, '_> {
    fn drop(&mut self) {
        self.control.count(self.nodes % STRIDE);
    }
}
