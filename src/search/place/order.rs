//! Which moves to try, and a first guess at the effort of each. Guesses only steer the search.

use super::{
    cells::Cells,
    cpu,
    lines::Lines,
    node::Child,
    potential::{self, ONE},
    state::{Side, State, Style},
    tune,
};

/// The moves that the mover's style allows.
pub(super) fn candidates<const W: usize>(lines: &Lines<W>, state: &State<W>) -> Cells<W> {
    let needs = state.needs(Side::Attacker);
    let widest = match (state.mover, state.style) {
        (Side::Defender, _) | (_, Style::Any) => return state.free,
        (_, Style::Fours) => 2,
        (_, Style::Threes) => 3,
        (_, Style::Twos) => 4,
    };
    // One move answers a single line, unless that line is a four.
    let (mut once, mut twice) = (Cells::NONE, needs.span(lines, 2));
    for size in 3..=widest.min(lines.longest) {
        needs.each(size, |line| {
            twice |= once & lines.cells[line];
            once |= lines.cells[line];
        });
    }
    twice & state.free
}

/// The `moves`, of which there is at least one, with efforts guessed from the potential.
pub(super) fn children<const W: usize>(
    lines: &Lines<W>,
    state: &State<W>,
    moves: Cells<W>,
) -> Vec<Child> {
    let [attacker, defender] = &state.needs;
    let mut children = Vec::with_capacity(moves.len());
    let own = [tune(10, 0.5), tune(11, 0.5)][state.mover as usize];
    let (mut top, mut top_share) = (f32::MIN_POSITIVE, 0.0f32);
    let total = cpu::fast(
        #[inline(always)]
        || {
            for cell in moves.iter() {
                let through = lines.through(cell);
                let share = potential::share(attacker, through) as f32;
                let merit = share + own * potential::share(defender, through) as f32;
                (top, top_share) = (top.max(merit), top_share.max(share));
                children.push(Child {
                    cell: cell as u16,
                    visitors: 0,
                    effort: [merit; 2],
                    work: 0,
                });
            }
            potential::total(attacker) as f32
        },
    );
    let sign = if state.mover == Side::Attacker { 1.0 } else { -1.0 };
    let danger = ((total + sign * top_share / 2.0) / ONE as f32).clamp(0.25, 16.0).ln();
    let (base, spread) = match (state.style, state.mover) {
        (Style::Any, Side::Attacker) => {
            ([-tune(12, 2.0) * danger, tune(13, 8.0) * danger], [tune(14, 4.0), -tune(15, 4.0)])
        }
        (Style::Any, Side::Defender) => (
            [-tune(12, 2.0) * danger + tune(22, 0.0), tune(13, 8.0) * danger + tune(23, 0.0)],
            [-tune(16, 4.0), tune(17, 4.0)],
        ),
        (_, Side::Attacker) => ([tune(24, 0.0), 0.0], [tune(18, 3.0), -tune(19, 1.0)]),
        (_, Side::Defender) => ([0.0, tune(25, 0.0)], [-tune(20, 1.0), tune(21, 1.0)]),
    };
    for child in &mut children {
        let shortfall = 1.0 - child.effort[0] / top;
        child.effort = [0, 1].map(|side| (base[side] + spread[side] * shortfall).exp());
    }
    children
}
