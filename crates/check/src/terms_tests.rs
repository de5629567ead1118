//! The rules for the unbounded board with three and four in a row, which the first player is known
//! to win. A plain search finds the plays.

use inarow_rules::{Cell, Game, Player, Position};

use super::Plays;
use crate::format::Play;

/// A play's number, the cells that it needs clear, and its rooms.
struct Found(usize, Vec<Cell>, Vec<usize>);

struct Search {
    game: Game,
    lines: Vec<Vec<Cell>>,
    cells: Vec<Option<Player>>,
    plays: Vec<Play>,
}

impl Search {
    /// The stones of `player` in a line that the other has none in.
    fn count(&self, line: &[Cell], player: Player) -> Option<usize> {
        let mut held = line.iter().filter_map(|&cell| self.cells[cell]);
        held.try_fold(0, |count, holder| (holder == player).then_some(count + 1))
    }

    fn after<T>(&mut self, cell: Cell, player: Player, look: impl FnOnce(&mut Self) -> T) -> T {
        self.cells[cell] = Some(player);
        let seen = look(self);
        self.cells[cell] = None;
        seen
    }

    fn stones(&self, player: Player) -> Vec<Cell> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == Some(player)).collect()
    }

    /// A win for X, who is to move, within so many `moves` and `passes`.
    fn win(&mut self, moves: usize, passes: usize) -> Option<Found> {
        let (k, mut merits) = (self.game.k(), vec![0; self.cells.len()]);
        for line in self.lines.iter().filter(|line| line.len() == k) {
            let count = self.count(line, Player::X).unwrap_or(0);
            let free = line.iter().copied().filter(|&cell| self.cells[cell].is_none());
            if count == k - 1 {
                let own = line.iter().copied().filter(|&cell| self.cells[cell].is_some()).collect();
                let play = Play { cell: free.clone().next(), own, ..Play::default() };
                return Some(self.add(play, free.collect(), vec![k; self.lines.len()]));
            } else if passes > 0 && moves > 1 && self.count(line, Player::O) == Some(k - 1) {
                free.for_each(|cell| merits[cell] += 1 << 20);
            } else if count > 0 && count + moves.min(passes + 1) >= k {
                free.for_each(|cell| merits[cell] += 1 << (3 * count));
            }
        }
        merits[self.cells.len() / 2] += usize::from(self.stones(Player::X).is_empty());
        let mut cells: Vec<Cell> = (0..merits.len()).filter(|&cell| merits[cell] > 0).collect();
        cells.sort_by_key(|&cell| usize::MAX - merits[cell]);
        let play =
            |cell| self.after(cell, Player::X, |search| search.defend(cell, moves - 1, passes));
        cells.into_iter().take(8).find_map(play)
    }

    fn defend(&mut self, cell: Cell, moves: usize, passes: usize) -> Option<Found> {
        let k = self.game.k();
        if self.lines.iter().any(|line| self.count(line, Player::O) == Some(k - 1)) {
            return None;
        }
        let Found(rest, mut clear, mut rooms) = self.win(moves, passes - 1)?;
        let mut zone = clear.clone();
        for (line, &room) in self.lines.iter().zip(&rooms) {
            if self.count(line, Player::O).is_some_and(|count| count + 1 >= room) {
                (line.len() == k).then(|| zone.extend(line))?;
            }
        }
        zone.sort_unstable();
        zone.dedup();
        zone.retain(|&reply| self.cells[reply].is_none());
        let is_listed = |&cell: &Cell| self.cells[cell].is_some() || zone.contains(&cell);
        for (line, room) in self.lines.iter().zip(&mut rooms) {
            *room = room.saturating_sub(usize::from(line.len() < k || !line.iter().all(is_listed)));
        }
        let mut cases = Vec::new();
        for reply in zone {
            let next = self.after(reply, Player::O, |search| search.win(moves, passes))?;
            for ((line, room), next) in self.lines.iter().zip(&mut rooms).zip(next.2) {
                *room = next.saturating_sub(usize::from(line.contains(&reply))).min(*room);
            }
            clear.extend(next.1);
            cases.push((vec![reply], (next.0, 0)));
        }
        let through = self.lines.iter().zip(&mut rooms).filter(|(line, _)| line.contains(&cell));
        through.for_each(|(_, room)| *room = k);
        let (own, theirs) = (self.stones(Player::X), self.stones(Player::O));
        clear.push(cell);
        let play =
            Play { cell: Some(cell), own, theirs, cases, rest: Some((rest, 0)), ..Play::default() };
        Some(self.add(play, clear, rooms))
    }

    fn add(&mut self, play: Play, clear: Vec<Cell>, rooms: Vec<usize>) -> Found {
        self.plays.push(Play { uses: Some(1), ..play });
        Found(self.plays.len() - 1, clear, rooms)
    }
}

#[test]
fn three_and_four_in_a_row_are_won_on_the_plane() {
    for (side, k) in [(9, 3), (17, 4)] {
        let game = Game::gomoku(side, side, k).unwrap().unbounded().unwrap();
        let (lines, cells) = (game.traces(), vec![None; game.cells()]);
        let mut search = Search { game: game.clone(), lines, cells, plays: Vec::new() };
        (k..12).find_map(|moves| search.win(moves, k - 1)).unwrap_or_else(|| panic!("{game}"));
        let mut plays = Plays::new(&game);
        search.plays.iter().for_each(|play| plays.add(play).unwrap());
        assert_eq!(plays.conclude(&Position::start(game), Player::X), Ok(()));
    }
}

/// X has two ways to win at once, and all the rest of the window, but first passes some turns by
/// "playing" a cell that it has. Each gives O a stone in a line that no play names.
#[test]
fn k_passes_let_the_opponent_win_out_of_sight() {
    let far_room = |game: Game, idle: usize| {
        let (mut plays, uses) = (Plays::new(&game), Some(99));
        let mut add = |play| plays.add(&Play { uses, ..play }).unwrap();
        for (cell, own) in [(2, vec![0, 1]), (6, vec![0, 3])] {
            add(Play { cell: Some(cell), own, ..Play::default() });
        }
        for number in 0..idle {
            let cases = vec![(vec![2], (1, 0)), (vec![6], (0, 0))];
            let rest = Some((if number == 0 { 0 } else { number + 1 }, 0));
            add(Play {
                cell: Some(8),
                own: vec![0, 1, 3, 4, 5, 7],
                cases,
                rest,
                ..Play::default()
            });
        }
        plays.last.unwrap().0.rooms.into_iter().min().unwrap()
    };
    let game = Game::gomoku(3, 3, 3).unwrap();
    let rooms = [1, 2, 3].map(|idle| far_room(game.clone().unbounded().unwrap(), idle));
    assert_eq!((rooms, far_room(game, 3)), ([2, 1, 0], 2));
}
