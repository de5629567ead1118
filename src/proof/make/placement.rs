//! Writes the steps of a proof about free placement, by retracing the search.
//!
//! The table supplies the prover's moves, and whatever it has forgotten is searched again. Zones
//! are worked out afresh from the steps actually written.

use std::collections::HashMap;

use super::{Job, Output, ProveError};
use crate::search::cells::Cells;
use crate::{
    proof::format::{self, Goal, Link, Record, Rule, Step},
    rules::Cell,
    search::{
        Value,
        engine::{Engine, Resources},
        place::{
            alias::{Alias, aliases},
            defence::Defence,
            lines::Lines,
            node::Answer,
            oracle::Oracle,
            order,
            pairing::{Walk, Zeal},
            state::{Key, Side, State, Style},
            zone::{Cover, Zone},
        },
    },
};

/// The nodes for a look at what the table knows, or could find at once.
const GLANCE: u64 = 64;

pub(super) fn prove<const W: usize>(
    job: Job,
    resources: Resources,
    out: &mut Output,
) -> Result<Value, ProveError> {
    let mut oracle = Oracle::<W>::new(job.position.game(), resources)?;
    let value = out.claim(job.position, oracle.solve(job.position, job.control)?.outcome)?;
    for (player, goal) in format::parts(job.position, value) {
        let (attacker, prover) = match goal {
            Goal::Win => (player, Side::Attacker),
            Goal::Hold => (player.other(), Side::Defender),
        };
        let question = State::new(&oracle.lines, job.position, attacker);
        let (state, _) = oracle.settle(question, job.control)?.ok_or(ProveError::Stopped)?;
        let (lines, written) = (&oracle.lines, HashMap::new());
        let mut part = Part {
            job,
            oracle: &oracle,
            lines,
            out,
            prover,
            written,
            walk: Box::new(Walk::new()),
            steps: 0,
        };
        let (root, _) = part.link(state)?;
        out.write(&Record::Root(root))?;
    }
    Ok(value)
}

/// A reason why the prover succeeds, with its zone.
type Proved<T, const W: usize> = Result<(T, Zone<W>), ProveError>;

struct Part<'a, 'b, const W: usize> {
    job: Job<'a>,
    oracle: &'a Oracle<W>,
    lines: &'a Lines<W>,
    out: &'a mut Output<'b>,
    prover: Side,
    written: HashMap<Key<W>, (usize, Zone<W>)>,
    walk: Box<Walk<W>>,
    steps: usize,
}

impl<const W: usize> Part<'_, '_, W> {
    /// Writes the steps for a state in which the prover succeeds.
    fn link(&mut self, mut state: State<W>) -> Proved<Link, W> {
        if state.needs(Side::Attacker).is_empty() {
            return Ok((Link::default(), Zone::of(Cells::NONE)));
        }
        if let Some((rule, zone)) = self.answer_threats(&state)? {
            let step = Some(self.write(&state, rule, zone)?);
            return Ok((Link { pairs: Vec::new(), step }, zone));
        }
        let mut pairs = Vec::new();
        state.reduce(self.lines, |pair| pairs.push(pair));
        if self.prover == Side::Attacker {
            pairs.clear();
        }
        let twins = pairs.iter().flatten().copied().collect();
        let (mut link, mut zone) = self.link_reduced(&state)?;
        link.pairs.append(&mut pairs);
        zone.limit(twins, 0);
        Ok((link, zone))
    }

    fn link_reduced(&mut self, state: &State<W>) -> Proved<Link, W> {
        let to = |step| Link { pairs: Vec::new(), step: Some(step) };
        if let Some(&(step, zone)) = self.written.get(&state.key()) {
            return Ok((to(step), zone));
        }
        let defence = (self.prover == Side::Defender)
            .then(|| Defence::find(self.lines, state, &mut self.walk, Zeal::Dogged).ok());
        let (rule, zone) = match defence.flatten().map(|defence| (defence.answer().zone, defence)) {
            Some((zone, Defence::Potential(_))) => (Rule::Potential, zone),
            Some((zone, Defence::Pairing(pairing))) => {
                let link = Link { pairs: pairing.pairs, step: None };
                let Some(cell) = pairing.opening else { return Ok((link, zone)) };
                (Rule::Move(cell, link), zone)
            }
            None if state.mover == self.prover => {
                let (state, cell) = self.winning_move(state)?;
                self.play(&state, cell)?
            }
            None => self.cases(state)?,
        };
        let step = self.write(state, rule, zone)?;
        // Forgetting only makes the proof longer.
        if self.written.len() >= self.job.room_for::<(Key<W>, usize, Zone<W>)>() {
            self.written.clear();
        }
        self.written.insert(state.key(), (step, zone));
        Ok((to(step), zone))
    }

    /// The rule for a state in which some line needs one cell.
    fn answer_threats(&mut self, state: &State<W>) -> Result<Option<(Rule, Zone<W>)>, ProveError> {
        let is_provers_turn = state.mover == self.prover;
        if let Some(cell) = state.threats(self.lines, state.mover).first() {
            let won = (Rule::Move(cell, Link::default()), Zone::of(state.free));
            return if is_provers_turn { Ok(Some(won)) } else { Err(ProveError::Contradiction) };
        }
        let mut threats = state.threats(self.lines, state.mover.other()).iter();
        let Some(block) = threats.next() else { return Ok(None) };
        if is_provers_turn {
            return self.play(state, block).map(Some);
        }
        let (cases, mut zone) = match threats.next() {
            Some(second) => (Vec::new(), Zone::of(Cells::of(second))),
            None => {
                let (link, zone) = self.link(state.after(self.lines, block))?;
                (vec![(Some(block), link)], zone)
            }
        };
        zone.limit(Cells::of(block), 0);
        zone.keep_forcing(self.lines, state.needs(state.mover), state.free);
        Ok(Some((Rule::Cases { cases, aliases: Vec::new() }, zone)))
    }

    fn play(&mut self, state: &State<W>, cell: Cell) -> Proved<Rule, W> {
        let (link, mut zone) = self.link(state.after(self.lines, cell))?;
        zone.limit(Cells::of(cell), 0);
        Ok((Rule::Move(cell, link), zone))
    }

    /// The prover's move, with the state in the narrowest style that is known to succeed.
    fn winning_move(&self, state: &State<W>) -> Result<(State<W>, Cell), ProveError> {
        let styled = |style| State { style, ..state.clone() };
        let narrower = state.style.narrower().filter(|_| self.prover == Side::Attacker);
        let tries =
            narrower.map(|style| (style, GLANCE)).into_iter().chain([(state.style, u64::MAX)]);
        for (style, nodes) in tries {
            if let Some(best) = self.success(&styled(style), nodes).and_then(|answer| answer.best) {
                return Ok((styled(style), best.into()));
            }
        }
        // The search may have covered this move by a zone, with a win that its style misses here.
        let (state, answer) =
            self.oracle.settle(styled(Style::Any), self.job.control)?.ok_or(ProveError::Stopped)?;
        let best = answer.best.filter(|_| answer.winner == self.prover);
        Ok((state, best.ok_or(ProveError::Contradiction)?.into()))
    }

    fn success(&self, state: &State<W>, nodes: u64) -> Option<Answer<W>> {
        self.oracle.search(state, nodes, self.job.control).filter(|a| a.winner == self.prover)
    }

    /// Answers every move of the opponent: a pass if that loses, then the moves that the search
    /// refuted, then any that are left.
    fn cases(&mut self, state: &State<W>) -> Proved<Rule, W> {
        let (mut cover, mut cases) = (Cover::new(state.free), Vec::new());
        if let Some(style) = state.style.narrower().filter(|_| self.prover == Side::Attacker) {
            let passed = state.attacked_in(style);
            let nodes = if state.style == Style::Any { GLANCE } else { u64::MAX };
            if self.success(&passed, nodes).is_some() {
                let (link, zone) = self.link(passed)?;
                cover.add(Cells::NONE, &zone);
                cases.push((None, link));
            }
        }
        let alike = aliases(self.lines, state);
        let distinct = state.free - alike.iter().map(|alias| alias.cell.into()).collect();
        let moves = order::ranked(self.lines, state, distinct);
        for only_known in [true, false] {
            for &cell in &moves {
                if cover.open.has(cell) {
                    let next = state.after(self.lines, cell);
                    if !only_known || self.success(&next, 0).is_some() {
                        let (link, zone) = self.link(next)?;
                        cover.add(Cells::of(cell), &zone);
                        cases.push((Some(cell), link));
                    }
                }
            }
        }
        let mut aliases = Vec::new();
        let zone = cover.close(&alike, state.free, |alias| aliases.push(self.spelt_out(alias)));
        Ok((Rule::Cases { cases, aliases }, zone))
    }

    fn spelt_out(&self, alias: Alias) -> format::Alias {
        let (cell, like) = (alias.cell.into(), alias.like.into());
        let swaps = match alias.symmetry {
            Some(index) => as_swaps(&self.lines.symmetries[usize::from(index)]),
            None => vec![[cell, like]],
        };
        format::Alias { cell, like, swaps }
    }

    /// Gives the step's number.
    fn write(&mut self, state: &State<W>, rule: Rule, zone: Zone<W>) -> Result<usize, ProveError> {
        let symbol = |cell| match zone.0.iter().position(|set| set.has(cell)) {
            Some(level) if state.free.has(cell) => char::from(b'0' + level as u8),
            None if state.free.has(cell) => '.',
            _ if state.held[self.prover as usize].has(cell) => 'P',
            _ if state.held[self.prover.other() as usize].has(cell) => 'Q',
            _ => '-',
        };
        let board = (0..self.job.position.game().cells()).map(symbol).collect();
        let passive = state.needs(self.prover).is_empty();
        self.out.count_step(self.job.control)?;
        self.out.write(&Record::Step(Step { board, passive, rule }))?;
        self.steps += 1;
        Ok(self.steps - 1)
    }
}

/// Swaps that, one after another, take each cell to its image under `map`.
fn as_swaps(map: &[Cell]) -> Vec<[Cell; 2]> {
    let rest_of_cycle = |start: Cell| {
        std::iter::successors(Some(map[start]), |&cell| Some(map[cell]))
            .take_while(move |&c| c != start)
    };
    let starts = (0..map.len()).filter(|&start| rest_of_cycle(start).all(|cell| cell > start));
    starts.flat_map(|start| rest_of_cycle(start).map(move |cell| [start, cell])).collect()
}
