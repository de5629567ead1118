//! Many games, packed so that a position is looked up in all of them at once.
//!
//! A game reaches a position of n stones if, under some symmetry, each of its first n stones is on
//! that board. So only its stones are kept, in two bytes each. A look-up keeps the set of symmetries
//! that still fit as a byte, and leaves most games at their first or second stone. No hash is
//! involved, so no two positions are ever confused.

use std::{cmp::Reverse, collections::HashMap};

use inarow_rules::{Cell, Game, Player, Position};
use serde::Serialize;

use crate::{GameRecord, GameResult, Hint, NotationError, Setup, excerpt};

/// The most cells of a board, and the most sizes and rules in one collection.
const MAX_CELLS: usize = 1 << 14;
const MAX_SHELVES: usize = 1024;
/// What a name takes beside its letters, the slack of the map included.
const NAME_BYTES: usize = 160;

/// The main lines of many games.
///
/// ```
/// use inarow_notation::{Collection, Records, Selection, Setup};
/// use inarow_rules::Kind;
///
/// let (setup, mut games) = (Setup::new(Kind::Connect4), Collection::default());
/// for game in Records::of_text(&setup, None, "1234 1-0\n32145 0-1\n76544\n44")? {
///     games.add(&game?)?;
/// }
/// let found = games.explore(&setup.position("123")?, &Selection::default());
/// assert_eq!((found.tally.games, found.moves.len()), (3, 1));
/// assert_eq!((found.tally.x_won, found.tally.o_won), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collection {
    shelves: Vec<Shelf>,
    /// Each name as it was first spelled, and its number of games.
    players: Vec<(String, u64)>,
    /// Their indices, by their names in lower case.
    indices: HashMap<String, u32>,
    bytes: usize,
    memory: usize,
}

/// The games of one size and rule.
#[derive(Clone, Debug)]
struct Shelf {
    game: Game,
    entries: Vec<Entry>,
    stones: Vec<Stone>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    number: u64,
    /// X's and O's. An index past the end is nobody.
    players: [u32; 2],
    /// How many stones it has, and how many of them were set up.
    length: u16,
    set_up: u16,
    result: Option<GameResult>,
    last_to_move: Player,
}

/// A cell, then a bit for the stone's colour, then one for that of whoever placed it.
#[derive(Clone, Copy, Debug)]
struct Stone(u16);

impl Stone {
    fn new(cell: Cell, colour: Player, by: Player) -> Stone {
        Stone((cell as u16) << 2 | u16::from(colour == Player::O) << 1 | u16::from(by == Player::O))
    }

    fn cell(self) -> Cell {
        usize::from(self.0 >> 2)
    }

    /// Its cell and colour as one index.
    fn key(self) -> usize {
        usize::from(self.0 >> 1)
    }

    fn colour(self) -> Player {
        Player::BOTH[self.key() & 1]
    }

    fn by(self) -> Player {
        Player::BOTH[usize::from(self.0 & 1)]
    }
}

/// Which games count, and how many of them are listed.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only the games in which this player made the move. Case does not matter.
    pub player: Option<String>,
    /// In place of those, all in which the player had these stones.
    pub side: Option<Player>,
    /// By default, [`Selection::LISTED`].
    pub listed: Option<usize>,
}

impl Selection {
    /// How many games are usually listed.
    pub const LISTED: usize = 10;
}

/// How some games ended. Those with no known result are in `games` alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs, reason = "each name says what it counts")]
pub struct Tally {
    pub games: u64,
    pub x_won: u64,
    pub o_won: u64,
    pub drawn: u64,
}

impl Tally {
    fn add(&mut self, result: Option<GameResult>) {
        self.games += 1;
        match result {
            Some(GameResult::Win(Player::X)) => self.x_won += 1,
            Some(GameResult::Win(Player::O)) => self.o_won += 1,
            Some(GameResult::Draw) => self.drawn += 1,
            None => {}
        }
    }

    /// The share of the points that `player` took, if any result is known.
    pub fn score(self, player: Player) -> Option<f64> {
        let won = if player == Player::X { self.x_won } else { self.o_won };
        let ended = self.x_won + self.o_won + self.drawn;
        (ended > 0).then(|| (2 * won + self.drawn) as f64 / (2 * ended) as f64)
    }
}

/// What a collection has on one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exploration {
    /// The games that reached it, with those that ended there.
    pub tally: Tally,
    /// The moves played, the commonest first. Of moves that the position's symmetry makes equal,
    /// the commonest stands for all.
    pub moves: Vec<(Cell, Tally)>,
    /// The first of those games.
    pub listed: Vec<Reached>,
    /// How many games have the position's size and rule.
    pub total: u64,
    /// What the asker should know of the games that were not counted.
    pub notes: Vec<String>,
}

/// A game that reached a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reached {
    /// Its number in its file.
    pub number: u64,
    /// X's name and O's.
    pub players: [Option<String>; 2],
    /// The result that its record states, or else that of its board.
    pub result: Option<GameResult>,
    /// How many of its moves led to the position.
    pub after: usize,
    /// How many it has in all.
    pub length: usize,
    /// The one of the exploration's moves with which it went on.
    pub next: Option<Cell>,
}

impl Default for Collection {
    fn default() -> Collection {
        Collection::within(usize::MAX)
    }
}

impl Collection {
    /// An empty collection, which may grow to so many bytes.
    pub fn within(memory: usize) -> Collection {
        let (shelves, players, indices) = Default::default();
        Collection { shelves, players, indices, bytes: 0, memory }
    }

    /// Adds a game's main line. A refusal means that the collection is past a limit.
    pub fn add(&mut self, record: &GameRecord) -> Result<(), NotationError> {
        let ((start, placed), end) = (record.stones(), &record.main_line().end);
        let (game, players) = (end.game(), Player::BOTH.map(|side| record.player(side)));
        let known = self.shelves.iter().position(|shelf| shelf.game == *game);
        if game.cells() > MAX_CELLS || known.unwrap_or(self.shelves.len()) == MAX_SHELVES {
            return Err(NotationError::Malformed(format!(
                "a collection takes boards of {MAX_CELLS} cells, in {MAX_SHELVES} sizes and rules"
            )));
        } else if self.bytes > self.memory {
            let cause = format!("the games need more than {} MiB", self.memory >> 20);
            return Err(NotationError::Malformed(cause).with_hint(Hint::Memory));
        }
        let players = players.map(|name| name.map_or(u32::MAX, |name| self.count_in(name)));
        let index = known.unwrap_or_else(|| {
            self.shelves.push(Shelf { game: game.clone(), entries: vec![], stones: vec![] });
            self.shelves.len() - 1
        });
        let Shelf { entries, stones, .. } = &mut self.shelves[index];
        let (before, cells) = (stones.len(), start.board().cells().iter().enumerate());
        let given = cells.filter_map(|(cell, &stone)| Some(Stone::new(cell, stone?, stone?)));
        stones.extend(given.take(start.ply()));
        stones.extend(placed.map(|stone| Stone::new(stone.cell, stone.colour, stone.by)));
        let on_board = || end.winner().map_or(GameResult::Draw, GameResult::Win);
        entries.push(Entry {
            number: record.number(),
            players,
            length: (stones.len() - before) as u16,
            set_up: start.ply() as u16,
            result: record.result().or_else(|| end.is_over().then(on_board)),
            last_to_move: end.to_move(),
        });
        self.bytes += size_of::<Entry>() + size_of_val(&stones[before..]);
        Ok(())
    }

    /// Counts a game for a player, and gives the player's index.
    fn count_in(&mut self, name: String) -> u32 {
        let index = *self.indices.entry(name.to_lowercase()).or_insert_with(|| {
            self.bytes += NAME_BYTES + 2 * name.len();
            self.players.push((name, 0));
            self.players.len() as u32 - 1
        });
        self.players[index as usize].1 += 1;
        index
    }

    /// How many games it has.
    pub fn games(&self) -> u64 {
        self.shelves.iter().map(|shelf| shelf.entries.len() as u64).sum()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Each player with a number of games, the most first.
    pub fn players(&self) -> Vec<(&str, u64)> {
        let mut players: Vec<_> = self.players.iter().map(|(name, n)| (&**name, *n)).collect();
        players.sort_by_key(|&(_, games)| Reverse(games));
        players
    }

    /// `setup`, with what it leaves open taken from the commonest size and rule that it allows.
    pub fn settle(&self, setup: &Setup) -> Setup {
        let settled = self.shelves.iter().filter_map(|shelf| {
            let own = setup.settled_by(Setup::from(&shelf.game)).ok()?;
            (own.game().ok()? == shelf.game).then_some((Reverse(shelf.entries.len()), own))
        });
        settled.min_by_key(|&(games, _)| games).map_or_else(|| setup.clone(), |(_, own)| own)
    }

    /// What was played in `position`, however a game reached it and whichever way it is turned.
    pub fn explore(&self, position: &Position, selection: &Selection) -> Exploration {
        let (game, mut found) = (position.game(), Exploration::default());
        let shelf = self.shelves.iter().find(|shelf| shelf.game == *game);
        found.total = shelf.map_or(0, |shelf| shelf.entries.len() as u64);
        let name = selection.player.as_deref().map(str::trim);
        let player = name.map(|name| self.indices.get(&name.to_lowercase()).copied());
        found.notes.extend(self.others_than(game));
        found.notes.extend(name.filter(|_| player == Some(None)).map(|name| self.stranger(name)));
        let Some(shelf) = shelf else { return found };

        let (pattern, ply) = (Pattern::of(position), position.ply());
        let (mut tallies, mut as_played) =
            (vec![Tally::default(); game.cells()], vec![0u64; game.cells()]);
        let (mut rest, mut by_opponents) = (&shelf.stones[..], 0u64);
        for entry in &shelf.entries {
            let stones;
            (stones, rest) = rest.split_at(entry.length.into());
            let Some((before, later)) = stones.split_at_checked(ply) else { continue };
            let Some(symmetry) = pattern.fit(before) else { continue };
            let mover = later.first().map_or(entry.last_to_move, |stone| stone.colour());
            if ply < entry.set_up.into() || mover != position.to_move() {
                continue;
            }
            if let Some(player) = player {
                let has =
                    |side: Player| Some(entry.players[usize::from(side == Player::O)]) == player;
                let side =
                    selection.side.or(later.first().map(|stone| stone.by())).unwrap_or(mover);
                if !has(side) {
                    by_opponents += u64::from(has(side.other()));
                    continue;
                }
            }
            let next = later.first().map(|stone| symmetry[stone.cell()]);
            found.tally.add(entry.result);
            if let Some(cell) = next {
                tallies[pattern.least_equal[cell]].add(entry.result);
                as_played[cell] += 1;
            }
            if found.listed.len() < selection.listed.unwrap_or(Selection::LISTED) {
                found.listed.push(self.reached(entry, ply, next));
            }
        }

        let mut standing_for: Vec<Cell> = (0..game.cells()).collect();
        for (cell, &least) in pattern.least_equal.iter().enumerate() {
            if as_played[cell] > as_played[standing_for[least]] {
                standing_for[least] = cell;
            }
        }
        for reached in &mut found.listed {
            reached.next = reached.next.map(|cell| standing_for[pattern.least_equal[cell]]);
        }
        found.moves = standing_for.into_iter().zip(tallies).filter(|(_, t)| t.games > 0).collect();
        found.moves.sort_by_key(|&(cell, tally)| (Reverse(tally.games), game.choice_of(cell)));
        if let (Some(name), None, 1..) = (name, selection.side, by_opponents) {
            let noun = if by_opponents == 1 { "game" } else { "games" };
            found
                .notes
                .push(format!("In {by_opponents} more {noun}, {name}'s opponent had the move."));
        }
        found
    }

    fn reached(&self, entry: &Entry, ply: usize, next: Option<Cell>) -> Reached {
        let name = |index: u32| self.players.get(index as usize).map(|(name, _)| name.clone());
        Reached {
            number: entry.number,
            players: entry.players.map(name),
            result: entry.result,
            after: ply - usize::from(entry.set_up),
            length: usize::from(entry.length - entry.set_up),
            next,
        }
    }

    fn others_than(&self, game: &Game) -> Option<String> {
        let others = self.shelves.iter().filter(|shelf| shelf.game != *game);
        let counts: Vec<String> =
            others.map(|shelf| format!("{} of {}", shelf.entries.len(), shelf.game)).collect();
        let list = counts.join("; ");
        (!counts.is_empty()).then(|| format!("Games of another size or rule are left out: {list}."))
    }

    fn stranger(&self, name: &str) -> String {
        let (part, mut players) = (name.to_lowercase(), self.players());
        players.sort_by_cached_key(|(other, _)| !other.to_lowercase().contains(&part));
        let known: Vec<&str> = players.iter().take(5).map(|&(name, _)| name).collect();
        match known.is_empty() {
            true => "The games name no players.".into(),
            false => {
                format!("No player is named {:?}. There are {}.", excerpt(name), known.join(", "))
            }
        }
    }
}

/// A position as it looks under each symmetry of its game.
struct Pattern {
    /// Each as the image of every cell. The identity is first.
    symmetries: Vec<Vec<Cell>>,
    /// For each stone's key, a bit for each symmetry that takes it to one of the position's.
    fitting: Vec<u8>,
    /// For each cell, the least that the position's own symmetries make equal to it.
    least_equal: Vec<Cell>,
}

impl Pattern {
    fn of(position: &Position) -> Pattern {
        let (cells, mut symmetries) = (position.board().cells(), position.game().symmetries());
        symmetries.insert(0, (0..cells.len()).collect());
        let mut fitting = vec![0; 2 * cells.len()];
        for (bit, images) in symmetries.iter().enumerate() {
            for (cell, &image) in images.iter().enumerate() {
                if let Some(colour) = cells[image] {
                    fitting[Stone::new(cell, colour, colour).key()] |= 1 << bit;
                }
            }
        }
        Pattern { symmetries, fitting, least_equal: position.least_equal() }
    }

    /// The first symmetry that takes all these stones to the position's.
    fn fit(&self, stones: &[Stone]) -> Option<&[Cell]> {
        let narrow =
            |left: u8, stone: &Stone| Some(left & self.fitting[stone.key()]).filter(|&l| l != 0);
        let left = stones.iter().try_fold(u8::MAX, narrow)?;
        Some(&self.symmetries[left.trailing_zeros() as usize])
    }
}
