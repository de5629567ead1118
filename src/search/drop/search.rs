//! The null-window search: can the player to move reach a target score?

use super::{
    bits::{Bits, Lanes},
    book::Book,
    children::{Child, Children},
    node::Node,
    order::Order,
    score::{Score, win_in},
    shape::Shape,
    table::{Bounds, Table},
    team::Member,
};
use crate::search::control::Control;

/// The nodes between looks at the clock and at the other threads.
const POLL: u64 = 512;

/// A search that ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// A limit was reached, or another thread has finished the whole search.
    Stop,
    /// Another thread has decided the node that this one is searching at this ply.
    Decided(u32),
}

/// One thread's search.
pub struct Search<'a, S: Shape, O> {
    shape: S,
    order: &'a O,
    table: &'a Table,
    control: &'a Control,
    book: Option<&'a Book>,
    /// Present when other threads search too.
    member: Option<Member<'a, S::Bits>>,
    nodes: u64,
    reported: u64,
    next_poll: u64,
    /// The search stops once `control` has counted this many nodes.
    until: u64,
    /// The move of the latest node to reach its target. In the end that is the root.
    best: S::Bits,
}

impl<'a, S: Shape, O: Order<S>> Search<'a, S, O> {
    pub fn new(shape: S, order: &'a O, table: &'a Table, control: &'a Control) -> Self {
        Search {
            shape,
            order,
            table,
            control,
            book: None,
            member: None,
            nodes: 0,
            reported: 0,
            next_poll: POLL,
            until: u64::MAX,
            best: S::Bits::ZERO,
        }
    }

    pub fn until(self, until: u64) -> Self {
        Search { until, next_poll: POLL.min(until.saturating_sub(self.control.nodes())), ..self }
    }

    pub fn with_book(self, book: Option<&'a Book>) -> Self {
        Search { book, ..self }
    }

    pub fn in_team(self, member: Member<'a, S::Bits>) -> Self {
        Search { member: Some(member), ..self }
    }

    /// Searches a node that has safe moves and no immediate win, with a level for each empty cell.
    ///
    /// A result of `target` or more is a lower bound on the score, and comes with a move that
    /// keeps it. A smaller one is an upper bound. `target` must be above the fastest loss that a
    /// safe move allows.
    pub fn run<L: Lanes<Bits = S::Bits>>(
        mut self,
        node: &Node<S::Bits>,
        target: Score,
        levels: &mut [Children<L>],
    ) -> Option<(Score, S::Bits)> {
        debug_assert!(target > -win_in(4, node.empty(&self.shape)));
        let score = self.search(node, target, levels);
        self.control.count(self.nodes - self.reported);
        Some((score.ok()?, self.best))
    }

    #[inline(always)]
    fn search<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        levels: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        L::run(
            #[inline(always)]
            move || self.expand(node, target, levels),
        )
    }

    #[inline(always)]
    fn expand<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        target: Score,
        levels: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        let (children, deeper) = levels.split_first_mut().expect("a level for each empty cell");
        let mut most = match children.examine(&self.shape, node, target) {
            Ok(others) => others,
            Err(cutoff) => return Ok(self.cut(cutoff.bit, cutoff.score)),
        };

        // The moves are ranked while their table entries are on their way from memory.
        for &candidate in &children.candidates {
            self.table.prefetch(children.get(candidate).key);
        }
        if let Err(cutoff) = children.guard(&self.shape, node, target) {
            return Ok(self.cut(cutoff.bit, cutoff.score));
        }
        if children.candidates.len() > 1 {
            self.order.rank(&self.shape, node, target, children);
        }
        let mut kept = 0;
        for i in 0..children.candidates.len() {
            let candidate = children.candidates[i];
            let child = children.get(candidate);
            let mut known = self.table.get(child.key);
            if let Some(book) = self.book.filter(|book| book.reaches(node.ply + 1))
                && let Some(entry) = book.entry(&self.shape, &child.node(node))
            {
                known = Bounds { low: entry.score, high: entry.score };
            }
            if -known.high >= target {
                return Ok(self.cut(child.bit, -known.high));
            }
            let fails = -known.low < target;
            most = if fails { most.max(-known.low) } else { most };
            children.candidates[kept] = candidate;
            kept += usize::from(!fails);
        }
        children.candidates.truncate(kept);

        let shared = self.member.is_some() && node.empty(&self.shape) >= super::team::SHARED_EMPTY;
        let mut tried = false;
        while let Some(candidate) = children.take_best() {
            let child = children.get(candidate);
            let score = if shared {
                // The first move is expected to decide the node, so all threads follow it. After
                // that each takes a move of its own, and comes back to help with the others.
                if tried && candidate.priority > i32::MIN && self.is_taken(&child) {
                    let mut postponed = candidate;
                    postponed.priority = i32::MIN;
                    children.candidates.push(postponed);
                    continue;
                }
                self.try_shared(node, &child, target, deeper)?
            } else {
                self.try_move(node, &child, target, deeper)?
            };
            if score >= target {
                return Ok(self.cut(child.bit, score));
            }
            most = most.max(score);
            tried = true;
        }
        Ok(most)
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
        deeper: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        let before = self.nodes;
        let score = self.search(&child.node(node), 1 - target, deeper)?;
        if !child.is_forcing() {
            self.table.put(child.key, Bounds::from_search(score, 1 - target), self.nodes - before);
        }
        Ok(-score)
    }

    fn is_taken(&self, child: &Child<S::Bits>) -> bool {
        self.member.as_ref().is_some_and(|member| member.is_taken(child.key))
    }

    /// [`try_move`](Self::try_move), where another thread may decide the move first.
    #[inline(always)]
    fn try_shared<L: Lanes<Bits = S::Bits>>(
        &mut self,
        node: &Node<S::Bits>,
        child: &Child<S::Bits>,
        target: Score,
        deeper: &mut [Children<L>],
    ) -> Result<Score, Interrupt> {
        loop {
            if let Some(score) = self.table.get(child.key).decide(1 - target) {
                return Ok(-score);
            }
            self.member
                .iter_mut()
                .for_each(|member| member.enter(child.key, node.ply + 1, 1 - target));
            let result = self.try_move(node, child, target, deeper);
            self.member.iter_mut().for_each(Member::leave);
            if result != Err(Interrupt::Decided(node.ply + 1)) {
                return result;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Interrupt> {
        self.control.count(self.nodes - self.reported);
        (self.reported, self.next_poll) = (self.nodes, self.nodes + POLL);
        if self.control.should_stop() || self.control.nodes() >= self.until {
            return Err(Interrupt::Stop);
        }
        self.member.as_ref().map_or(Ok(()), |member| member.check(self.table))
    }
}
