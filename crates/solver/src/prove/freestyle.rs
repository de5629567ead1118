//! Writes a win on an open freestyle board, and reads such proofs back as lemmas.

use std::io::Read;

use inarow_check::{
    self,
    format::{Cited, Play, Record},
};
use inarow_engine::{Control, Query, Resources, SolveError};
use inarow_gomoku::strategy::{
    Ending, Strategist,
    library::Library,
    step::{Answers, Link, Plan},
    windows::Windows,
};
use inarow_rules::{Cell, Game, Length, Outcome, Player, Position};

use super::{Job, Output, ProveError, Prover};
use crate::five::suits_strategist;

impl Prover {
    /// Positions whose proofs make up nearly all of the work of proving `position`. They can be
    /// proved anywhere, and then be [learnt](Prover::learn).
    ///
    /// They are the replies to the move that the prover will try first, less symmetric ones. There
    /// are none unless this is an open board of freestyle gomoku that the player to move seems to
    /// win. Of `query`, the time limit and the monitor apply.
    pub fn lemmas(
        &mut self,
        position: &Position,
        query: &Query,
    ) -> Result<Vec<Position>, ProveError> {
        super::supports(position.game())?;
        let control = &Control::new(query).unsaved();
        if position.is_over() || !suits_strategist(position, control) {
            return Ok(Vec::new());
        }
        let first = self.strategist(position.game())?.first_move(position, control);
        let Some(next) = first.and_then(|cell| position.after(cell).ok()) else {
            return if control.should_stop() { Err(ProveError::Stopped) } else { Ok(Vec::new()) };
        };
        let least_equal = next.least_equal();
        // On the unbounded board, further replies are answered by mending one strategy.
        let (side, is_bounded) = (position.game().width(), !position.game().is_unbounded());
        let is_near = |&reply: &Cell| {
            is_bounded || [reply % side, reply / side].iter().all(|at| at.abs_diff(side / 2) <= 7)
        };
        let lemmas = next
            .moves()
            .filter(|&reply| least_equal[reply] == reply)
            .filter(is_near)
            .filter_map(|reply| next.after(reply).ok());
        Ok(lemmas.filter(|lemma| suits_strategist(lemma, control)).collect())
    }

    /// Takes in the `proof` of one of the [`lemmas`](Prover::lemmas), so that later proofs of that game
    /// need not search for it. Other kinds of proof are passed over. A false lemma can make no proof
    /// false.
    pub fn learn(&mut self, proof: impl Read) -> Result<(), ProveError> {
        self.read_win(proof).map(drop)
    }

    /// The position and the strategy of a proof, if it is made of freestyle's plays.
    #[doc(hidden)]
    pub fn read_win(&mut self, proof: impl Read) -> Result<Option<(Position, Link)>, ProveError> {
        let (mut links, mut failure) = (Vec::new(), None);
        let read = inarow_check::read_plays(proof, |position, play| {
            if !position.game().is_monotone() {
                return Ok(());
            }
            failure = match self.strategist(position.game()) {
                Ok(Strategist { library, .. }) if library.is_full() => {
                    Some(ProveError::OutOfMemory { limit: library.steps() as u64 })
                }
                Ok(Strategist { library, .. }) => {
                    links.push(add(library, &play, &links).ok_or("the play is no strategy")?);
                    return Ok(());
                }
                Err(error) => Some(error.into()),
            };
            Err(String::new())
        });
        let position = read.map_err(|refusal| failure.unwrap_or(ProveError::Refused(refusal)))?;
        let Some(root) = links.pop() else { return Ok(None) };
        if root.step.plan.cell.is_some() {
            self.strategist(position.game())?.file(&position, &root);
        }
        Ok(Some((position, root)))
    }

    /// Writes the proof, unless the search gives up hope of a win.
    pub(super) fn write_win(&mut self, job: Job, out: &mut Output) -> Result<bool, ProveError> {
        let Job { position, control, .. } = job;
        let strategist = self.strategist(position.game())?;
        let (winner, root) = match strategist.find(position, control)? {
            Ending::Won(winner, root) => (winner, root),
            Ending::Doubtful => return Ok(false),
            Ending::Full(steps) => return Err(ProveError::OutOfMemory { limit: steps as u64 }),
            Ending::Stopped => return Err(ProveError::Stopped),
        };
        let outcome = if winner == position.to_move() { Outcome::Win } else { Outcome::Loss };
        out.claim(position, outcome(Length::Unmeasured))?;
        let steps = root.steps();
        // By their numbers in the library.
        let (mut places, mut uses) =
            (vec![0; strategist.library.numbers()], vec![0; strategist.library.numbers()]);
        for (place, step) in steps.iter().enumerate() {
            places[step.number as usize] = place;
            step.plan.links().for_each(|link| uses[link.step.number as usize] += 1);
        }
        for step in steps {
            let play = play(&step.plan, &strategist.library.windows, |link| {
                (places[link.step.number as usize], link.symmetry)
            });
            out.play(Play { uses: Some(uses[step.number as usize]), ..play }, control)?;
        }
        out.write(&Record::End).map(|()| true)
    }

    fn strategist(&mut self, game: &Game) -> Result<&mut Strategist, SolveError> {
        let is_for_it = |kept: &Strategist| kept.library.game == game.clone().with_first(Player::X);
        let strategist = match self.strategist.take().filter(is_for_it) {
            Some(kept) => kept,
            None => {
                self.solver.forget();
                let resources = Resources { memory: 2 * self.memory, ..self.solver.resources() };
                Strategist::new(game, resources, self.solver.engines.has_book())?
            }
        };
        Ok(self.strategist.insert(strategist))
    }
}

fn play(plan: &Plan, windows: &Windows, cite: impl Fn(&Link) -> Cited) -> Play {
    let list = |cells: &[u16]| cells.iter().map(|&cell| cell.into()).collect();
    let groups = plan.answers.iter().flat_map(Answers::groups);
    Play {
        cell: plan.cell.map(Cell::from),
        own: list(&plan.own),
        theirs: list(&plan.theirs),
        cases: groups.map(|(replies, link)| (replies.iter().collect(), cite(link))).collect(),
        rest: plan.answers.as_ref().map(|answers| cite(&answers.rest)),
        pairs: plan.pairs.iter().map(|pair| pair.map(Cell::from)).collect(),
        far: plan.is_far(windows),
        uses: None,
    }
}

/// The inverse of [`play`], where the plays before it are these `links`.
fn add(library: &Library, play: &Play, links: &[Link]) -> Option<Link> {
    let list = |cells: &[Cell]| {
        cells.iter().map(|&cell| cell.try_into().ok()).collect::<Option<Box<[u16]>>>()
    };
    let link = |(number, symmetry): Cited| Some(Link { symmetry, ..links.get(number)?.clone() });
    let mut cases = Vec::new();
    for (replies, cited) in &play.cases {
        let link = link(*cited)?;
        cases.extend(list(replies)?.iter().map(|&reply| (reply, link.clone())));
    }
    cases.shrink_to_fit();
    let answers = match play.rest {
        Some(rest) => Some(Answers { cases, rest: link(rest)? }),
        None => None,
    };
    let cell = list(play.cell.as_slice())?.first().copied();
    let pairs = list(play.pairs.as_flattened())?.as_chunks().0.into();
    library.add(Plan { cell, own: list(&play.own)?, theirs: list(&play.theirs)?, pairs, answers })
}
