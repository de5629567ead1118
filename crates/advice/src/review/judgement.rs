//! One scale of mistakes, and the move that lost the game.

use inarow_engine::Verdict;
use inarow_rules::{Cell, Outcome, Player, Position};
use serde::Serialize;

use super::course::Course;
use crate::{Choice, Estimate, Threat, Variation};

/// A win within this many plies is a quick one: four moves of the winner.
const QUICK_PLIES: usize = 7;
/// How much of the expected result a move must give up to have each fault.
const SCALE: [(f64, Fault); 3] =
    [(0.3, Fault::Blunder), (0.2, Fault::Mistake), (0.1, Fault::Inaccuracy)];
/// A move that leaves this much may well still win, so it is an inaccuracy at worst.
const AHEAD: f64 = 0.6;
/// A player with no more than this is judged lost.
const LOST: f64 = 0.2;
/// A player with no more than this has nothing left to give up.
const HOPELESS: f64 = 0.05;
/// The stakes of a calm position and of the decisive move. That of another move is what it gave up.
const LEAST_STAKE: f64 = 0.02;
const DECISIVE_STAKE: f64 = 2.0;
/// A move's accuracy falls by a factor of e for each such share of the result that it gives up.
const ACCURACY_SCALE: f64 = 0.2;

/// What was wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// It gave up 0.3 or more of the expected result, as every proved change of the result does.
    Blunder,
    /// It gave up 0.2 or more, or 0.1 or more and lost the game.
    Mistake,
    /// It ignored a threat, in a game that was lost without any mistake.
    MissedBlock,
    /// It gave up 0.1 or more.
    Inaccuracy,
    /// It let slip a win within four moves, and gave up less than that.
    Slip,
}

/// A move with a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The player's expected result with the better move, and with this one.
    pub expected: (Estimate, Estimate),
    /// What to play instead. It is a guess only where `before` is unknown.
    pub better: Choice,
}

impl Mistake {
    /// Whether the fault rests on no estimate.
    pub fn is_proved(&self) -> bool {
        self.before != Outcome::Unknown && self.after != Outcome::Unknown
    }
}

/// Why a move has a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The move's place in the list of moves, from 0.
    pub index: usize,
    /// The four or three that stood before the move, and with which the opponent then wins.
    pub ignored: Option<Threat>,
    /// The move that was played, and the best play after it.
    pub punishment: Variation,
    /// The better move, and the best play after that.
    pub missed: Variation,
}

/// The course of one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// The outcome of each position for the player to move in it: the start, then one a move.
    pub outcomes: Vec<Outcome>,
    /// For the same positions and players, a guess wherever nothing is proved and there was time.
    pub estimates: Vec<Option<Estimate>>,
    /// For each move, how much of its player's expected result it gave up.
    pub losses: Vec<f64>,
    /// The blunders, mistakes and missed blocks, in the order played.
    pub mistakes: Vec<Mistake>,
    /// The inaccuracies and slips, in the order played.
    pub lapses: Vec<Mistake>,
    /// Who is judged lost at the end.
    pub loser: Option<Player>,
    /// In gomoku, the loser's expected result after the opening's stones, or else at the start,
    /// if they were behind there and never drew level.
    pub handicap: Option<Estimate>,
    /// The one of `mistakes` that lost the game for good, by its place in the list of moves.
    pub decisive: Option<usize>,
    /// For X and O, from 0 to 1: how little their moves gave up, where there was anything to give up.
    pub accuracy: [Option<f64>; 2],
    /// One for each mistake and lapse, in the order played. They are found last, so a review in
    /// progress has none.
    pub explanations: Vec<Explanation>,
    /// Whether every outcome is exact, so that no mistake can have been missed.
    pub complete: bool,
}

impl Course<'_> {
    pub fn review(&mut self) -> Review {
        self.update();
        let outcomes: Vec<Outcome> = self.known.iter().map(|known| known.outcome).collect();
        let is_settled = |(known, position): (&Verdict, &Position)| {
            position.is_over() || known.outcome.is_settled(position) && known.best.is_some()
        };
        let complete = self.known.iter().zip(&self.positions).all(is_settled);
        let unproved = |(outcome, expected): (&Outcome, &Option<_>)| {
            expected.filter(|_| *outcome == Outcome::Unknown)
        };
        let estimates = outcomes.iter().zip(&self.expected).map(unproved).collect();
        let loser = self.loser();
        let decisive = loser.and_then(|loser| self.decisive(loser));
        let with_fault = |index| match decisive.filter(|mistake| mistake.index == index) {
            None => self.mistake(index, self.fault(index)?),
            decisive => decisive,
        };
        let (lapses, mistakes) = (self.opening..self.moves.len())
            .filter_map(with_fault)
            .partition(|mistake| matches!(mistake.fault, Fault::Inaccuracy | Fault::Slip));
        Review {
            outcomes,
            estimates,
            losses: (0..self.moves.len()).map(|index| self.loss(index)).collect(),
            mistakes,
            lapses,
            loser,
            handicap: loser.and_then(|loser| self.handicap(loser)),
            decisive: decisive.map(|mistake| mistake.index),
            accuracy: Player::BOTH.map(|player| self.accuracy(player)),
            explanations: Vec::new(),
            complete,
        }
    }

    /// For each position, how much of the verdict rests on its rival. A drop stands only if both its
    /// sides do, but the side that hindsight has not tested is the likelier to be wrong.
    pub fn stakes(&mut self) -> Vec<f64> {
        self.update();
        let decisive = self.loser().and_then(|loser| self.decisive(loser));
        let mut stakes = vec![LEAST_STAKE; self.positions.len()];
        for index in self.opening..self.moves.len() {
            let is_decisive = decisive.is_some_and(|mistake| mistake.index == index);
            let stake = if is_decisive { DECISIVE_STAKE } else { self.loss(index).min(SCALE[0].0) };
            stakes[index] += stake;
            stakes[index + 1] += stake / 10.0;
            stakes[self.source(index + 1)] += stake / 10.0;
        }
        stakes
    }

    fn loser(&self) -> Option<Player> {
        let is_lost = |&player: &Player| {
            self.share(player, self.moves.len()).is_some_and(|share| share.get() <= LOST)
        };
        Player::BOTH.into_iter().find(is_lost)
    }

    fn handicap(&self, loser: Player) -> Option<Estimate> {
        let mut shares = (self.opening..self.positions.len()).map(|index| self.share(loser, index));
        let first = shares.next()?.filter(|share| share.is_behind())?;
        let has_recovered = shares.flatten().any(|share| share >= Estimate::LEVEL);
        (!has_recovered && self.positions[0].game().is_five_in_a_row()).then_some(first)
    }

    /// The expected result of a position for `player`.
    fn share(&self, player: Player, index: usize) -> Option<Estimate> {
        let own = self.expected[index]?;
        Some(if self.positions[index].to_move() == player { own } else { own.for_opponent() })
    }

    fn moves_of(&self, player: Player) -> impl DoubleEndedIterator<Item = usize> {
        (self.opening..self.moves.len())
            .filter(move |&index| self.positions[index].to_move() == player)
    }

    /// Outside gomoku an estimate is too rough to convict a move by itself.
    fn is_rough(&self, index: usize) -> bool {
        self.outcomes_around(index).1 == Outcome::Unknown
            && !self.positions[index].game().is_five_in_a_row()
    }

    fn fault(&self, index: usize) -> Option<Fault> {
        let (before, after) = self.outcomes_around(index);
        let is_mild =
            self.is_rough(index) || self.change(index).is_some_and(|(_, left)| left.get() >= AHEAD);
        let graded = SCALE.into_iter().find(|&(least, _)| self.loss(index) >= least);
        let has_slipped = match (before, before.most_plies()) {
            (Outcome::Win(_), Some(1)) => after.plies() != Some(1),
            (Outcome::Win(_), Some(3)) if after.plies().is_none() => {
                !loses_in_two(&self.positions[index + 1])
            }
            (Outcome::Win(_), Some(plies @ ..=QUICK_PLIES)) => after.plies() > Some(plies),
            _ => false,
        };
        match graded {
            Some((_, fault)) if !is_mild && fault != Fault::Inaccuracy => Some(fault),
            _ if has_slipped => Some(Fault::Slip),
            _ => graded.map(|_| Fault::Inaccuracy),
        }
    }

    fn mistake(&self, index: usize, fault: Fault) -> Option<Mistake> {
        let (played, (before, after)) = (self.moves[index], self.outcomes_around(index));
        let guess = self.guess(index).filter(|_| before == Outcome::Unknown);
        let better = Choice::of(self.known[index])
            .or(guess.map(|guess| Choice::Guess { cell: guess.cell() }));
        let better = better.filter(|choice| choice.cell() != played)?;
        // A slip needs no estimate.
        let expected = self.change(index).or(self.expected[index].map(|own| (own, own)))?;
        let player = self.positions[index].to_move();
        Some(Mistake { index, player, played, fault, before, after, expected, better })
    }

    /// The loser's move that gave up the most that never came back, counting only what lies below a
    /// draw. A move that is not even an inaccuracy is within the engine's error, and never takes the
    /// blame. If none does, it is the last missed block.
    fn decisive(&self, loser: Player) -> Option<Mistake> {
        let (mut since, mut worst) = (0.0, None::<(f64, Mistake)>);
        for index in (self.opening..self.moves.len()).rev() {
            since = self.share(loser, index + 1).map_or(since, |share| share.get().max(since));
            let is_own = self.positions[index].to_move() == loser && !self.is_rough(index);
            let before =
                self.change(index).filter(|_| is_own).map_or(0.0, |(before, _)| before.get());
            let lost = before.min(0.5) - since.min(0.5);
            let is_fault = self.loss(index) >= SCALE[2].0;
            if is_fault && lost > worst.map_or(HOPELESS, |(most, _)| most) {
                let fault = self.fault(index).filter(|&fault| fault == Fault::Blunder);
                let mistake = self.mistake(index, fault.unwrap_or(Fault::Mistake));
                worst = mistake.map(|mistake| (lost, mistake)).or(worst);
            }
        }
        let is_missed_block = |&index: &usize| match self.outcomes_around(index) {
            (before, after @ Outcome::Loss(_)) => after.most_plies().is_some_and(|plies| {
                plies <= 4 && before.most_plies().is_none_or(|most| most > plies)
            }),
            _ => false,
        };
        let mut blocks = self.moves_of(loser).rev().filter(is_missed_block);
        worst
            .map(|(_, mistake)| mistake)
            .or_else(|| blocks.find_map(|index| self.mistake(index, Fault::MissedBlock)))
    }

    fn accuracy(&self, player: Player) -> Option<f64> {
        let counts =
            |&index: &usize| self.change(index).is_some_and(|(before, _)| before.get() > HOPELESS);
        let each: Vec<f64> = self
            .moves_of(player)
            .filter(counts)
            .map(|index| (-self.loss(index) / ACCURACY_SCALE).exp())
            .collect();
        (!each.is_empty()).then(|| each.iter().sum::<f64>() / each.len() as f64)
    }
}

/// Whether every move of a position that is not over lets the other player win at once.
fn loses_in_two(position: &Position) -> bool {
    let winner = position.to_move().other();
    let wins = |next: Position| next.winner() == Some(winner) || next.can_win_at_once();
    position.moves().all(|cell| position.after(cell).is_ok_and(wins))
}
