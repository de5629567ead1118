//! Makes a strategy allow for the defender's twos and threes that are out of its way, by pairing
//! the points that would extend them.

use inarow_rules::Cell;

use super::{
    step::{Link, Plan},
    terms::{Stones, Terms},
    windows::{Set, Windows},
};

/// The most pairs that are added, and the most that are tried.
const MOST_PAIRS: usize = 6;
const MOST_TRIES: usize = 60;
/// More windows than this are more than that many pairs can stop.
const MOST_OVERLOADED: usize = 12;
/// A stone is remote if it is further than this from all of the attacker's.
const NEAR: u8 = 6;

/// Pairs that stop the defender's remote twos. He could otherwise draw the attacker there with threes,
/// out of the engines' sight.
pub(super) fn for_remote_twos(windows: &Windows, stones: &Stones) -> Vec<[Cell; 2]> {
    let own: Vec<Cell> = stones.own.iter().collect();
    let is_remote = |&cell: &Cell| own.iter().all(|&own| windows.between(own, cell) > NEAR);
    let (remote, mut tries) =
        (stones.theirs.iter().filter(is_remote).collect::<Vec<_>>(), MOST_TRIES);
    if remote.len() < 2 {
        return Vec::new();
    }
    let terms = Terms::new(windows, stones.own, Set::NONE).without_twos(windows, &remote);
    search(windows, &terms, stones, MOST_PAIRS, &mut tries).unwrap_or_default()
}

/// Pairs that stop the defender's closed threes, on points that are `spare`, and give him no other.
/// With them he has no fours to put in between, in every order.
pub(super) fn for_threes(
    windows: &Windows,
    stones: &mut Stones,
    is_spare: impl Fn(Cell) -> bool,
) -> Vec<[Cell; 2]> {
    let (mut threes, mut pairs): (Vec<usize>, Vec<[Cell; 2]>) =
        (stones.threes().collect(), Vec::new());
    for window in threes.clone() {
        // The engines see the first as the attacker's along the row, so it is the one that is shut in.
        let points =
            [2, 1, 3, 0, 4].iter().filter_map(|&at| windows.points[window].get(at).copied());
        let free = points.filter(|&cell| !stones.theirs.has(cell));
        let pair = <[Cell; 2]>::try_from(free.collect::<Vec<_>>()).ok();
        let Some(pair) =
            pair.filter(|pair| threes.contains(&window) && pair.iter().all(|&c| is_spare(c)))
        else {
            continue;
        };
        stones.toggle_pair(windows, pair);
        let left: Vec<usize> = stones.threes().collect();
        if stones.four().is_none() && left.iter().all(|window| threes.contains(window)) {
            threes = left;
            pairs.push(pair);
        } else {
            stones.toggle_pair(windows, pair);
        }
    }
    pairs.iter().for_each(|&pair| stones.toggle_pair(windows, pair));
    pairs
}

/// The plan of `link`, with these `pairs` added.
pub(super) fn with_pairs(windows: &Windows, link: &Link, pairs: &[[Cell; 2]]) -> Plan {
    let (plan, added) = (link.plan(windows), pairs.iter().map(|pair| pair.map(|cell| cell as u16)));
    Plan { pairs: plan.pairs.iter().copied().chain(added).collect(), ..plan }
}

/// The plan of `link`, with pairs that make it win on this board.
pub(super) fn pair_up(windows: &Windows, link: &Link, stones: &Stones) -> Option<Plan> {
    let terms = link.terms(windows);
    let mut tries = MOST_TRIES;
    let has_own = (terms.own - stones.own).is_empty();
    let added = has_own.then(|| search(windows, &terms, stones, MOST_PAIRS, &mut tries))??;
    Some(with_pairs(windows, link, &added))
}

/// At most so many pairs that make `terms` be met.
fn search(
    windows: &Windows,
    terms: &Terms,
    stones: &Stones,
    most: usize,
    tries: &mut usize,
) -> Option<Vec<[Cell; 2]>> {
    let overloaded: Vec<usize> = terms.overloaded(stones).take(MOST_OVERLOADED + 1).collect();
    if overloaded.is_empty() || most == 0 || overloaded.len() > MOST_OVERLOADED {
        return terms.are_met(stones).then(Vec::new);
    }
    let spare = |&window: &usize| -> (Vec<Cell>, usize) {
        let points = windows.points[window].iter().copied();
        (points.filter(|&cell| !stones.theirs.has(cell) && !terms.needs(cell)).collect(), window)
    };
    let (spare, window) = overloaded.iter().map(spare).min_by_key(|(spare, _)| spare.len())?;
    let step = |window: usize| windows.points[window].windows(2).next().map(|two| two[1] - two[0]);
    let mut pairs: Vec<[Cell; 2]> = (0..spare.len())
        .flat_map(|b| (0..b).map(move |a| [a, b]))
        .map(|at| at.map(|i| spare[i]))
        .collect();
    let stopped = |pair: &[Cell; 2]| {
        let is_stopped =
            |&&window: &&usize| pair.iter().all(|c| windows.points[window].contains(c));
        overloaded.iter().filter(is_stopped).count()
    };
    // Neighbours give the defender nothing in the windows just past them.
    pairs.sort_by_key(|pair| (pair[1] - pair[0], usize::MAX - stopped(pair)));
    pairs.into_iter().find_map(|pair| {
        *tries = tries.checked_sub(1)?;
        let next = terms.clone().with_pair(windows, pair)?;
        // A pair that gives the defender too much in a crossing window seldom leads anywhere.
        let is_along = |other| step(other) == step(window) || overloaded.contains(&other);
        next.overloaded(stones).all(is_along).then_some(())?;
        let mut pairs = search(windows, &next, stones, most - 1, tries)?;
        pairs.push(pair);
        Some(pairs)
    })
}
