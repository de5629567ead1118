//! The first look at a state: settles it if a rule or a narrower search can, or lists its moves.

use super::{
    alias::aliases,
    cells::Cells,
    cpu,
    dfpn::{Progress, Searcher},
    lines::Lines,
    node::{Answer, Node},
    order, pairing, potential,
    state::{Side, State, Style},
    tune,
    zone::Cover,
};
use crate::rules::Cell;

/// A defence that needs no search.
pub(crate) enum Defence<const W: usize> {
    /// The potential, counting only these cells as free.
    Potential(Cells<W>),
    Pairing(Vec<[Cell; 2]>),
}

impl<const W: usize> Defence<W> {
    /// Looks for one in a state with the attacker to move and no threats.
    pub fn find(lines: &Lines<W>, state: &State<W>) -> Option<Self> {
        let needs = state.needs(Side::Attacker);
        cpu::fast(
            #[inline(always)]
            || match pairing::find(lines, needs, state.free) {
                Some(pairs) => Some(Defence::Pairing(pairs)),
                None => potential::defence(lines, needs, state.free).map(Defence::Potential),
            },
        )
    }

    /// The cells that it plays on.
    pub fn cells(&self) -> Cells<W> {
        match self {
            Defence::Potential(cells) => *cells,
            Defence::Pairing(pairs) => pairs.iter().flatten().copied().collect(),
        }
    }
}

impl Style {
    /// The style in which this style's threats are carried out.
    pub(crate) fn narrower(self) -> Option<Style> {
        match self {
            Style::Fours => None,
            Style::Threes | Style::Any => Some(Style::Fours),
            Style::Twos => Some(Style::Threes),
        }
    }
}

impl<const W: usize> Searcher<'_, W> {
    /// The node for a reduced state without threats, or the reason why it needs none.
    pub fn expand(&mut self, state: &State<W>) -> Result<Node<W>, Progress<W>> {
        let held = |cells| Err(Progress::Answer(Answer::held(cells)));
        let (lines, attacks) = (self.lines, state.mover == Side::Attacker);
        if state.needs(Side::Attacker).is_empty() {
            return held(Cells::NONE);
        }
        if attacks && state.style == Style::Any {
            if let Some(defence) = Defence::find(lines, state) {
                return held(defence.cells());
            }
            if tune(27, 0.0) > 0.0
                && !state.needs(Side::Defender).is_empty()
                && let Some(answer) = self.solve(state.disarmed(), tune(27, 0.0) as u64)
                && answer.winner == Side::Defender
            {
                return Err(Progress::Answer(answer));
            }
        }
        let threat = self.narrower_win(state)?;
        match threat {
            Some(win) if attacks => return Err(Progress::Answer(win)),
            // The attacker's last move threatened nothing, so its style does not allow it.
            None if !attacks && state.style != Style::Any => return held(Cells::ALL),
            _ => {}
        }
        let aliases = aliases(lines, state);
        let moves = order::candidates(lines, state);
        let mut distinct = moves - aliases.iter().map(|alias| alias.cell.into()).collect();
        if moves.is_empty() {
            return held(Cells::ALL);
        }
        if let Some(win) = threat {
            distinct &= win.zone.core();
        }
        let mut node = Node {
            children: order::children(lines, state, distinct),
            aliases,
            cover: Cover::new(moves),
            longest: (0, None),
            work: 0,
            answer: None,
        };
        if let Some(win) = threat {
            node.learn(state, None, win);
        }
        Ok(node)
    }

    /// The win that the attacker has in a narrower style, if it is given the move.
    fn narrower_win(&mut self, state: &State<W>) -> Result<Option<Answer<W>>, Progress<W>> {
        let Some(style) = state.style.narrower() else { return Ok(None) };
        let nodes = match state.style {
            Style::Any => [tune(28, 0.0), tune(29, 0.0)][state.mover as usize] as u64,
            _ => u64::MAX,
        };
        if nodes == 0
            || style == Style::Fours && state.needs(Side::Attacker).rows().all(|row| row[2] == 0)
        {
            return Ok(None);
        }
        match self.solve(state.attacked_in(style), nodes) {
            None if self.must_return() => Err(Progress::Open(None)),
            answer => Ok(answer.filter(|answer| answer.winner == Side::Attacker)),
        }
    }
}
