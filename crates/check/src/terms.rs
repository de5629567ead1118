//! Checks plays under freestyle, with no board: each gets the terms on which it wins, from the terms
//! of those that it cites. The position must then meet the terms of the last.
//!
//! On the unbounded board, a line is known by its part in the window, which may be short or empty.
//! Every cell outside is a reply of `rest`. `docs/proofs/five-in-a-row.md` argues each rule.

use std::collections::HashMap;

use inarow_rules::{Cell, Game, Player, Position};

use crate::{
    format::{Cited, Play},
    limits::{Checked, MOST_KEPT, require},
};

pub const MOST_CELLS: usize = 2048;
/// The pairs that keep a far two harmless lie within this distance of either stone.
const PAIRS_REACH: usize = 6;

type Set = super::set::Set<{ MOST_CELLS / 64 }>;

/// A play wins on every board on which all of these hold.
struct Terms {
    /// The prover has these cells.
    own: Set,
    /// The opponent has these.
    theirs: Set,
    /// The opponent has none of these.
    clear: Set,
    /// In each line with no stone of the prover, the opponent has fewer than this.
    rooms: Vec<u8>,
    /// No cell further than this from the middle is named by it, or by the answers to its cases.
    reach: usize,
}

/// The terms of a play that is still to be cited, in little memory.
struct Kept {
    /// `own`, `theirs` and `clear`.
    sets: [Box<[u16]>; 3],
    /// The room of the last line, and each line that has another.
    usual: u8,
    rooms: Box<[(u16, u8)]>,
    reach: usize,
    uses: u32,
}

impl Kept {
    fn bytes(&self) -> usize {
        let sets = self.sets.iter().map(|set| size_of_val(&**set));
        4 * size_of::<Kept>() + size_of_val(&*self.rooms) + sets.sum::<usize>()
    }
}

pub struct Plays {
    game: Game,
    all: Set,
    lines: Vec<Vec<Cell>>,
    /// For each cell, the lines through it.
    through: Vec<Vec<usize>>,
    /// For each symmetry, the place of each line's image.
    images: Vec<Vec<usize>>,
    /// By number.
    kept: HashMap<usize, Kept>,
    pub bytes: usize,
    count: usize,
    /// The terms of the last play, whether it has a move, and whether it is `far`.
    last: Option<(Terms, bool, bool)>,
}

impl Plays {
    pub fn new(game: &Game) -> Plays {
        let (lines, mut through) = (game.traces(), vec![Vec::new(); game.cells()]);
        for (place, line) in lines.iter().enumerate() {
            line.iter().for_each(|&cell| through[cell].push(place));
        }
        let places: HashMap<_, usize> = lines.iter().zip(0..).collect();
        let image = |turn, line: &[Cell]| {
            let mut image: Vec<Cell> = line.iter().map(|&cell| game.turned(turn, cell)).collect();
            image.sort_unstable();
            places[&image]
        };
        let images = (0..game.turns()).map(|turn| lines.iter().map(|l| image(turn, l)).collect());
        let (images, all, kept) = (images.collect(), Set::of(0..game.cells()), HashMap::new());
        Plays {
            game: game.clone(),
            all,
            lines,
            through,
            images,
            kept,
            bytes: 0,
            count: 0,
            last: None,
        }
    }

    pub fn add(&mut self, play: &Play) -> Checked {
        let (played, own) = (self.set(play.cell.as_slice())?, self.set(&play.own)?);
        let (theirs, k) = (self.set(&play.theirs)?, self.game.k() as u8);
        let rooms = vec![k; self.lines.len()];
        let mut terms = Terms { own, theirs, clear: Set::EMPTY, rooms, reach: 0 };
        let (all, mut named) = (self.all, played | own | theirs);
        for (cells, cited) in &play.cases {
            let (replies, next) = (self.set(cells)?, self.cite(*cited)?);
            let is_new = replies != Set::EMPTY && replies & named == Set::EMPTY;
            require(is_new, "a case repeats a cell, or has none")?;
            terms.reach = terms.reach.max(next.reach);
            terms.allow(next, (replies, replies.len() == 1), &self.counts(replies))?;
            named = named | replies;
        }
        if let Some(cited) = play.rest {
            let next = self.cite(cited)?;
            named = named | next.own | next.theirs;
            // A line has k cells, in the window or not, and each that is not named is a reply.
            let mut counts = self.counts(named);
            counts.iter_mut().for_each(|count| *count = k - *count);
            if play.far {
                let near = named.cells().filter(|&c| self.distance(c) <= next.reach + PAIRS_REACH);
                let side = 2 * (next.reach + PAIRS_REACH) + 1;
                require(k == 5 && near.count() == side * side, "a reply of `rest` is not far")?;
                require(play.pairs.is_empty(), "a play that is `far` has no pairs")?;
                counts.fill(0);
            }
            let is_alone = (all - named).len() == 1 && !self.game.is_unbounded();
            terms.allow(next, (all - named, is_alone), &counts)?;
        } else {
            let five: Vec<Cell> = (own | played).cells().collect();
            let is_line = |cell: Cell| self.through[cell].iter().any(|&l| self.lines[l] == five);
            let is_five = five.len() == self.game.k() && play.cell.is_some_and(is_line);
            require(is_five, "a play with no `rest` must make five with `own`")?;
        }
        // Before the move, its cell need only be open to the prover, and it then stops its lines.
        (terms.own, terms.clear) = (terms.own - played, terms.clear | played);
        play.cell.iter().flat_map(|&cell| &self.through[cell]).for_each(|&l| terms.rooms[l] = k);
        terms.reach = named.cells().map(|cell| self.distance(cell)).fold(terms.reach, usize::max);
        for pair in &play.pairs {
            self.add_pair(&mut terms, pair)?;
        }
        if let (Some(uses @ 1..), Some(_), false) = (play.uses, play.cell, play.far) {
            self.keep(&terms, uses);
        }
        (self.count, self.last) = (self.count + 1, Some((terms, play.cell.is_some(), play.far)));
        require(self.bytes <= MOST_KEPT, "the plays that are still to be cited are past 1.5 GiB")
    }

    /// The prover gets one cell of a `pair`, which stops the lines through both. For all others, the
    /// opponent is taken to have both.
    fn add_pair(&self, terms: &mut Terms, pair: &[Cell; 2]) -> Checked {
        let (cells, used) = (self.set(pair)?, terms.own | terms.clear);
        require(cells.len() == 2 && cells & used == Set::EMPTY, "a pair's cells are not spare")?;
        (terms.clear, terms.theirs) = (terms.clear | cells, terms.theirs - cells);
        terms.reach = pair.iter().map(|&cell| self.distance(cell)).fold(terms.reach, usize::max);
        for &line in pair.iter().flat_map(|&cell| &self.through[cell]) {
            let is_stopped = pair.iter().all(|cell| self.lines[line].contains(cell));
            let room = &mut terms.rooms[line];
            *room = if is_stopped { self.game.k() as u8 } else { room.saturating_sub(1) };
        }
        Ok(())
    }

    /// In moves of a chess king, from the middle of a square window of odd side.
    fn distance(&self, cell: Cell) -> usize {
        let side = self.game.width();
        (cell % side).abs_diff(side / 2).max((cell / side).abs_diff(side / 2))
    }

    /// How many of `cells` each line has.
    fn counts(&self, cells: Set) -> Vec<u8> {
        let mut counts = vec![0; self.lines.len()];
        cells.cells().flat_map(|cell| &self.through[cell]).for_each(|&line| counts[line] += 1);
        counts
    }

    fn keep(&mut self, Terms { own, theirs, clear, rooms, reach }: &Terms, uses: u32) {
        let sets = [own, theirs, clear].map(|set| set.cells().map(|cell| cell as u16).collect());
        let usual = rooms.last().copied().unwrap_or(0);
        let rooms = (0..).zip(rooms.iter().copied()).filter(|&(_, room)| room != usual).collect();
        let kept = Kept { sets, usual, rooms, reach: *reach, uses };
        self.bytes += kept.bytes();
        self.kept.insert(self.count, kept);
    }

    /// Uses an earlier play once, and gives its terms as the symmetry turns them.
    fn cite(&mut self, (number, turn): Cited) -> Checked<Terms> {
        let images = self.images.get(usize::from(turn)).ok_or("the board has no such symmetry")?;
        let kept = self.kept.get_mut(&number).ok_or("it cites no play with a move that is left")?;
        let turned = |&cell: &u16| self.game.turned(turn, cell.into());
        let [own, theirs, clear] = kept.sets.each_ref().map(|set| Set::of(set.iter().map(turned)));
        // Every line that is not listed has the usual room, and so has its image.
        let mut rooms = vec![kept.usual; images.len()];
        kept.rooms.iter().for_each(|&(line, room)| rooms[images[usize::from(line)]] = room);
        let reach = kept.reach;
        kept.uses -= 1;
        if kept.uses == 0 {
            self.bytes -= kept.bytes();
            self.kept.remove(&number);
        }
        Ok(Terms { own, theirs, clear, rooms, reach })
    }

    fn set(&self, cells: &[Cell]) -> Checked<Set> {
        match cells.iter().find(|&&cell| cell >= self.game.cells()) {
            Some(cell) => Err(format!("cell {cell} is off the board")),
            None => Ok(Set::of(cells.iter().copied())),
        }
    }

    pub fn conclude(&self, position: &Position, prover: Player) -> Checked {
        let (terms, has_move, is_far) = self.last.as_ref().ok_or("the strategy has no play")?;
        let is_in_turn = *has_move == (position.to_move() == prover);
        require(is_in_turn, "the last play is for the wrong player's turn")?;
        let cells = position.board().cells();
        let [own, theirs] = [prover, prover.other()]
            .map(|player| Set::of((0..cells.len()).filter(|&cell| cells[cell] == Some(player))));
        require(!is_far || theirs == Set::EMPTY, "`far` is for the opponent's first stone")?;
        let mut lines = self.counts(own).into_iter().zip(self.counts(theirs)).zip(&terms.rooms);
        let are_met = terms.own.is_within(own)
            && terms.theirs.is_within(theirs)
            && terms.clear & theirs == Set::EMPTY
            && lines.all(|((own, theirs), &room)| own > 0 || theirs < room);
        require(are_met, "the position does not meet the terms of the last play")
    }
}

impl Terms {
    /// Adds what it takes for `next` to hold after any one of `replies`, of which each line has so
    /// many. A reply that `is_alone` is sure to be made.
    fn allow(&mut self, next: Terms, (replies, is_alone): (Set, bool), counts: &[u8]) -> Checked {
        if let Some(cell) = (replies & next.clear).cells().next() {
            return Err(format!("the answer to a move on cell {cell} needs that cell"));
        }
        self.own = self.own | next.own;
        self.theirs = self.theirs | if is_alone { next.theirs - replies } else { next.theirs };
        self.clear = self.clear | next.clear;
        for ((room, next), &count) in self.rooms.iter_mut().zip(next.rooms).zip(counts) {
            *room = next.saturating_sub(count.min(1)).min(*room);
        }
        Ok(())
    }
}

#[cfg(test)]
#[path = "terms_tests.rs"]
mod tests;
