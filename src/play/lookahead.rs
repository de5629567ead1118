//! A guess at the best move, for positions that cannot be solved in time.
//!
//! This is alpha-beta over the few most appealing moves, scored by the lines that each side can
//! still complete. It prunes by rules of thumb, so it proves nothing, and its scores stay in here.

use super::{
    clock::Clock,
    field::{Field, Side, Wins},
    forcing::Forcing,
};
use crate::rules::Cell;

/// The score of a win at once. A later win scores one less for each ply.
const WIN: i64 = 1 << 60;
/// Scores past this are wins, not weights.
const DECIDED: i64 = WIN / 2;
/// How many moves are tried at the root.
const ROOT_WIDTH: usize = 20;
/// How many are tried below it.
const WIDTH: usize = 10;
/// How far past its depth the search follows threats of a fork.
const OVERRUN: i32 = 3;
/// The worth of a waiting threat, in lines that miss two markers. The first player's on an odd row
/// outweighs the second's on an even one, as it comes first when the last columns fill.
const ON_OWN_ROW: [i64; 2] = [14, 9];
const ON_OTHERS_ROW: i64 = 3;

/// How a player looks at a position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sight {
    /// Plies looked ahead, forced replies not counted.
    pub depth: i32,
    /// The same with gravity, where there are few moves to look at.
    pub depth_with_gravity: i32,
    /// Whether forcing lines and threats of a fork are followed past that depth.
    pub tactics: bool,
    /// How much weight a whim may add to a move, in empty lines.
    pub whim: i64,
}

impl Sight {
    /// As far as the time allows.
    pub const FULL: Sight = Sight { depth: 64, depth_with_gravity: 64, tactics: true, whim: 1 };
}

/// The best-looking move among the `allowed` ones, of which there is at least one.
pub(super) fn guess(
    field: &mut Field,
    allowed: impl Fn(Cell) -> bool,
    sight: Sight,
    random: &mut fastrand::Rng,
    clock: &Clock,
) -> Cell {
    let mut moves = field.moves_by_appeal();
    moves.retain(|&cell| allowed(cell));
    for side in [field.side(), 1 - field.side()] {
        if let Wins::One(cell) | Wins::Many(cell) = field.wins(side)
            && allowed(cell)
        {
            return cell;
        }
    }
    if sight.tactics {
        moves = safest(field, &moves, clock);
    }
    let mut moves: Vec<(Cell, i64)> =
        moves.into_iter().take(ROOT_WIDTH).map(|cell| (cell, random.i64(0..=sight.whim))).collect();
    let mut search = Search { clock, tactics: sight.tactics, nodes: 0, reached_horizon: true };
    let deepest = if field.has_gravity() { sight.depth_with_gravity } else { sight.depth };
    for depth in 1..=deepest {
        if moves.len() == 1 || !search.reached_horizon {
            break;
        }
        search.reached_horizon = false;
        if search.bring_best_to_front(field, &mut moves, depth).is_none_or(|s| s.abs() > DECIDED) {
            break;
        }
    }
    moves[0].0
}

/// The first `moves` that allow no forcing line or, if all do, the one that holds out longest.
fn safest(field: &mut Field, moves: &[Cell], clock: &Clock) -> Vec<Cell> {
    let (mut safe, mut longest) = (Vec::new(), (0, moves[0]));
    for &cell in moves {
        match field.after(cell, |field| Forcing::find(field, 1_000, clock)) {
            Some(win) if win.plies > longest.0 => longest = (win.plies, cell),
            Some(_) => {}
            None => safe.push(cell),
        }
        if safe.len() == ROOT_WIDTH || (!safe.is_empty() && clock.is_out()) {
            break;
        }
    }
    if safe.is_empty() { vec![longest.1] } else { safe }
}

struct Search<'a> {
    clock: &'a Clock,
    tactics: bool,
    nodes: u64,
    /// Whether a deeper search could see more.
    reached_horizon: bool,
}

impl Search<'_> {
    /// Searches each move, given with its whim. Returns the best score, unless time ran out.
    fn bring_best_to_front(
        &mut self,
        field: &mut Field,
        moves: &mut [(Cell, i64)],
        depth: i32,
    ) -> Option<i64> {
        let mut best = -2 * WIN;
        for index in 0..moves.len() {
            let (cell, whim) = moves[index];
            let floor = if best.abs() > DECIDED { best } else { best - whim };
            let score = -field.after(cell, |f| self.score(f, depth - 1, 1, -2 * WIN, -floor))?;
            if score > floor {
                best = if score.abs() > DECIDED { score } else { score + whim };
                moves[..=index].rotate_right(1);
            }
        }
        Some(best)
    }

    /// The score for the side to move, `ply` moves below the root, unless time ran out.
    fn score(
        &mut self,
        field: &mut Field,
        depth: i32,
        ply: i64,
        mut alpha: i64,
        beta: i64,
    ) -> Option<i64> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(32) && self.clock.is_out() {
            return None;
        }
        let side = field.side();
        if field.is_full() {
            let for_second = if field.is_maker_breaker() { WIN - ply } else { 0 };
            return Some(if side == 1 { for_second } else { -for_second });
        }
        match (field.wins(side), field.wins(1 - side)) {
            (Wins::One(_) | Wins::Many(_), _) => return Some(WIN - ply),
            (_, Wins::Many(_)) => return Some(ply + 1 - WIN),
            (_, Wins::One(block)) => {
                return Some(
                    -field.after(block, |f| self.score(f, depth, ply + 1, -beta, -alpha))?,
                );
            }
            (Wins::None, Wins::None) => {}
        }
        if self.tactics
            && (depth <= 0 || !field.has_gravity())
            && let Some(win) = Forcing::glance(field, self.clock)
        {
            return Some(WIN + 1 - ply - win.plies as i64);
        }
        let defences = (self.tactics && depth > -OVERRUN).then(|| fork_defences(field)).flatten();
        let moves = match defences {
            Some(moves) => moves,
            None if depth > 0 => field.moves().collect(),
            None => {
                self.reached_horizon = true;
                return Some(estimate(field));
            }
        };
        let mut best = ply + 3 - WIN;
        for (index, cell) in most_appealing(field, moves).into_iter().enumerate() {
            let mut look = |depth, alpha: i64, beta: i64| {
                Some(-field.after(cell, |f| self.score(f, depth, ply + 1, -beta, -alpha))?)
            };
            // Later moves seldom turn out best, so they first get a narrow, shallower look.
            let reduction = i32::from(index >= 3 && depth >= 3);
            if index > 0 {
                let probe = look(depth - 1 - reduction, alpha, alpha + 1)?;
                if probe <= alpha {
                    best = best.max(probe);
                    continue;
                }
            }
            best = best.max(look(depth - 1, alpha, beta)?);
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }
}

fn most_appealing(field: &Field, mut moves: Vec<Cell>) -> Vec<Cell> {
    let key = |&cell: &Cell| (-field.appeal(cell), cell);
    if moves.len() > WIDTH {
        moves.select_nth_unstable_by_key(WIDTH, key);
        moves.truncate(WIDTH);
    }
    moves.sort_unstable_by_key(key);
    moves
}

/// If the other side is about to make two threats at once, the moves that might stop it: those on
/// the lines of every such fork, and threats of one's own.
fn fork_defences(field: &Field) -> Option<Vec<Cell>> {
    let (side, other) = (field.side(), 1 - field.side());
    if field.has_gravity() || field.total(other).twos < 2 {
        return None;
    }
    let mut blocks: Option<Vec<Cell>> = None;
    for fork in field.moves().filter(|&cell| field.at(other, cell).twos >= 2) {
        let mut cells: Vec<Cell> = field.partners(other, fork).collect();
        if cells.iter().any(|&cell| cell != cells[0]) {
            cells.push(fork);
            cells.retain(|cell| blocks.as_ref().is_none_or(|blocks| blocks.contains(cell)));
            blocks = Some(cells);
        }
    }
    let blocks = blocks?;
    Some(field.moves().filter(|&c| blocks.contains(&c) || field.at(side, c).twos > 0).collect())
}

/// The score of a quiet position for the side to move.
fn estimate(field: &Field) -> i64 {
    let (own, other) = (field.side(), 1 - field.side());
    if !field.has_gravity() {
        // Whoever moves can put their lines to use first.
        return field.total(own).weight * 3 / 2 - field.total(other).weight;
    }
    // A threat is worth what its place makes it, however many lines end there.
    let lines =
        |side| field.total(side).weight - i64::from(field.total(side).ones) * field.weight(1);
    let threats = waiting_threats(field);
    lines(own) - lines(other) + (threats[own] - threats[other]) * field.weight(2)
}

/// With gravity, what each side's threats are worth while they wait for their columns to fill.
///
/// If the columns fill up in turn, the first player gets the odd rows from the bottom and the
/// second the even ones. A threat on one's own row is likely to be carried out, so that nothing
/// above it counts.
fn waiting_threats(field: &Field) -> [i64; 2] {
    let mut worth = [0; 2];
    if field.total(0).ones + field.total(1).ones == 0 {
        return worth;
    }
    for column in field.columns() {
        for (row, cell) in column {
            let owner: Side = row % 2;
            worth[1 - owner] += i64::from(field.at(1 - owner, cell).ones > 0) * ON_OTHERS_ROW;
            if field.at(owner, cell).ones > 0 {
                worth[owner] += ON_OWN_ROW[owner];
                break;
            }
        }
    }
    worth
}
