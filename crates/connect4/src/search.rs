//! The null-window search: can the player to move reach a target score?

use std::{io, sync::Mutex, thread};

use inarow_engine::Control;
use inarow_machine::memory::lock;

use crate::{
    bits::{Bits, Lanes},
    book::Book,
    children::{Child, Children, Cutoff},
    ledger::{LEAST_NODES, Ledger},
    node::Node,
    order::Order,
    score::{Score, win_in},
    shape::Shape,
    shortcut::shortcut,
    table::{Bounds, Table},
    team::{Interrupt, Member, Team},
};

/// The nodes between looks at the clock and at the other threads.
const POLL: u64 = 256;
/// Nodes with at most this many plies to go use a small table that stays in the processor's cache.
/// They are many and cheap, and recur soon or never: a trip to memory costs more than it saves.
const NEAR_PLIES: u32 = 16;
/// Threads part only so many plies above those, unless there are too many for that. Higher up, a
/// later move is too often wasted, or would have been in the table once the earlier ones were done.
const SPLIT_PLIES: u32 = 18;
/// The priority of a move that another thread is searching, put off until the others are done.
const POSTPONED: i32 = i32::MIN;

/// So many plies below the root count towards the share that is done.
const WATCHED_PLIES: usize = 32;

/// What one thread keeps from search to search.
pub struct Workspace<L> {
    near: Table,
    /// Room for the moves of every ply.
    levels: Vec<Children<L>>,
}

impl<L: Lanes> Workspace<L> {
    pub fn new<S: Shape<Bits = L::Bits>>(
        shape: &S,
        lanes: L,
        table_bytes: usize,
    ) -> io::Result<Self> {
        let levels = (0..shape.cells()).map(|_| Children::new(lanes)).collect();
        let mut near = Table::new::<S::Bits>(table_bytes, shape.bits())?;
        near.is_private = true;
        Ok(Workspace { near, levels })
    }
}

/// What all the threads of a search use.
pub struct Context<'a, S: Shape, O> {
    pub shape: S,
    pub order: &'a O,
    pub table: &'a Table,
    pub book: Option<&'a Book>,
    pub ledger: Option<&'a Mutex<Ledger<S::Bits>>>,
    pub control: &'a Control,
    /// The search stops once `control` has counted this many nodes.
    pub until: u64,
}

impl<S: Shape, O: Order<S>> Context<'_, S, O> {
    /// Searches a node that has safe moves and no immediate win, as a team's `member` or alone.
    ///
    /// A result of `target` or more is a lower bound on the score, and comes with a move that
    /// keeps it. A smaller one is an upper bound. `target` must be above the fastest loss that a
    /// safe move allows.
    pub fn search<L: Lanes<Bits = S::Bits>>(
        &self,
        node: &Node<S::Bits>,
        target: Score,
        workspace: &mut Workspace<L>,
        member: Option<Member<'_, S::Bits>>,
    ) -> Option<(Score, S::Bits)> {
        debug_assert!(target > -win_in(4, node.empty(&self.shape)));
        // A game that reaches the target, or prevents it, ends with this many cells to spare.
        let spare = (2 * target - 1).unsigned_abs() - 1;
        let mut search = Search {
            context: Context { ..*self },
            near: &workspace.near,
            near_from: self.shape.cells().saturating_sub(NEAR_PLIES + spare),
            is_watched: member.as_ref().is_none_or(Member::is_first),
            member,
            root_ply: node.ply,
            path: [[0, 1]; WATCHED_PLIES],
            nodes: 0,
            best: S::Bits::ZERO,
        };
        let score = search.visit(node, target, true, &mut workspace.levels);
        self.control.count(search.nodes % POLL);
        Some((score.ok()?, search.best))
    }

    /// [`search`](Self::search) on this thread, and on one more for each of the `others`.
    pub fn search_together<L: Lanes<Bits = S::Bits>>(
        &self,
        node: &Node<S::Bits>,
        target: Score,
        mine: &mut Workspace<L>,
        others: &mut [Workspace<L>],
    ) -> Option<(Score, S::Bits)> {
        let team = Team::new();
        let work =
            |workspace| team.join(|member| self.search(node, target, workspace, Some(member)));
        thread::scope(|scope| {
            // A thread that the system refuses is done without.
            let spawn = |workspace| {
                thread::Builder::new().spawn_scoped(scope, move || work(workspace)).ok()
            };
            let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
            helpers.into_iter().fold(work(mine), |result, helper| {
                result.or(helper.join().expect("searches do not panic"))
            })
        })
    }
}

/// One thread's search.
struct Search<'a, S: Shape, O> {
    context: Context<'a, S, O>,
    near: &'a Table,
    /// The first ply whose moves lead to nodes in the `near` table.
    near_from: u32,
    member: Option<Member<'a, S::Bits>>,
    /// Whether this is the thread that reports.
    is_watched: bool,
    root_ply: u32,
    /// For each ply below the root: how many moves are done, of how many that are expected.
    path: [[u8; 2]; WATCHED_PLIES],
    nodes: u64,
    /// The move of the latest node to reach its target. In the end that is the root.
    best: S::Bits,
}

impl<'a, S: Shape, O: Order<S>> Search<'a, S, O> {
    /// The bound on a node's score. It is `hopeful` if it is expected to reach `target`; at the
    /// others every move will probably be searched, so little is spent on finding one that does.
    #[inline(always)]
    fn visit<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        hopeful: bool,
        levels: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        levels.first().expect("a level for each empty cell").lanes.run(
            #[inline(always)]
            move || self.expand(node, target, hopeful, levels),
        )
    }

    #[inline(always)]
    fn expand<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        hopeful: bool,
        levels: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            self.poll(node.ply)?;
        }
        let (children, deeper) = levels.split_first_mut().expect("a level for each empty cell");
        let mut most = match self.shortlist(node, target, hopeful, children) {
            Ok(others) => others,
            Err(Cutoff { bit, score }) => return Ok(self.cut(bit, score)),
        };
        if children.candidates.len() > 1 {
            // Near the horizon a careful ranking saves less time than it takes.
            let careful = node.ply + u32::from(!hopeful) < self.near_from;
            self.context.order.rank(&self.context.shape, node, target, careful, children);
        }

        let shared = node.ply < self.near_from && self.member.is_some();
        let mut tried = false;
        while let Some(mut candidate) = children.take_best() {
            let child = children.get(candidate);
            let refutable = !hopeful || candidate.doubtful || tried;
            if let Some(step) = self.path.get_mut((node.ply - self.root_ply) as usize) {
                let all = node.moves.count() as u8;
                *step =
                    if hopeful { [0, 1] } else { [all - 1 - children.candidates.len() as u8, all] };
            }
            let score = if shared {
                // A hopeful node's first move should decide it, so all threads follow that one.
                // Otherwise each takes a move of its own, and comes back to help with the rest.
                let may_wait = (tried || !hopeful) && candidate.priority != POSTPONED;
                if may_wait && self.is_taken(node, &child) {
                    candidate.priority = POSTPONED;
                    children.candidates.push(candidate);
                    continue;
                }
                self.try_shared(node, &child, target, refutable, deeper)?
            } else {
                self.try_move(node, &child, target, refutable, deeper)?
            };
            if score >= target {
                return Ok(self.cut(child.bit, score));
            }
            most = most.max(score);
            tried = true;
        }
        Ok(most)
    }

    /// Finds the moves that need a search, and returns the most that the others score; or else a
    /// move that is known to reach `target`.
    #[inline(always)]
    fn shortlist<L: Lanes<Bits = S::Bits>>(
        &self,
        node: &Node<S::Bits>,
        target: Score,
        hopeful: bool,
        children: &mut Children<L>,
    ) -> Result<Score, Cutoff<S::Bits>> {
        let (shape, table) = (&self.context.shape, self.table_after(node));
        let (mut most, mut kept) = (children.examine(shape, node, target)?, 0);
        if node.ply < self.near_from {
            // The entries come from memory together, in about the time of one.
            children
                .candidates
                .iter()
                .for_each(|&candidate| table.prefetch(children.get(candidate).key));
        }
        let book = self.context.book.filter(|book| book.reaches(node.ply + 1));
        for i in 0..children.candidates.len() {
            let candidate = children.candidates[i];
            let child = children.get(candidate);
            let known = match book.and_then(|book| book.entry(shape, &child.node(node))) {
                Some(entry) => Bounds { low: entry.score, high: entry.score },
                None => table.get(child.key),
            };
            if -known.high >= target {
                return Err(Cutoff { bit: child.bit, score: -known.high });
            }
            let fails = -known.low < target;
            most = if fails { most.max(-known.low) } else { most };
            children.candidates[kept] = candidate;
            kept += usize::from(!fails);
        }
        children.candidates.truncate(kept);
        if hopeful {
            shortcut(shape, node, target, children)?;
        }
        Ok(most)
    }

    /// The table for the children of `node`.
    #[inline(always)]
    fn table_after(&self, node: &Node<S::Bits>) -> &'a Table {
        if node.ply < self.near_from { self.context.table } else { self.near }
    }

    #[inline(always)]
    fn cut(&mut self, bit: S::Bits, score: Score) -> Score {
        self.best = bit;
        score
    }

    /// Searches one move, and returns its bound from the view of the player who makes it.
    #[inline(always)]
    fn try_move<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        child: &Child<S::Bits>,
        target: Score,
        refutable: bool,
        deeper: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        let before = self.nodes;
        let score = self.visit(&child.node(node), 1 - target, refutable, deeper)?;
        let (bounds, nodes) = (Bounds::from_search(score, 1 - target), self.nodes - before);
        self.table_after(node).put(child.key, bounds, nodes);
        if nodes >= LEAST_NODES
            && node.ply < self.near_from
            && let Some(ledger) = self.context.ledger
        {
            lock(ledger).add(child.key, bounds, nodes);
        }
        Ok(-score)
    }

    fn is_taken(&self, node: &Node<S::Bits>, child: &Child<S::Bits>) -> bool {
        let room = if node.ply + SPLIT_PLIES < self.near_from { 2 } else { 1 };
        self.member.as_ref().is_some_and(|member| member.present(child.key) >= room)
    }

    /// [`try_move`](Self::try_move), where another thread may decide the move first.
    #[inline(always)]
    fn try_shared<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        child: &Child<S::Bits>,
        target: Score,
        refutable: bool,
        deeper: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        loop {
            if let Some(score) = self.context.table.get(child.key).decide(1 - target) {
                return Ok(-score);
            }
            self.member
                .iter_mut()
                .for_each(|member| member.enter(child.key, node.ply + 1, 1 - target));
            let result = self.try_move(node, child, target, refutable, deeper);
            self.member.iter_mut().for_each(Member::leave);
            if result != Err(Interrupt::Decided(node.ply + 1)) {
                return result;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self, ply: u32) -> Result<(), Interrupt> {
        let Context { control, until, table, ledger, .. } = self.context;
        control.count(POLL);
        if self.is_watched && self.nodes.is_multiple_of(64 * POLL) {
            let path = self.path.iter().take((ply - self.root_ply) as usize);
            let share = |below, &[done, all]: &[u8; 2]| (f64::from(done) + below) / f64::from(all);
            control.report(path.rev().fold(0.0, share));
            // It is open already, so this only saves, which cannot fail the search.
            ledger.inspect(|ledger| _ = lock(ledger).keep(control, false));
        }
        if control.should_stop() || control.nodes() >= until {
            return Err(Interrupt::Stop);
        }
        self.member.as_ref().map_or(Ok(()), |member| member.check(table))
    }
}
