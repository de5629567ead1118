//! A strategy: a move, and a further strategy for each reply.

use std::{
    hash::{Hash, Hasher},
    mem::replace,
    sync::{Arc, Mutex},
};

use inarow_machine::memory::lock;
use inarow_rules::Cell;

use super::{
    terms::{Packed, Replies, Stones, Terms},
    windows::{Set, Symmetry, Windows},
};

/// The most passes that a strategy can answer on the unbounded board: five would be a five.
pub const MOST_PASSES: u8 = 4;
/// A first stone does not count if it is further than this past a strategy's reach. Pairs within
/// that distance keep it harmless: see `docs/proofs/five-in-a-row.md`.
pub const PAIRS_REACH: u8 = 6;

pub struct PlanNode {
    /// Its place in the library. It cites only steps before it.
    pub number: u32,
    pub plan: Plan,
    /// How many steps it would take if none were shared.
    pub size: f32,
    /// It wins within this many plies.
    pub plies: u16,
    /// The most passes that it answers on any line: 1 for a win by fours, 2 for one by threats.
    pub order: u8,
    /// On the unbounded board: how far from the middle it names points, until the first pass.
    pub reach: u8,
    /// A full library drops those of its small steps, as they follow from the plan.
    pub(super) terms: Mutex<Option<Packed>>,
}

impl PlanNode {
    pub(super) fn with_terms<T>(&self, windows: &Windows, read: impl FnOnce(&Packed) -> T) -> T {
        if let Some(packed) = &*lock(&self.terms) {
            return read(packed);
        }
        read(&self.plan.terms(windows).expect("a step is a strategy").0.pack())
    }
}

/// A step, on the board as a symmetry turns it.
#[derive(Clone)]
pub struct Link {
    pub step: Arc<PlanNode>,
    pub symmetry: Symmetry,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Plan {
    /// None where the defender moves first. No step can cite such a one.
    pub cell: Option<u16>,
    /// The attacker's stones that it takes for granted: the rest of a five, or points that would
    /// otherwise be replies with no answer.
    pub own: Box<[u16]>,
    /// The same for the defender's stones.
    pub theirs: Box<[u16]>,
    /// On the unbounded board: from here on, a move on one point of these is answered by the other.
    pub pairs: Box<[[u16; 2]]>,
    /// None if the move makes five.
    pub answers: Option<Answers>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Answers {
    /// Replies with the same answer are neighbours.
    pub cases: Vec<(u16, Link)>,
    /// The answer to every other reply, and to a pass.
    pub rest: Link,
}

impl Link {
    /// The same for links that are equal.
    pub fn key(&self) -> (u32, Symmetry) {
        (self.step.number, self.symmetry)
    }

    pub fn cell(&self, windows: &Windows) -> Option<Cell> {
        self.step.plan.cell.map(|cell| windows.image(self.symmetry, cell.into()))
    }

    pub fn turned(&self, windows: &Windows, symmetry: Symmetry) -> Link {
        Link { step: Arc::clone(&self.step), symmetry: windows.then(self.symmetry, symmetry) }
    }

    pub fn answers(&self, windows: &Windows) -> Option<Answers> {
        let Answers { cases, rest } = self.step.plan.answers.as_ref()?;
        let case = |(cell, link): &(u16, Link)| {
            let cell = windows.image(self.symmetry, Cell::from(*cell));
            (cell as u16, link.turned(windows, self.symmetry))
        };
        let cases = cases.iter().map(case).collect();
        Some(Answers { cases, rest: rest.turned(windows, self.symmetry) })
    }

    /// The step's plan, as it lies on the board.
    pub fn plan(&self, windows: &Windows) -> Plan {
        let image = |&cell: &u16| windows.image(self.symmetry, cell.into()) as u16;
        let Plan { cell, own, theirs, pairs, .. } = &self.step.plan;
        let [own, theirs] = [own, theirs].map(|cells| cells.iter().map(image).collect());
        let pairs = pairs.iter().map(|pair| pair.each_ref().map(image)).collect();
        Plan { cell: cell.as_ref().map(image), own, theirs, pairs, answers: self.answers(windows) }
    }

    /// Every step that it rests on, and then its own, each after those that it cites.
    pub fn steps(&self) -> Vec<&PlanNode> {
        let (mut steps, mut seen) = (vec![&*self.step], vec![false; self.step.number as usize]);
        let mut next = 0;
        while let Some(&step) = steps.get(next) {
            let cited = step.plan.links().map(|link| &*link.step);
            steps.extend(cited.filter(|step| !replace(&mut seen[step.number as usize], true)));
            next += 1;
        }
        steps.sort_unstable_by_key(|step| step.number);
        steps
    }

    pub(super) fn terms(&self, windows: &Windows) -> Terms {
        self.step.with_terms(windows, |terms| terms.unpack(windows, self.symmetry))
    }

    /// Whether the defender has none of the points that it needs.
    #[inline]
    pub(super) fn is_clear(&self, windows: &Windows, stones: &Stones) -> bool {
        let is_taken = |cell| stones.theirs.has(windows.image(self.symmetry, cell));
        !self.step.with_terms(windows, |terms| terms.clear().any(is_taken))
    }

    /// Whether it wins on this board.
    pub(super) fn wins(&self, windows: &Windows, stones: &Stones) -> bool {
        self.terms(windows).are_met(stones)
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Link) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Link {}

impl Hash for Link {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Answers {
    pub fn case(&self, reply: Cell) -> Option<&Link> {
        self.cases.iter().find(|(cell, _)| Cell::from(*cell) == reply).map(|(_, link)| link)
    }

    /// Each answer but the last, with its replies.
    pub fn groups(&self) -> impl Iterator<Item = (Set, &Link)> {
        self.cases
            .chunk_by(|a, b| a.1 == b.1)
            .map(|group| (group.iter().map(|&(cell, _)| Cell::from(cell)).collect(), &group[0].1))
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.cases.chunk_by(|a, b| a.1 == b.1).map(|group| &group[0].1).chain([&self.rest])
    }
}

impl Plan {
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.answers.iter().flat_map(Answers::links)
    }

    /// Whether the answer to a pass has room for no stone at all, so that the first must be far.
    pub fn is_far(&self, windows: &Windows) -> bool {
        let order = self.answers.as_ref().map(|answers| answers.rest.step.order);
        windows.is_unbounded && order == Some(MOST_PASSES)
    }

    /// Its terms and its reach, unless it is no strategy. A plan from a file may be anything.
    pub(super) fn terms(&self, windows: &Windows) -> Option<(Terms, u8)> {
        let (mut terms, mut named) = self.plain_terms(windows)?;
        for pair in self.pairs.iter().map(|pair| pair.map(Cell::from)) {
            terms = terms.with_pair(windows, pair).filter(|_| windows.is_unbounded)?;
            named |= Set::from_iter(pair);
        }
        if !windows.is_unbounded {
            return Some((terms, 0));
        }
        let cases = self.answers.iter().flat_map(|answers| &answers.cases);
        let reaches = named.iter().map(|cell| windows.distance(cell));
        Some((terms, reaches.chain(cases.map(|(_, link)| link.step.reach)).max()?))
    }

    /// Its terms without the pairs, and the points that are no replies of the rest.
    fn plain_terms(&self, windows: &Windows) -> Option<(Terms, Set)> {
        let set = |cells: &[u16]| {
            let point = |&cell: &u16| Some(Cell::from(cell)).filter(|&cell| cell < windows.cells());
            cells.iter().map(point).collect::<Option<Set>>()
        };
        let (played, own, theirs) =
            (set(self.cell.as_slice())?, set(&self.own)?, set(&self.theirs)?);
        let mut terms = Terms::new(windows, own, theirs);
        let Some(answers) = &self.answers else {
            let cell = played.first()?;
            let fives = windows.through(cell).map(|window| windows.set(window));
            let mut fives = fives.filter(|five| five.len() == 5);
            return fives
                .any(|five| five == own | played)
                .then(|| (terms.before(windows, cell), own | theirs | played));
        };
        let next = |link: &Link| {
            let is_citable = link.symmetry < windows.symmetries().end
                && link.step.plan.cell.is_some()
                && !link.step.plan.is_far(windows);
            is_citable.then(|| link.terms(windows))
        };
        let mut others = windows.all - played - own - theirs;
        if answers.cases.iter().any(|&(cell, _)| Cell::from(cell) >= windows.cells()) {
            return None;
        }
        for (replies, link) in answers.groups() {
            terms.allow(windows, &replies, Replies::Case, &next(link)?)?;
            others -= replies;
        }
        let rest = next(&answers.rest)?;
        others -= rest.own | rest.theirs;
        let kind = if self.is_far(windows) { Replies::Far } else { Replies::Rest };
        terms.allow(windows, &others, kind, &rest)?;
        let terms = played.iter().fold(terms, |terms, cell| terms.before(windows, cell));
        Some((terms, windows.all - others))
    }
}
