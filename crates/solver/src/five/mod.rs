//! Solves five in a row by giving turns to several searches: for threats, for strategies with quiet
//! moves, and over lines.

mod planner;

use inarow_engine::{
    By, Control, Engine, Forced, Resources, SolveError, Verdict, checkpoint::WORTH_SAVING,
};
use inarow_gomoku::{
    exact::{
        dfpn::Dfpn,
        question::{Fact, Question, Style},
    },
    strategy::Strategist,
};
use inarow_rules::{Board, Game, Outcome, Player, Position};

use self::planner::{Plan, Planner};

/// The nodes of the first turn. Turns double up to [`Dfpn::LONGEST_TURN`].
const FIRST_TURN: u64 = 256;
/// With no more free points than this, a draw is likely, which the search over lines proves best.
pub const CRAMPED: usize = 81;

/// The first turn that the search for a strategy has. It gets many nodes for one, as they are cheaper.
const STRATEGY_TURN: u64 = 16 * FIRST_TURN;
const STRATEGY_SHARE: u64 = 64;

pub struct Five {
    dfpn: Dfpn,
    planner: Planner,
    /// The half of the memory that `dfpn` leaves, and the search that has it now.
    spare: Resources,
    second: Option<Second>,
    uses_book: bool,
}

/// The searches that take turns to have the spare memory.
enum Second {
    /// The positional engine. It is sound for freestyle, and under any rule for Maker-Breaker.
    Lines(Box<dyn Engine>),
    /// The search for strategies with quiet moves.
    Strategies(Box<Strategist>),
}

/// One way to settle whether a player wins.
enum Attempt {
    Search(Style),
    /// A defender who can keep every window from being filled does not lose, unless by a foul.
    Breaker(Position),
    /// In freestyle, the search over lines answers for both players.
    Lines,
    /// So does the search for a strategy, on an open board, but only with a win.
    Strategy,
}

impl Engine for Five {
    fn solve(&mut self, position: &Position, control: &Control) -> Result<Verdict, SolveError> {
        let is_positional = position.game().is_positional();
        self.dfpn.board.load(position);
        let is_open = suits_strategist(position, control);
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
            let control = &hand_over(control);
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
        Ok(self.dfpn.force(position, attacker, by, control))
    }
}

impl Five {
    pub fn new(game: &Game, resources: Resources, uses_book: bool) -> Result<Five, SolveError> {
        let spare = Resources { memory: resources.memory / 2, ..resources };
        let memory = resources.memory - spare.memory;
        let dfpn = Dfpn::new(game, Resources { memory, ..resources })
            .map_err(|source| SolveError::Memory { bytes: memory, source })?;
        Ok(Five { dfpn, planner: Planner::default(), spare, second: None, uses_book })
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
                let is_vcf = matches!(attempt, Attempt::Search(Style::Fours));
                let nodes = if index == 0 || is_vcf { turn } else { turn / 8 };
                let is_cramped = self.dfpn.board.free_count() <= CRAMPED;
                let for_lines = control.for_nodes(if is_cramped { turn } else { turn / 256 });
                let (fact, is_final) = match attempt {
                    Attempt::Search(style) => {
                        let question = Question::within(attacker, *style, control.enough());
                        (self.dfpn.settle(question, nodes, control), *style == Style::Any)
                    }
                    Attempt::Strategy if turn < STRATEGY_TURN => (None, false),
                    Attempt::Strategy => {
                        match self.plan(position, &control.for_nodes(STRATEGY_SHARE * turn))? {
                            Plan::Won(won) if won.is_enough_for(control) => return Ok(won),
                            Plan::Won(won) if control.enough().is_none() => {
                                return Ok(self.dfpn.shorten(won, control));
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
                        let styles = [Style::Fours, Style::Threats, Style::Any];
                        return Ok(self.dfpn.measure(attacker, win, &styles, control));
                    }
                    Some(Fact::Holds { best }) if is_final => {
                        attempts.retain(|&(other, _)| other != attacker);
                        defence = if attacker == position.to_move() { defence } else { best };
                    }
                    Some(_) => drop(attempts.remove(index)),
                    None if control.should_stop() => return Ok(Verdict::UNKNOWN),
                    None => index += 1,
                }
            }
            turn = (2 * turn).min(Dfpn::LONGEST_TURN);
        }
        Ok(Verdict { outcome: Outcome::Draw, best: defence.or_else(|| self.dfpn.natural_move()) })
    }

    fn plan(&mut self, position: &Position, control: &Control) -> Result<Plan, SolveError> {
        if !matches!(&self.second, Some(Second::Strategies(kept)) if !kept.library.is_full()) {
            self.second = None;
            let strategist = Strategist::new(position.game(), self.spare, self.uses_book)?;
            self.second = Some(Second::Strategies(Box::new(strategist)));
        }
        let Some(Second::Strategies(strategist)) = &mut self.second else { unreachable!() };
        self.planner.advance(position, &mut self.dfpn.board, strategist, control)
    }

    fn lines(&mut self) -> Result<&mut dyn Engine, SolveError> {
        if !matches!(self.second, Some(Second::Lines(_))) {
            self.second = None;
            // Maker-Breaker has no rule but freestyle.
            let game =
                self.dfpn.board.game().clone().with_maker_breaker(true).with_maker_breaker(false);
            self.second = Some(Second::Lines(inarow_positional::engine(&game, self.spare)?));
        }
        let Some(Second::Lines(lines)) = &mut self.second else { unreachable!() };
        Ok(lines.as_mut())
    }

    /// The attempts on a position, the most promising first.
    fn attempts(&mut self, position: &Position) -> Vec<(Player, Attempt)> {
        let (game, mover) = (position.game(), position.to_move());
        let ahead =
            if self.dfpn.evaluator.value(&self.dfpn.board) > -1.0 { mover } else { mover.other() };
        let mut attempts = Vec::new();
        for attacker in [ahead, ahead.other()] {
            attempts.extend(
                [Style::SlowThreats, Style::Fours, Style::Any]
                    .map(|style| (attacker, Attempt::Search(style))),
            );
            if !game.is_positional() && !game.rule().restricts(attacker.other()) {
                let disarmed = game.clone().with_maker_breaker(true).with_first(attacker);
                let board = Board::new(disarmed, position.board().cells().into());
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
}

/// Whether the search for a strategy is the one to try on a position that is not over. It leaves
/// alone a checkpoint that another has begun.
pub fn suits_strategist(position: &Position, control: &Control) -> bool {
    let game = position.game();
    game.is_five_in_a_row()
        && game.is_monotone()
        && game.cells() - position.ply() > CRAMPED
        && Strategist::owns_checkpoint(control) != Some(false)
}

/// The work for a search that goes on where the search for a strategy has given up. If the
/// checkpoint is the latter's, it gets a file beside it.
pub fn hand_over(control: &Control) -> Control {
    match control.checkpoint().filter(|_| Strategist::owns_checkpoint(control) == Some(true)) {
        Some(path) => {
            let mut beside = path.to_owned();
            beside.as_mut_os_string().push(".lines");
            control.clone().saved_in(Some(beside))
        }
        None => control.clone(),
    }
}
