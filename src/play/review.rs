//! Where a game was won and lost.

use std::{collections::HashMap, time::Duration};

use serde::Serialize;

use super::{
    Analyst, Choice, PlayError,
    field::Field,
    forcing,
    judgement::{Judgement, at_most, for_next_mover, is_settled},
    supports,
};
use crate::{
    rules::{Cell, Player, Position},
    search::Outcome,
};

/// A win within this many plies is a quick one: four moves of the winner.
const QUICK_PLIES: usize = 7;
/// A guess at a better move is kept until it is refuted, so it gets at least this long.
const LEAST_GUESS: Duration = Duration::from_millis(50);

/// What was wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// It changed the result: a win became a draw or a loss, or a draw became a loss.
    Blunder,
    /// It let slip a win within four moves, and is not proved to have changed the result.
    Slip,
    /// It may have changed the result, but that is not proved: a win was proved before it and not
    /// after, or a loss after it and not before.
    Doubtful,
}

/// A move that changed the result or let a quick win slip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Its place in the list of moves, from 0.
    pub index: usize,
    /// Who made it.
    pub player: Player,
    /// The move.
    pub played: Cell,
    /// What was wrong with it.
    pub fault: Fault,
    /// The player's outcome before the move.
    pub before: Outcome,
    /// The player's outcome with the move, which counts the move itself.
    pub after: Outcome,
    /// What to play instead. It is a guess only where `before` is unknown.
    pub better: Choice,
}

/// The course of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The outcome of each position for the player to move in it: the start, then one a move.
    pub outcomes: Vec<Outcome>,
    /// The mistakes, in the order played.
    pub mistakes: Vec<Mistake>,
    /// Whether every outcome is exact, so that no mistake can have been missed.
    pub complete: bool,
}

impl Analyst<'_> {
    /// Reviews the `moves` played from `start`. `progress` sees the review each time it improves.
    pub fn review(
        &mut self,
        start: &Position,
        moves: &[Cell],
        mut progress: impl FnMut(&Review),
    ) -> Result<Review, PlayError> {
        supports(start.game())?;
        let clock = self.start_clock();
        let mut positions = vec![start.clone()];
        for (index, &cell) in moves.iter().enumerate() {
            let next = positions[index].after(cell);
            positions.push(next.map_err(|cause| PlayError::Move { index, cause })?);
        }
        let known = positions.iter().map(|position| self.recall(position)).collect();
        let mut record = Record { positions, moves, known, guesses: HashMap::new() };
        progress(&record.review());

        for turn in Analyst::turns(start) {
            // Later positions are easier, and what the solver learns there helps with earlier ones.
            // Once two in a row have resisted, those before them are unlikely to yield.
            let mut resisted = 0;
            for index in (0..record.positions.len()).rev() {
                let (position, old) = (&record.positions[index], record.known[index]);
                let share = if resisted >= 2 || old.outcome != Outcome::Unknown { 8 } else { 1 };
                let new = old.or_sharper(self.judge(position, turn / share, &clock)?);
                resisted = if new.outcome == Outcome::Unknown { resisted + 1 } else { 0 };
                if new != old {
                    record.known[index] = new;
                    progress(&record.review());
                }
            }
            for (index, &played) in moves.iter().enumerate() {
                if let (Outcome::Unknown, Outcome::Loss(_)) = record.outcomes_around(index) {
                    // Offer a move only if it stands up to the same search as the one played.
                    let position = &record.positions[index];
                    let kept = record.guesses.remove(&index);
                    let guess =
                        kept.or_else(|| self.guess(position, turn.max(LEAST_GUESS), &clock));
                    let Some(cell) = guess.filter(|&cell| cell != played) else { continue };
                    let next = position.after(cell).expect("a guess is a legal move");
                    if !matches!(self.judge(&next, turn, &clock)?.outcome, Outcome::Win(_)) {
                        record.guesses.insert(index, cell);
                    }
                }
            }
            let review = record.review();
            progress(&review);
            if review.complete || clock.is_out() {
                break;
            }
        }
        Ok(record.review())
    }
}

/// A game under review.
struct Record<'a> {
    positions: Vec<Position>,
    moves: &'a [Cell],
    known: Vec<Judgement>,
    /// Other moves to try, where the one played loses and the position is unknown.
    guesses: HashMap<usize, Cell>,
}

impl Record<'_> {
    fn review(&mut self) -> Review {
        self.infer();
        let outcomes: Vec<Outcome> = self.known.iter().map(|known| known.outcome).collect();
        let complete = outcomes.iter().zip(&self.positions).all(|(&o, p)| is_settled(o, p));
        let mistakes = (0..self.moves.len()).filter_map(|index| self.mistake(index)).collect();
        Review { outcomes, mistakes, complete }
    }

    /// Carries what is proved about each position over to its neighbours.
    fn infer(&mut self) {
        // A position with a winning move is won.
        for (index, &cell) in self.moves.iter().enumerate().rev() {
            if let (_, won @ Outcome::Win(_)) = self.outcomes_around(index) {
                let inferred = Judgement { outcome: at_most(won), best: Some(cell) };
                self.known[index] = self.known[index].or_sharper(inferred);
            }
        }
        // In a lost position every move loses. The winner's next move is not known from that.
        for index in 0..self.moves.len() {
            if let lost @ Outcome::Loss(_) = self.known[index].outcome {
                let inferred = Judgement { outcome: for_next_mover(at_most(lost)), best: None };
                let next = &mut self.known[index + 1];
                if next.outcome == Outcome::Unknown {
                    *next = inferred;
                }
            }
        }
    }

    /// The mover's outcome before a move, and with it.
    fn outcomes_around(&self, index: usize) -> (Outcome, Outcome) {
        (self.known[index].outcome, self.known[index + 1].outcome.for_previous_mover())
    }

    fn mistake(&self, index: usize) -> Option<Mistake> {
        let (played, (before, after)) = (self.moves[index], self.outcomes_around(index));
        let guess = self.guesses.get(&index).map(|&cell| Choice::Guess { cell });
        let better = self.known[index].choice().or(guess).filter(|c| c.cell() != played)?;
        let slipped = match (before, before.plies().or(before.plies_at_most())) {
            (Outcome::Win(_), Some(1)) => after.plies() != Some(1),
            (Outcome::Win(_), Some(3)) if after.plies().is_none() => {
                let next = &self.positions[index + 1];
                !next.is_over() && !forcing::loses_in_two(&mut Field::new(next))
            }
            (Outcome::Win(_), Some(plies @ ..=QUICK_PLIES)) => after.plies() > Some(plies),
            _ => false,
        };
        let fault = match (before, after) {
            _ if after.value().is_some() && after.value() < before.value() => Fault::Blunder,
            _ if slipped => Fault::Slip,
            (Outcome::Win(_), Outcome::Unknown) | (Outcome::Unknown, Outcome::Loss(_)) => {
                Fault::Doubtful
            }
            _ => return None,
        };
        let player = self.positions[index].to_move();
        Some(Mistake { index, player, played, fault, before, after, better })
    }
}
