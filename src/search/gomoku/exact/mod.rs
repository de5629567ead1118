//! The exact engine for five in a row: turns questions about one attacker into a position's value,
//! length and best move.

pub(crate) mod dfpn;
pub(crate) mod expand;
mod facts;
mod planner;
pub(crate) mod question;

use self::{
    dfpn::{Dfpn, Tree},
    planner::{Plan, Planner},
    question::{Fact, Question, Style},
};
use super::{board::Points, moves, strategy::Strategist};
use crate::{
    rules::{self, Cell, Game, Player, Position},
    search::{
        By, Length, Outcome, SolveError,
        checkpoint::WORTH_SAVING,
        control::Control,
        engine::{Engine, EngineKind, Forced, Made, Resources, Verdict},
        place,
    },
};

pub(in crate::search) static ENGINE: EngineKind = EngineKind {
    is_sound_for: Game::is_five_in_a_row,
    supports: |game| (place::ENGINE.supports)(game),
    make: Exact::boxed,
    nodes_alone: |memory| memory / 16,
};

/// The nodes of the first turn. Turns double up to [`LONGEST_TURN`].
const FIRST_TURN: u64 = 256;
const LONGEST_TURN: u64 = 1 << 22;
/// With no more free points than this, a draw is likely, which the search over lines proves best.
pub(crate) const CRAMPED: usize = 81;

/// The first turn that the search for a strategy has. It gets many nodes for one, as they are cheaper.
const STRATEGY_TURN: u64 = 16 * FIRST_TURN;
const STRATEGY_SHARE: u64 = 64;

/// The least nodes spent on shortening a win by threats.
const SHORTENING: u64 = 500;

struct Exact {
    dfpn: Dfpn,
    /// The search for positional games, made when it is first needed. It is sound for freestyle,
    /// and under any rule for Maker-Breaker.
    lines: Option<Box<dyn Engine>>,
    /// The search for strategies with quiet moves. It and `lines` take turns to have their memory.
    planner: Planner,
    for_lines: Resources,
}

/// One way to settle whether a player wins.
enum Attempt {
    Search(Style, Tree),
    /// A defender who can keep every window from being filled does not lose, unless by a foul.
    Breaker(Position),
    /// In freestyle, the search over lines answers for both players.
    Lines,
    /// So does the search for a strategy, on an open board, but only with a win.
    Strategy,
}

impl Engine for Exact {
    fn solve(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError> {
        let is_positional = position.game().is_positional();
        self.dfpn.board.load(position);
        let is_open = Strategist::suits(position, control);
        let mut known = self.planner.recall(&mut self.dfpn.board).unwrap_or(Verdict::UNKNOWN);
        if is_open
            && known == Verdict::UNKNOWN
            && control.checkpoint().is_some()
            && let Plan::Won(won) = self.plan(position, control)?
        {
            known = won;
        }
        if known.is_enough_for(control) {
            return Ok(known);
        } else if is_positional && (!is_open || control.checkpoint().is_some()) {
            if is_open && control.should_stop() {
                return Ok(known);
            }
            let control = &Strategist::hand_over(control);
            return Ok(self.lines()?.solve(position, control)?.or_sharper(known));
        }
        let before = control.nodes();
        let verdict = self.verdict(position, control)?.or_sharper(known);
        self.dfpn.keep_checkpoint(control, control.nodes() - before >= WORTH_SAVING)?;
        Ok(verdict)
    }

    fn force(
        &mut self,
        position: &Position,
        attacker: Player,
        by: By,
        control: &Control,
    ) -> Result<Forced, SolveError> {
        self.dfpn.board.load(position);
        let (styles, before) =
            ([Style::Fours, Style::Threats, Style::SlowThreats], control.nodes());
        for widest in if by == By::Fours { 0..=0 } else { 1..=2 } {
            let question = Question::within(attacker, styles[widest], control.enough());
            match self.dfpn.settle(question, u64::MAX, control) {
                Some(win @ Fact::Wins { .. }) => {
                    // A shorter line is worth about as much work again.
                    let control = control.for_nodes(control.nodes() - before + SHORTENING);
                    return Ok(Forced::Found(self.measure(
                        attacker,
                        win,
                        &styles[..=widest],
                        &control,
                    )));
                }
                Some(Fact::Holds { .. }) => {}
                None => return Ok(Forced::Stopped),
            }
        }
        Ok(Forced::Exhausted)
    }
}

impl Exact {
    fn boxed(game: &Game, resources: Resources) -> Made {
        let for_lines = Resources { memory: resources.memory / 2, ..resources };
        let memory = resources.memory - for_lines.memory;
        let dfpn = Dfpn::new(game, memory)
            .map_err(|source| SolveError::Memory { bytes: memory, source })?;
        Ok(Box::new(Exact { dfpn, lines: None, planner: Planner::default(), for_lines }))
    }

    fn verdict(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError> {
        let mut attempts = self.attempts(position);
        let (mut turn, mut defence) = (FIRST_TURN, None);
        while !attempts.is_empty() {
            let mut index = 0;
            let has_hope = attempts.iter().any(|(_, attempt)| matches!(attempt, Attempt::Strategy));
            while let Some((attacker, attempt)) = attempts.get_mut(index) {
                let attacker = *attacker;
                self.dfpn.keep_checkpoint(control, false)?;
                // The first attempt is the likeliest to settle the position, and a VCF ends soonest.
                let is_vcf = matches!(attempt, Attempt::Search(Style::Fours, _));
                let nodes = if index == 0 || is_vcf { turn } else { turn / 8 };
                let is_cramped = self.dfpn.board.free_count() <= CRAMPED;
                let for_lines = control.for_nodes(if is_cramped { turn } else { turn / 256 });
                let (fact, is_final) = match attempt {
                    Attempt::Search(style, tree) => {
                        let question = Question::within(attacker, *style, control.enough());
                        (self.dfpn.advance(tree, question, nodes, control), *style == Style::Any)
                    }
                    Attempt::Strategy if turn < STRATEGY_TURN => (None, false),
                    Attempt::Strategy => {
                        match self.plan(position, &control.for_nodes(STRATEGY_SHARE * turn))? {
                            Plan::Won(won) if won.is_enough_for(control) => return Ok(won),
                            Plan::Won(won) if control.enough().is_none() => {
                                drop(attempts);
                                return Ok(self.shorten(won, control));
                            }
                            Plan::Open => (None, false),
                            _ => (Some(Fact::HOLDS), false),
                        }
                    }
                    _ if has_hope => (None, false),
                    _ if !is_cramped && turn < 256 * FIRST_TURN => (None, false),
                    Attempt::Breaker(disarmed) => {
                        let Verdict { outcome, best } =
                            self.lines()?.solve(disarmed, &for_lines.weak().unsaved())?;
                        let holds = outcome == Outcome::without_line(disarmed);
                        (outcome.value().map(|_| Fact::Holds { best }), holds)
                    }
                    Attempt::Lines => match self.lines()?.solve(position, &for_lines.weak())? {
                        Verdict { outcome: Outcome::Unknown, .. } => (None, false),
                        _ => return self.lines()?.solve(position, control),
                    },
                };
                match fact {
                    Some(win @ Fact::Wins { .. }) => {
                        drop(attempts);
                        let styles = [Style::Fours, Style::Threats, Style::Any];
                        return Ok(self.measure(attacker, win, &styles, control));
                    }
                    Some(Fact::Holds { best }) if is_final => {
                        attempts.retain(|&(other, _)| other != attacker);
                        defence = if attacker == position.to_move() { defence } else { best };
                    }
                    Some(_) if matches!(attempts[index].1, Attempt::Search(Style::Threats, _)) => {
                        attempts[index].1 = Attempt::Search(Style::SlowThreats, Tree::default())
                    }
                    Some(_) => drop(attempts.remove(index)),
                    None if control.should_stop() => return Ok(Verdict::UNKNOWN),
                    None => index += 1,
                }
            }
            turn = (2 * turn).min(LONGEST_TURN);
        }
        Ok(Verdict { outcome: Outcome::Draw, best: defence.or_else(|| self.natural_move()) })
    }

    fn plan(&mut self, position: &Position, control: &Control) -> Result<Plan, SolveError> {
        self.lines = None;
        self.planner.advance(position, &mut self.dfpn.board, self.for_lines, control)
    }

    /// Makes the win of a strategy as short as `control` allows.
    fn shorten(&mut self, won: Verdict, control: &Control) -> Verdict {
        let (mover, is_win) = (self.dfpn.board.mover(), matches!(won.outcome, Outcome::Win(_)));
        let plies = won.outcome.most_plies().expect("a strategy has a length") as u16;
        let win = Fact::Wins { best: won.best, plies, zone: Points::ALL };
        let attacker = if is_win { mover } else { mover.other() };
        self.measure(attacker, win, &[Style::Fours, Style::Threats, Style::Any], control)
    }

    fn lines(&mut self) -> Result<&mut dyn Engine, SolveError> {
        self.planner.free();
        let game =
            self.dfpn.board.game().clone().with_maker_breaker(true).with_maker_breaker(false);
        let lines =
            self.lines.take().map_or_else(|| (place::ENGINE.make)(&game, self.for_lines), Ok)?;
        Ok(self.lines.insert(lines).as_mut())
    }

    /// The attempts on a position, the most promising first.
    fn attempts(&mut self, position: &Position) -> Vec<(Player, Attempt)> {
        let (game, mover) = (position.game(), position.to_move());
        let ahead =
            if self.dfpn.evaluator.value(&self.dfpn.board) > -1.0 { mover } else { mover.other() };
        let mut attempts = Vec::new();
        for attacker in [ahead, ahead.other()] {
            attempts.extend(
                [Style::Threats, Style::Fours, Style::Any]
                    .map(|style| (attacker, Attempt::Search(style, Tree::default()))),
            );
            if !game.is_positional() && !game.rule().restricts(attacker.other()) {
                let disarmed = game.clone().with_maker_breaker(true).with_first(attacker);
                let board = rules::Board::new(disarmed, position.board().cells().into());
                // There is none where the attacker has filled a window that does not win.
                let disarmed = board.and_then(|board| Position::set_up(board, mover)).ok();
                attempts.extend(
                    disarmed.filter(|p| !p.is_over()).map(|p| (attacker, Attempt::Breaker(p))),
                );
            }
        }
        if game.is_positional() {
            attempts.extend([(ahead, Attempt::Strategy), (ahead, Attempt::Lines)]);
        }
        attempts
    }

    /// The outcome and best move of a position that `attacker` wins, as short as `styles` make it and
    /// as exact as `control` allows.
    fn measure(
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
            let is_short = plies <= 3 && !self.dfpn.board.has_fouls();
            length =
                if is_short { Length::Exact(plies.into()) } else { Length::AtMost(plies.into()) };
            let Some(&&style) = styles.peek().filter(|_| control.enough().is_none()) else { break };
            let (question, mut tree) =
                (Question { attacker, style, plies: plies - 1 }, Tree::default());
            let fact = loop {
                let fact = self.dfpn.advance(&mut tree, question, LONGEST_TURN, control);
                // A save that fails ends the search, and the last save then reports it.
                if fact.is_some()
                    || control.should_stop()
                    || self.dfpn.keep_checkpoint(control, false).is_err()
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
        match self.dfpn.board.mover() == attacker {
            true => Verdict { outcome: Outcome::Win(length), best: win.best() },
            false => {
                let best = slowest_loss.unwrap_or(win.best()).or_else(|| self.natural_move());
                Verdict { outcome: Outcome::Loss(length), best }
            }
        }
    }

    /// The move that a player would try, for when all but the fouls are equally good.
    fn natural_move(&mut self) -> Option<Cell> {
        moves::natural(&mut self.dfpn.board, &mut self.dfpn.evaluator)
    }
}
