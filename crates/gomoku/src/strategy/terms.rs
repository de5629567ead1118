//! The terms on which a strategy wins: all that it needs of a board.
//!
//! They follow from the strategy alone, so one that was found on one board serves on many. They
//! rest on two facts of freestyle: a stone never hurts its owner, and the defender can interfere
//! only by taking a point that the attacker needs, or by filling a window first.

use inarow_rules::{Cell, Player, Position};

use super::windows::{Set, Symmetry, Windows};

/// The room of a window in which the defender may have anything short of five.
const ROOMIEST: i8 = 5;

/// A board as terms see it.
#[derive(Clone)]
pub(super) struct Stones {
    pub own: Set,
    pub theirs: Set,
    /// For each window: one more than the defender's stones, or below 0 if the attacker has one.
    loads: Vec<i8>,
}

impl Stones {
    pub fn new(windows: &Windows, position: &Position, attacker: Player) -> Stones {
        let loads = vec![1; windows.points.len()];
        let mut stones = Stones { own: Set::NONE, theirs: Set::NONE, loads };
        for (cell, holder) in position.board().cells().iter().enumerate() {
            holder.inspect(|&holder| stones.toggle(windows, cell, holder == attacker));
        }
        stones
    }

    /// Gives the defender both points of a `pair`, and takes from him the windows through both. Or
    /// undoes that.
    pub fn toggle_pair(&mut self, windows: &Windows, pair: [Cell; 2]) {
        pair.into_iter().for_each(|cell| self.toggle(windows, cell, false));
        let change = if self.theirs.has(pair[0]) { -8 } else { 8 };
        let stopped = windows.through(pair[0]).filter(|&w| windows.points[w].contains(&pair[1]));
        stopped.for_each(|window| self.loads[window] += change);
    }

    /// The windows in which the defender has three stones or more.
    pub fn threes(&self) -> impl Iterator<Item = usize> {
        places(&self.loads, &self.loads, |load, _| load >= ROOMIEST - 1)
    }

    pub fn free(&self, windows: &Windows) -> Set {
        windows.all - self.own - self.theirs
    }

    /// A window in which the defender lacks only one stone.
    pub fn four(&self) -> Option<usize> {
        let loads = &self.loads;
        loads.contains(&ROOMIEST).then(|| loads.iter().position(|&load| load == ROOMIEST))?
    }

    /// Puts or lifts a stone.
    #[inline]
    pub fn toggle(&mut self, windows: &Windows, cell: Cell, is_own: bool) {
        let (set, load) = if is_own { (&mut self.own, -8) } else { (&mut self.theirs, 1) };
        set.toggle(cell);
        let change = if set.has(cell) { load } else { -load };
        windows.through(cell).for_each(|window| self.loads[window] += change);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Replies {
    Case,
    /// Every point with no name is one of them too.
    Rest,
    /// The same, where they are the defender's first stone, and too far away to count.
    Far,
}

/// With the attacker to move.
#[derive(Clone)]
pub(super) struct Terms {
    /// The attacker must have these points.
    pub own: Set,
    /// The defender must have none of these.
    pub clear: Set,
    /// The defender must have these, since nothing answers a move on one.
    pub theirs: Set,
    /// For each window that the attacker has no stone in, the defender must have fewer than this.
    rooms: Vec<i8>,
}

impl Terms {
    /// The terms of an attacker who needs only these stones.
    pub fn new(windows: &Windows, own: Set, theirs: Set) -> Terms {
        Terms { own, clear: Set::NONE, theirs, rooms: vec![ROOMIEST; windows.points.len()] }
    }

    /// Terms that leave the defender one stone at most in each window through these `cells`.
    pub fn without_twos(mut self, windows: &Windows, cells: &[Cell]) -> Terms {
        cells.iter().flat_map(|&cell| windows.through(cell)).for_each(|w| self.rooms[w] = 2);
        self
    }

    pub fn are_met(&self, stones: &Stones) -> bool {
        let pairs = stones.loads.iter().zip(&self.rooms);
        ((self.own - stones.own) | (self.theirs - stones.theirs)).is_empty()
            && !self.clear.meets(stones.theirs)
            && !pairs.fold(false, |is_over, (load, room)| is_over | (load > room))
    }

    /// The relevance zone: where one more stone of the defender would break terms that are met.
    /// There is none if some such point has no name.
    pub fn zone(&self, windows: &Windows, stones: &Stones) -> Option<Set> {
        let mut zone = self.clear;
        for window in places(&stones.loads, &self.rooms, |load, room| load == room) {
            let points = Some(&windows.points[window]).filter(|points| points.len() == 5)?;
            points.iter().for_each(|&cell| zone.insert(cell));
        }
        Some(zone)
    }

    /// Adds what it takes for `next` to be met once the defender has played any of `replies`, unless
    /// one of them rules that out.
    pub fn allow(
        &mut self,
        windows: &Windows,
        replies: &Set,
        kind: Replies,
        next: &Terms,
    ) -> Option<()> {
        if next.clear.meets(*replies) {
            return None;
        }
        let is_alone = replies.len() == 1 && (kind == Replies::Case || !windows.is_unbounded);
        self.own |= next.own;
        self.clear |= next.clear;
        self.theirs |= if is_alone { next.theirs - *replies } else { next.theirs };
        let (usual, change, listed) = match kind {
            Replies::Case => (0, 1, *replies),
            Replies::Rest => (5, -1, windows.all - *replies),
            Replies::Far => (0, 0, Set::NONE),
        };
        let mut hits = vec![usual; self.rooms.len()];
        listed.iter().flat_map(|cell| windows.through(cell)).for_each(|w| hits[w] += change);
        for ((room, &next), &hits) in self.rooms.iter_mut().zip(&next.rooms).zip(&hits) {
            *room = (*room).min(next - i8::min(hits, 1)).max(0);
        }
        Some(())
    }

    /// The same terms before the attacker's move on `cell`.
    pub fn before(mut self, windows: &Windows, cell: Cell) -> Terms {
        self.own -= Set::of(cell);
        self.clear.insert(cell);
        windows.through(cell).for_each(|window| self.rooms[window] = ROOMIEST);
        self
    }

    /// The same terms for an attacker who answers a move on one point of `pair` with the other, unless
    /// they need those points. That stops the windows through both, and gives the defender a stone
    /// in the others.
    pub fn with_pair(mut self, windows: &Windows, pair: [Cell; 2]) -> Option<Terms> {
        let is_spare = |&cell: &Cell| windows.all.has(cell) && !self.needs(cell);
        (pair[0] != pair[1] && pair.iter().all(is_spare)).then_some(())?;
        for (cell, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
            self.clear.insert(cell);
            self.theirs -= Set::of(cell);
            for window in windows.through(cell) {
                let is_stopped = windows.points[window].contains(&other);
                self.rooms[window] =
                    if is_stopped { ROOMIEST } else { (self.rooms[window] - 1).max(0) };
            }
        }
        Some(self)
    }

    pub fn needs(&self, cell: Cell) -> bool {
        self.own.has(cell) || self.clear.has(cell)
    }

    /// The windows in which the defender has too many stones.
    pub fn overloaded(&self, stones: &Stones) -> impl Iterator<Item = usize> {
        places(&stones.loads, &self.rooms, |load, room| load > room)
    }

    pub fn pack(&self) -> Packed {
        let usual = self.rooms.last().copied().unwrap_or(ROOMIEST);
        let mut lists = vec![Vec::new(); Packed::LISTS];
        for (list, set) in lists.iter_mut().zip([&self.clear, &self.own, &self.theirs]) {
            list.extend(set.iter().map(|cell| cell as u16));
        }
        for window in places(&self.rooms, &self.rooms, |room, _| room != usual) {
            lists[3 + self.rooms[window] as usize].push(window as u16);
        }
        let mut words =
            Vec::with_capacity(1 + lists.iter().map(|list| 1 + list.len()).sum::<usize>());
        words.push(usual as u16);
        for list in lists {
            words.push(list.len() as u16);
            words.extend(list);
        }
        Packed(words.into())
    }
}

/// The places at which `test` holds. They are few, so it first looks at many at once.
#[inline]
fn places(a: &[i8], b: &[i8], test: impl Fn(i8, i8) -> bool + Copy) -> impl Iterator<Item = usize> {
    const STRIDE: usize = 32;
    let pairs = a.chunks(STRIDE).zip(b.chunks(STRIDE)).map(|(a, b)| a.iter().zip(b)).enumerate();
    let found =
        pairs.filter(move |(_, pairs)| pairs.clone().fold(false, |any, (&a, &b)| any | test(a, b)));
    found.flat_map(move |(chunk, pairs)| {
        pairs.zip(chunk * STRIDE..).filter(move |&((&a, &b), _)| test(a, b)).map(|(_, place)| place)
    })
}

/// Terms in little memory: the usual room, and then lists, each after its length. These are the
/// three sets, and the windows that have each other room.
pub(super) struct Packed(Box<[u16]>);

impl Packed {
    const LISTS: usize = 3 + 1 + ROOMIEST as usize;

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0) + 16
    }

    /// The points that the defender must not have.
    #[inline]
    pub fn clear(&self) -> impl Iterator<Item = Cell> {
        self.0[2..][..self.0[1].into()].iter().map(|&cell| cell.into())
    }

    /// The terms, once the board is turned by `symmetry`.
    pub fn unpack(&self, windows: &Windows, symmetry: Symmetry) -> Terms {
        let mut words = &self.0[1..];
        let mut list = || {
            let list;
            (list, words) = words[1..].split_at(words[0].into());
            list.iter().map(|&word| usize::from(word))
        };
        let [clear, own, theirs] =
            [(); 3].map(|()| list().map(|cell| windows.image(symmetry, cell)).collect());
        let (mut rooms, images) =
            (vec![self.0[0] as i8; windows.points.len()], windows.window_images(symmetry));
        for room in 0..=ROOMIEST {
            list().for_each(|window| rooms[usize::from(images[window])] = room);
        }
        Terms { own, clear, theirs, rooms }
    }
}
