//! Every strategy found so far, filed under the attacker's stones.
//!
//! Boards that differ only in the defender's stones share a shelf, and so do their images. A shelf
//! only offers strategies: their terms decide.

use std::{
    borrow::Borrow,
    collections::{HashMap, HashSet},
    hash::{Hash, Hasher},
    sync::{Arc, Mutex},
};

use inarow_machine::memory::lock;
use inarow_rules::Game;

use super::{
    step::{Link, Plan, PlanNode},
    terms::Stones,
    windows::{Label, Set, Windows},
};

pub struct Library {
    pub game: Game,
    pub windows: Windows,
    pub(super) stock: Mutex<Stock>,
    memory: usize,
}

#[derive(Default)]
pub(super) struct Stock {
    /// By rising number.
    pub steps: Vec<Arc<PlanNode>>,
    by_plan: HashSet<ByPlan>,
    /// By the least hash of an image of the attacker's stones, the strategies for that image.
    pub shelves: HashMap<u64, Vec<Link>>,
    bytes: usize,
    numbered: u32,
    /// The size up to which steps were last taken off the shelves.
    swept: f32,
    is_full: bool,
}

struct ByPlan(Arc<PlanNode>);

impl Borrow<Plan> for ByPlan {
    fn borrow(&self) -> &Plan {
        &self.0.plan
    }
}

impl PartialEq for ByPlan {
    fn eq(&self, other: &ByPlan) -> bool {
        self.0.plan == other.0.plan
    }
}

impl Eq for ByPlan {}

impl Hash for ByPlan {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.plan.hash(state);
    }
}

/// The bytes of a step beside its terms and cases, and of a place on a shelf, with their tables.
const STEP_BYTES: usize = 240;
const SHELVED_BYTES: usize = 128;
/// Steps up to the first size are the first to leave the shelves, and those past the second never do.
const SMALL: [f32; 2] = [8.0, 128.0];

impl Library {
    pub fn new(game: &Game, memory: usize) -> Library {
        let (game, windows) = (game.clone(), Windows::new(game));
        Library { game, windows, stock: Mutex::default(), memory }
    }

    pub fn steps(&self) -> usize {
        lock(&self.stock).steps.len()
    }

    /// More than the number of any step.
    pub fn numbers(&self) -> usize {
        lock(&self.stock).numbered as usize
    }

    pub fn bytes(&self) -> usize {
        lock(&self.stock).bytes
    }

    pub fn is_full(&self) -> bool {
        lock(&self.stock).is_full
    }

    /// The step with this plan, unless that is no strategy.
    pub fn add(&self, plan: Plan) -> Option<Link> {
        if let Some(ByPlan(step)) = lock(&self.stock).by_plan.get(&plan) {
            return Some(Link { step: Arc::clone(step), symmetry: 0 });
        }
        let (terms, reach) = plan.terms(&self.windows)?;
        let size = 1.0 + plan.links().map(|link| link.step.size).sum::<f32>();
        let after = plan.links().map(|link| link.step.plies.saturating_add(1)).fold(0, u16::max);
        let plies =
            after.saturating_add(u16::from(plan.cell.is_some()) + 2 * plan.pairs.len() as u16);
        // No game is that long, and freeing such a chain would overflow the stack.
        if usize::from(plies) > 4 * self.windows.cells() {
            return None;
        }
        let after_pass =
            plan.answers.as_ref().map_or(0, |answers| answers.rest.step.order.saturating_add(1));
        let order = plan.links().map(|link| link.step.order).fold(after_pass, u8::max);
        let terms = Mutex::new(Some(terms.pack()));
        let stock = &mut *lock(&self.stock);
        let number = stock.numbered;
        let step = Arc::new(PlanNode { number, plan, size, plies, order, reach, terms });
        (stock.numbered, stock.bytes) = (number + 1, stock.bytes + bytes_of(&step));
        stock.steps.push(Arc::clone(&step));
        stock.by_plan.insert(ByPlan(Arc::clone(&step)));
        stock.make_room(self.memory);
        Some(Link { step, symmetry: 0 })
    }

    /// The shelf for the attacker's stones.
    pub(super) fn shelf(&self, stones: &Stones) -> Label {
        self.windows.label(&stones.own, &Set::NONE)
    }

    pub(super) fn file(&self, shelf: Label, link: &Link) {
        // A shelf is read often, so its steps keep their terms.
        let is_bare = lock(&link.step.terms).is_none();
        let terms =
            is_bare.then(|| link.step.plan.terms(&self.windows)).flatten().map(|t| t.0.pack());
        let stock = &mut *lock(&self.stock);
        stock.file(shelf.key, link.turned(&self.windows, shelf.symmetry()));
        if let Some(terms) = terms {
            stock.bytes += terms.bytes();
            *lock(&link.step.terms) = Some(terms);
        }
        stock.make_room(self.memory);
    }

    /// The strategies of a shelf, as they lie on the board, that need no point of the defender's. The
    /// smallest come first.
    pub(super) fn offers(&self, shelf: Label, stones: &Stones) -> Vec<Link> {
        let (windows, stock, mut offers) = (&self.windows, lock(&self.stock), Vec::new());
        let Some(links) = stock.shelves.get(&shelf.key) else { return offers };
        for back in shelf.symmetries().map(|symmetry| windows.inverse(symmetry)) {
            let turned = links.iter().map(|link| link.turned(windows, back));
            offers.extend(turned.filter(|link| link.is_clear(windows, stones)));
        }
        drop(stock);
        offers.sort_by(|a, b| a.step.size.total_cmp(&b.step.size));
        offers
    }
}

fn bytes_of(step: &PlanNode) -> usize {
    let cases = step.plan.answers.as_ref().map_or(0, |answers| size_of_val(&answers.cases[..]));
    STEP_BYTES + cases + lock(&step.terms).as_ref().map_or(0, |terms| terms.bytes())
}

impl Stock {
    /// Once it is past its `memory`, takes small steps off the shelves, as they are soon found again.
    /// It drops their terms, and the steps that nothing cites. If that frees too little, it is full.
    fn make_room(&mut self, memory: usize) {
        if self.bytes <= memory {
            return;
        }
        self.swept = self.swept.max(SMALL[0]);
        while !self.is_full {
            let small = self.swept;
            self.shelves.retain(|_, shelf| {
                shelf.retain(|link| link.step.size > small);
                !shelf.is_empty()
            });
            self.shelves.shrink_to_fit();
            // A step cites only earlier ones, which its going may leave unused in their turn.
            let mut kept = Vec::new();
            while let Some(step) = self.steps.pop() {
                if Arc::strong_count(&step) == 2 {
                    self.by_plan.remove(&step.plan);
                } else {
                    lock(&step.terms).take_if(|_| step.size <= small);
                    kept.push(step);
                }
            }
            kept.reverse();
            self.steps = kept;
            let shelved = self.shelves.values().map(Vec::len).sum::<usize>() * SHELVED_BYTES;
            self.bytes = shelved + self.steps.iter().map(|step| bytes_of(step)).sum::<usize>();
            if self.bytes <= memory / 8 * 7 {
                return;
            }
            (self.is_full, self.swept) = (small >= SMALL[1], 2.0 * small);
        }
    }

    pub fn file(&mut self, key: u64, link: Link) {
        let shelf = self.shelves.entry(key).or_insert_with(|| Vec::with_capacity(1));
        if !shelf.contains(&link) {
            shelf.push(link);
            self.bytes += SHELVED_BYTES;
        }
    }
}
