//! Turns the answers about one attacker into a verdict, with a length and a best move.

use inarow_engine::{By, Control, Forced, Verdict};
use inarow_rules::{Cell, Length, Outcome, Player, Position};

use super::{
    dfpn::Dfpn,
    question::{Fact, Question, Style},
};
use crate::{board::Points, moves};

/// The least nodes spent on shortening a win by threats.
const SHORTENING: u64 = 500;

impl Dfpn {
    /// The most nodes between chances to save a checkpoint.
    pub const LONGEST_TURN: u64 = 1 << 22;

    /// Looks for a win of `attacker` by threats alone.
    pub fn force(
        &mut self,
        position: &Position,
        attacker: Player,
        by: By,
        control: &Control,
    ) -> Forced {
        self.board.load(position);
        let (styles, before) = ([Style::Fours, Style::SlowThreats], control.nodes());
        let styles = if by == By::Fours { &styles[..1] } else { &styles };
        let question = Question::within(attacker, styles[styles.len() - 1], control.enough());
        match self.settle(question, u64::MAX, control) {
            Some(win @ Fact::Wins { .. }) => {
                // A shorter line is worth about as much work again.
                let control = control.for_nodes(control.nodes() - before + SHORTENING);
                Forced::Found(self.measure(attacker, win, styles, &control))
            }
            Some(Fact::Holds { .. }) => Forced::Exhausted,
            None => Forced::Stopped,
        }
    }

    /// Makes the win of a strategy as short as `control` allows.
    pub fn shorten(&mut self, won: Verdict, control: &Control) -> Verdict {
        let (mover, is_win) = (self.board.mover(), matches!(won.outcome, Outcome::Win(_)));
        let plies = won.outcome.most_plies().expect("a strategy has a length") as u16;
        let win = Fact::Wins { best: won.best, plies, zone: Points::ALL };
        let attacker = if is_win { mover } else { mover.other() };
        self.measure(attacker, win, &[Style::Fours, Style::Threats, Style::Any], control)
    }

    /// The outcome and best move of a position that `attacker` wins, as short as `styles` make it and
    /// as exact as `control` allows.
    pub fn measure(
        &mut self,
        attacker: Player,
        mut win: Fact,
        styles: &[Style],
        control: &Control,
    ) -> Verdict {
        let (mut length, mut slowest_loss) = (Length::Unmeasured, None);
        // Threats shorten the win cheaply, in case there is no time to find the shortest.
        let mut styles = styles.iter().peekable();
        while let Some(plies) = win.plies() {
            let is_short = plies <= 3 && !self.board.has_fouls();
            length =
                if is_short { Length::Exact(plies.into()) } else { Length::AtMost(plies.into()) };
            let Some(&&style) = styles.peek().filter(|_| control.enough().is_none()) else { break };
            let question = Question { attacker, style, plies: plies - 1 };
            let fact = loop {
                let fact = self.settle(question, Dfpn::LONGEST_TURN, control);
                if fact.is_some()
                    || control.should_stop()
                    || self.keep_checkpoint(control, false).is_err()
                {
                    break fact;
                }
            };
            match fact {
                None => break,
                Some(shorter @ Fact::Wins { .. }) => win = shorter,
                Some(Fact::Holds { best }) if style == Style::Any => {
                    (length, slowest_loss) = (Length::Exact(plies.into()), Some(best));
                    break;
                }
                Some(Fact::Holds { .. }) => _ = styles.next(),
            }
        }
        match self.board.mover() == attacker {
            true => Verdict { outcome: Outcome::Win(length), best: win.best() },
            false => {
                let best = slowest_loss.unwrap_or(win.best()).or_else(|| self.natural_move());
                Verdict { outcome: Outcome::Loss(length), best }
            }
        }
    }

    /// The move that a player would try, for when all but the fouls are equally good.
    pub fn natural_move(&mut self) -> Option<Cell> {
        moves::natural(&mut self.board, &mut self.evaluator)
    }
}
