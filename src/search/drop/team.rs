//! How threads that search the same tree stay out of each other's way.
//!
//! All start from the root and share the table. Each announces the nodes that it is in, so that
//! the others turn to their siblings first (Weill's ABDADA), and abandons a node as soon as the
//! table shows that another has decided it. Announcements affect only the order of moves.

use std::{
    sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    thread,
};

use super::{
    bits::{Bits, Lanes},
    node::Node,
    order::Order,
    score::Score,
    search::{Context, Interrupt, Workspace},
    shape::Shape,
    table::{self, Table},
};

const SLOT_BITS: u32 = 13;

/// [`Context::search`] on this thread and on one more for each of the `others`.
pub fn search<S: Shape, L: Lanes<Bits = S::Bits>, O: Order<S>>(
    context: &Context<'_, S, O>,
    node: &Node<S::Bits>,
    target: Score,
    mine: &mut Workspace<L>,
    others: &mut [Workspace<L>],
) -> Option<(Score, S::Bits)> {
    let present = (0..1 << SLOT_BITS).map(|_| AtomicU32::new(0)).collect();
    let team = Team { present, finished: AtomicBool::new(false) };
    let work = |workspace| {
        let result =
            context.search(node, target, workspace, Some(Member { team: &team, path: Vec::new() }));
        team.finished.store(true, Relaxed);
        result
    };
    thread::scope(|scope| {
        // A thread that the system refuses is done without.
        let spawn =
            |workspace| thread::Builder::new().spawn_scoped(scope, move || work(workspace)).ok();
        let helpers: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        helpers.into_iter().fold(work(mine), |result, helper| {
            result.or(helper.join().expect("searches do not panic"))
        })
    })
}

/// The state that the threads of one search share.
struct Team {
    /// By hash of the key, how many threads are in a node.
    present: Box<[AtomicU32]>,
    finished: AtomicBool,
}

impl Team {
    #[inline(always)]
    fn slot<B: Bits>(&self, key: B) -> &AtomicU32 {
        &self.present[(table::hash(key) >> (64 - SLOT_BITS)) as usize]
    }
}

/// One thread's part in a team.
pub struct Member<'a, B> {
    team: &'a Team,
    /// The key, ply and target of each announced node that the thread is in.
    path: Vec<(B, u32, Score)>,
}

impl<B: Bits> Member<'_, B> {
    /// Whether some thread seems to be searching the node with this key.
    #[inline(always)]
    pub fn is_taken(&self, key: B) -> bool {
        self.team.slot(key).load(Relaxed) > 0
    }

    #[inline(always)]
    pub fn enter(&mut self, key: B, ply: u32, target: Score) {
        self.team.slot(key).fetch_add(1, Relaxed);
        self.path.push((key, ply, target));
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        if let Some((key, ..)) = self.path.pop() {
            self.team.slot(key).fetch_sub(1, Relaxed);
        }
    }

    /// Interrupts work that the other threads have made pointless.
    pub fn check(&self, table: &Table) -> Result<(), Interrupt> {
        if self.team.finished.load(Relaxed) {
            return Err(Interrupt::Stop);
        }
        let decided =
            self.path.iter().find(|&&(key, _, target)| table.get(key).decide(target).is_some());
        decided.map_or(Ok(()), |&(_, ply, _)| Err(Interrupt::Decided(ply)))
    }
}
