//! A strategy without its terms, in few bytes, to be followed from its first position.
//!
//! Short wins and wins by fours are left out, since a search finds them at once. All else is numbers
//! of seven bits to a byte, the lowest first, with the high bit set in all bytes but the last. A step is:
//!
//! - its move plus 1, or 0 if the defender moves first, and its plies;
//! - the link for all other replies, and the count of its groups;
//! - for each group, the count and list of its replies, and its link.
//!
//! A link is 0 for a win that is left out, or else 8 times the bytes back to a step's start from that
//! of the step which cites it, plus the symmetry. The last four bytes give the first move's step.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap, HashSet},
    sync::OnceLock,
};

use inarow_engine::Verdict;
use inarow_rules::{Cell, Game, Length, Outcome, Player, Position};

use super::{
    step::{Link, PlanNode},
    windows::{Symmetry, Windows},
};
use crate::{
    board::{Board, Points},
    moves,
    network::{Evaluator, Network},
    vcf::{VCF_NODES, Vcf},
};

/// A win within so many plies is left out.
const SHORT: u16 = 9;
/// The most states that a look-up goes through. A game that follows the book takes far fewer.
const MOST_STATES: usize = 1 << 14;

/// Where a step starts, and how the board is turned. None for a win that is left out.
type Place = Option<(usize, Symmetry)>;

#[derive(PartialEq, Eq, Hash)]
struct Entry {
    cell: Option<Cell>,
    plies: usize,
    rest: Place,
    groups: Vec<(Vec<Cell>, Place)>,
}

/// What a book says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Booked {
    Proved(Verdict),
    /// The moves lead into a win that is left out, so a search is likely to find one quickly.
    WinIsNear,
}

impl Booked {
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Booked::Proved(verdict) => Some(verdict),
            Booked::WinIsNear => None,
        }
    }
}

pub struct StrategyBook {
    windows: Windows,
    pub bytes: Cow<'static, [u8]>,
}

impl StrategyBook {
    /// The first player's win on 15x15, for a position of that game with the middle point taken or
    /// with no stone at all.
    pub fn built_in(position: &Position) -> Option<&'static StrategyBook> {
        let game = position.game();
        let is_for_it = game.is_five_in_a_row()
            && game.is_monotone()
            && (game.width(), game.height()) == (15, 15)
            && (position.ply() == 0 || position.board().cells()[game.cells() / 2].is_some());
        is_for_it.then(StrategyBook::of_15x15)
    }

    pub(super) fn of_15x15() -> &'static StrategyBook {
        static BOOK: OnceLock<StrategyBook> = OnceLock::new();
        BOOK.get_or_init(|| StrategyBook {
            windows: Windows::new(&Game::gomoku(15, 15, 5).expect("a game")),
            bytes: Cow::Borrowed(inarow_machine::asset!("gomoku-15x15.book")),
        })
    }

    /// The book of a strategy, whose link must turn nothing.
    pub fn new(game: &Game, root: &Link) -> StrategyBook {
        StrategyBook::leaving_out(SHORT, game, root)
    }

    /// The same with no win of at most so many `short` plies.
    pub(super) fn leaving_out(short: u16, game: &Game, root: &Link) -> StrategyBook {
        let (mut bytes, mut written) = (Vec::new(), HashMap::new());
        let mut starts: HashMap<u32, usize> = HashMap::new();
        let mut last = 0;
        for PlanNode { number, plan, plies, .. } in root.steps() {
            let place = |link: &Link| starts.get(&link.step.number).map(|&at| (at, link.symmetry));
            let is_four = plan.cell.is_some()
                && plan.answers.as_ref().is_none_or(|answers| answers.rest.step.plies == 1);
            let is_evident =
                *plies <= short || is_four && plan.links().all(|link| place(link).is_none());
            if is_evident && *number != root.step.number {
                continue;
            }
            let rest = plan.answers.as_ref().and_then(|answers| place(&answers.rest));
            let mut groups: BTreeMap<Place, Vec<Cell>> = BTreeMap::new();
            for (reply, link) in plan.answers.iter().flat_map(|answers| &answers.cases) {
                groups.entry(place(link)).or_default().push((*reply).into());
            }
            groups.remove(&rest);
            groups.values_mut().for_each(|replies| replies.sort_unstable());
            let groups = groups.into_iter().map(|(place, replies)| (replies, place)).collect();
            let entry =
                Entry { cell: plan.cell.map(Cell::from), plies: (*plies).into(), rest, groups };
            last = *written.entry(entry).or_insert_with_key(|entry| entry.write(&mut bytes));
            starts.insert(*number, last);
        }
        bytes.extend((last as u32).to_le_bytes());
        StrategyBook { windows: Windows::new(game), bytes: bytes.into() }
    }

    /// The quickest win in a position that the book leads to, by moves in any order, from the stones
    /// that were `given` to the winner and the loser. The winner may have more, and the loser may
    /// have passed. A win by fours is left to the search.
    pub fn find(&self, board: &mut Board, winner: Player, given: [Points; 2]) -> Option<Booked> {
        let [own, theirs] = [winner, winner.other()].map(|player| board.stones()[player as usize]);
        if !((given[0] - own) | (given[1] - theirs)).is_empty() {
            return None;
        }
        if board.mover() == winner && Vcf::find(board, u16::MAX, VCF_NODES).is_some() {
            return None;
        }
        let start = u32::from_le_bytes(*self.bytes.last_chunk()?) as usize;
        let keeps_given = |&symmetry: &Symmetry| {
            given.iter().all(|set| self.windows.images(symmetry, set) == *set)
        };
        let roots = self.windows.symmetries().filter(keeps_given);
        let mut open: Vec<_> = roots.map(|symmetry| (start, symmetry, theirs - given[1])).collect();
        let (mut seen, mut best, mut has_left) = (HashSet::new(), None, false);
        // Each state has the stones of the loser that are not yet answered.
        while let Some(state @ (at, symmetry, left)) =
            open.pop().filter(|_| seen.len() < MOST_STATES)
        {
            if !seen.insert(state) {
                continue;
            }
            let Entry { cell, plies, rest, groups } = Entry::read(&self.bytes, at);
            let to_play =
                cell.map(|cell| self.windows.image(symmetry, cell)).filter(|&cell| !own.has(cell));
            if left.is_empty() && to_play.is_some() == (board.mover() == winner) {
                let plies = plies - usize::from(cell.is_some() && to_play.is_none());
                best = best.into_iter().chain([(plies, to_play)]).min();
            }
            if to_play.is_some() {
                continue;
            }
            let answer = |reply: Cell| {
                let reply = self.windows.image(self.windows.inverse(symmetry), reply);
                groups
                    .iter()
                    .find(|(replies, _)| replies.contains(&reply))
                    .map_or(rest, |group| group.1)
            };
            let replies = left.iter().map(|reply| (answer(reply), left - Points::of(reply)));
            for (place, left) in [(rest, left)].into_iter().chain(replies) {
                has_left |= place.is_none();
                open.extend(place.map(|(at, turn)| (at, self.windows.then(turn, symmetry), left)));
            }
        }
        let Some((plies, best)) = best else {
            return (has_left && board.mover() == winner).then_some(Booked::WinIsNear);
        };
        Some(Booked::Proved(match best {
            Some(_) => Verdict { outcome: Outcome::Win(Length::AtMost(plies)), best },
            None => {
                let best =
                    moves::natural(board, &mut Evaluator::new(Network::trained(board.rule())));
                Verdict { outcome: Outcome::Loss(Length::AtMost(plies)), best }
            }
        }))
    }
}

impl Entry {
    /// Appends it, and gives its start.
    fn write(&self, bytes: &mut Vec<u8>) -> usize {
        let start = bytes.len();
        let link =
            |place: Place| place.map_or(0, |(at, turn)| 8 * (start - at) + usize::from(turn));
        let mut numbers = vec![
            self.cell.map_or(0, |cell| cell + 1),
            self.plies,
            link(self.rest),
            self.groups.len(),
        ];
        for (replies, place) in &self.groups {
            numbers.extend([&[replies.len()], &replies[..], &[link(*place)]].concat());
        }
        for mut number in numbers {
            while number >= 128 {
                bytes.push(number as u8 | 128);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
        start
    }

    fn read(bytes: &[u8], start: usize) -> Entry {
        let mut numbers = bytes[start..].split_inclusive(|&byte| byte < 128).map(|digits| {
            digits.iter().rfold(0, |number, digit| number << 7 | usize::from(digit & 127))
        });
        let mut next = || numbers.next().expect("a book is whole");
        let place = |link: usize| (link != 0).then(|| (start - link / 8, link as Symmetry % 8));
        let (cell, plies, rest) = (next().checked_sub(1), next(), place(next()));
        let groups = (0..next()).map(|_| ((0..next()).map(|_| next()).collect(), place(next())));
        Entry { cell, plies, rest, groups: groups.collect() }
    }
}
