//! Proofs by forcing lines, in which each move threatens to win at once.
//!
//! The defender has one reply at each step, so such lines are found deep and cheaply on boards of
//! any size. What is found is proved; what is not found is unknown.

use super::{
    clock::Clock,
    field::{Field, Wins},
    judgement::Judgement,
};
use crate::{
    rules::Cell,
    search::{Length, Outcome},
};

/// The positions that one proof may visit.
const NODES: usize = 20_000;
/// The longest line looked for, in plies.
const LONGEST: usize = 41;

/// A forced win for the side to move.
#[derive(Clone, Copy, Debug)]
pub(super) struct ForcedWin {
    pub first: Cell,
    pub plies: usize,
}

/// One bounded search for forcing lines.
pub(super) struct Forcing<'a> {
    nodes_left: usize,
    clock: &'a Clock,
    /// Whether each threat must build on the last one. That misses some wins, and saves trying
    /// unrelated threats in every order.
    connected: bool,
    /// Whether some line was given up only for its length.
    cut_short: bool,
}

impl Forcing<'_> {
    /// A short look, cheap enough for the leaves of another search.
    pub fn glance(field: &mut Field, clock: &Clock) -> Option<ForcedWin> {
        Forcing { nodes_left: 40, clock, connected: true, cut_short: false }.attack(field, 11, None)
    }

    /// A forced win, the shortest first, found in about `nodes` positions.
    pub fn find(field: &mut Field, nodes: usize, clock: &Clock) -> Option<ForcedWin> {
        for connected in [false, true] {
            let mut search = Forcing { nodes_left: nodes / 2, clock, connected, cut_short: true };
            for plies in (3..=LONGEST).step_by(2) {
                search.cut_short = false;
                if let Some(win) = search.attack(field, plies, None) {
                    return Some(win);
                }
                if search.nodes_left == 0 {
                    break;
                }
                if !search.cut_short {
                    return None;
                }
            }
        }
        None
    }

    /// A win within `plies` for the side to move, whose last threat was made on `last`.
    fn attack(&mut self, field: &mut Field, plies: usize, last: Option<Cell>) -> Option<ForcedWin> {
        let side = field.side();
        if let Wins::One(first) | Wins::Many(first) = field.wins(side) {
            return Some(ForcedWin { first, plies: 1 });
        }
        if plies < 3 {
            self.cut_short = true;
            return None;
        }
        let tries: Vec<Cell> = match (field.wins(1 - side), last) {
            (Wins::Many(_), _) => return None,
            (Wins::One(block), _) => vec![block],
            // With gravity a move also threatens by making the cell above it playable.
            _ if field.has_gravity() => field.moves().collect(),
            _ if field.total(side).twos == 0 => return None,
            (_, Some(last)) if self.connected => field.partners(side, last).collect(),
            _ => field.moves().filter(|&cell| field.at(side, cell).twos > 0).collect(),
        };
        tries.into_iter().find_map(|first| {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            if self.nodes_left % 256 == 255 && self.clock.is_out() {
                self.nodes_left = 0;
            }
            let rest = field.after(first, |field| self.defend(field, plies - 1, first))?;
            Some(ForcedWin { first, plies: rest + 1 })
        })
    }

    /// The plies in which the side to move is forced to lose, if within `plies`.
    fn defend(&mut self, field: &mut Field, plies: usize, last: Cell) -> Option<usize> {
        let side = field.side();
        match (field.wins(side), field.wins(1 - side)) {
            // A move fills one cell, and leaves every other playable cell playable.
            (Wins::None, Wins::Many(_)) => Some(2),
            // Every reply but the block loses at once, which is sooner.
            (Wins::None, Wins::One(block)) => field
                .after(block, |field| self.attack(field, plies - 1, Some(last)))
                .map(|win| win.plies + 1),
            _ => None,
        }
    }
}

/// Whether every move lets the other side win at once.
pub(super) fn loses_in_two(field: &mut Field) -> bool {
    let allows_win = |field: &mut Field| field.wins(field.side()) != Wins::None;
    let moves: Vec<Cell> = field.moves().collect();
    !allows_win(field) && moves.into_iter().all(|cell| field.after(cell, allows_win))
}

/// What forcing lines prove: a win, or a loss where every move allows one.
pub(super) fn judge(field: &mut Field, clock: &Clock) -> Judgement {
    // A win at once is never missed, so a line of 3 plies is the shortest, as is one a ply longer
    // for the loser. Past that a quiet move might be quicker.
    let length = |plies| if plies <= 4 { Length::Exact(plies) } else { Length::AtMost(plies) };
    if let Some(win) = Forcing::find(field, NODES, clock) {
        return Judgement { outcome: Outcome::Win(length(win.plies)), best: Some(win.first) };
    }
    let mut longest: Option<ForcedWin> = None;
    for first in field.moves_by_appeal() {
        let refutation = field.after(first, |field| Forcing::find(field, NODES / 10, clock));
        match refutation.map(|win| win.plies + 1) {
            Some(plies) if plies > 2 && clock.is_out() => return Judgement::UNKNOWN,
            Some(plies) if longest.is_some_and(|longest| longest.plies >= plies) => {}
            Some(plies) => longest = Some(ForcedWin { first, plies }),
            None => return Judgement::UNKNOWN,
        }
    }
    longest.map_or(Judgement::UNKNOWN, |line| Judgement {
        outcome: Outcome::Loss(length(line.plies)),
        best: Some(line.first),
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{
        rules::{Game, Position},
        search::{Monitor, minimax::Minimax},
    };

    #[test]
    fn forcing_lines_agree_with_minimax() {
        let games = [
            Game::tictactoe(4, 4, 3).unwrap(),
            Game::gomoku(5, 4, 4).unwrap(),
            Game::connect4(5, 4, 3).unwrap(),
            Game::connect4(5, 5, 4).unwrap(),
            Game::skip(15, 4).unwrap(),
            Game::skip(14, 4).unwrap().with_maker_breaker(true),
            Game::custom(7, vec![vec![0, 1], vec![1, 2, 3], vec![3, 4, 5], vec![0, 5, 6]]).unwrap(),
        ];
        let clock = Clock::start(Duration::MAX, &Monitor::new());
        let mut random = fastrand::Rng::with_seed(1);
        let (mut long_wins, mut losses) = (0, 0);
        for game in games.iter().cycle().take(420) {
            let mut minimax = Minimax::default();
            let mut position = Position::start(game.clone());
            while !position.is_over() {
                let small =
                    game.cells() - position.ply() <= if game.has_gravity() { 12 } else { 8 };
                let found = judge(&mut Field::new(&position), &clock);
                if let Some(best) = found.best.filter(|_| small) {
                    for exact in
                        [minimax.outcome(&position), minimax.outcome_of_move(&position, best)]
                    {
                        assert_eq!(found.outcome.value(), exact.value(), "{position:?}");
                        match found.outcome.plies_at_most() {
                            Some(bound) => assert!(exact.plies().unwrap() <= bound, "{position:?}"),
                            None => assert_eq!(found.outcome, exact, "{position:?}"),
                        }
                    }
                    long_wins +=
                        usize::from(matches!(found.outcome, Outcome::Win(Length::AtMost(_))));
                    losses += usize::from(matches!(found.outcome, Outcome::Loss(_)));
                }
                let moves: Vec<Cell> = position.moves().collect();
                position.play(random.choice(moves).unwrap()).unwrap();
            }
        }
        assert!(long_wins > 5 && losses > 50, "{long_wins} long wins, {losses} losses");
    }
}
