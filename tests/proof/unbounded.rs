//! Proofs for the whole plane: forgeries, and strategies played out on a board with no edge.

use std::{
    collections::HashMap,
    env, fs,
    io::{self, Read},
};

use flate2::read::GzDecoder;
use inarow::{
    Game, Kind, Player, Query, Solver,
    notation::{Setup, Size},
    proof::Prover,
    search::{SolveError, Value},
};
use inarow_check::format::{Header, Play, Record};
use serde_json::{Value as Json, json};

use super::forgeries::check;

const SIDE: usize = 19;
/// The middle point.
const M: usize = SIDE * SIDE / 2;

/// The reason for refusing `plays`, as a proof that X wins with these stones on a window of 19x19.
fn refusal(
    unbounded: bool,
    [x, o]: [&[usize]; 2],
    to_move: &str,
    plays: &[Json],
) -> Option<String> {
    let symbol = |cell| {
        if x.contains(&cell) {
            'X'
        } else if o.contains(&cell) {
            'O'
        } else {
            '.'
        }
    };
    let game = Game::gomoku(SIDE, SIDE, 5).unwrap();
    let header = json!({
        "format": "inarow-proof", "version": 5,
        "game": if unbounded { game.unbounded().unwrap() } else { game },
        "position": (0..SIDE * SIDE).map(symbol).collect::<String>(),
        "to_move": to_move, "value": if to_move == "X" { "win" } else { "loss" },
    });
    let plays = plays.iter().map(|play| format!("{}\n", json!({ "play": play })));
    let text = format!("{header}\n{}\"end\"", plays.collect::<String>());
    check(&text).err().map(|error| error.to_string())
}

#[track_caller]
fn assert_refused(refusal: Option<String>, reason: &str) {
    assert!(refusal.as_ref().is_some_and(|given| given.contains(reason)), "{refusal:?}");
}

const THREE: [usize; 3] = [M - 1, M, M + 1];
const FOUR: [usize; 4] = [M - 1, M, M + 1, M + 2];

/// The two fives of `FOUR`, and then `more`.
fn after_fives(more: &[Json]) -> Vec<Json> {
    let five = |cell| json!({"cell": cell, "own": FOUR, "uses": 9});
    [&[five(M - 2), five(M + 3)], more].concat()
}

/// Makes an open four of `THREE`.
fn open_four(pairs: &[[usize; 2]]) -> Json {
    json!({"cell": M + 2, "cases": [[[M - 2], [1, 0]]], "rest": [0, 0], "pairs": pairs, "uses": 9})
}

#[test]
fn the_edge_of_the_window_blocks_nobody() {
    // O's four runs into the left edge.
    let stones: [&[usize]; 2] = [&[M - 1, M, M + 1, 4], &[0, 1, 2, 3]];
    let plays = after_fives(&[open_four(&[])]);
    assert_eq!(refusal(false, stones, "X", &plays), None);
    assert_refused(refusal(true, stones, "X", &plays), "does not meet the terms");
    assert_eq!(refusal(true, [stones[0], &[0, 1, 2]], "X", &plays), None);
    // A five needs all of its cells.
    let short = [json!({"cell": 0, "own": [1, 2]})];
    assert_refused(refusal(true, [&[1, 2], &[]], "X", &short), "must make five");
}

#[test]
fn a_pair_stops_only_the_lines_through_both_of_its_cells() {
    let with = |o: &[usize], pairs: &[[usize; 2]]| {
        refusal(true, [&THREE, o], "X", &after_fives(&[open_four(pairs)]))
    };
    let [a, b, c] = [2, 3, 4].map(|x| 2 * SIDE + x + 4);
    assert_eq!(with(&[a, b, c], &[]), None);
    // With one cell of this pair, O has an open four.
    assert_refused(with(&[a, b, c], &[[c + 1, c + 1 + SIDE]]), "does not meet the terms");
    assert_refused(with(&[a, b, c], &[[a - 1, c + 1]]), "does not meet the terms");
    assert_refused(with(&[a], &[[a, b]]), "does not meet the terms");
    for pair in [[a, a], [a, M - 2], [a, M], [a, M + 2]] {
        assert_refused(with(&[], &[pair]), "not spare");
    }
    assert_refused(with(&[], &[[a, b], [b, c]]), "not spare");
    let bounded = refusal(false, [&THREE, &[]], "X", &after_fives(&[open_four(&[[a, b]])]));
    assert_refused(bounded, "only the unbounded board");
}

#[test]
fn only_a_first_stone_beyond_all_reach_is_far() {
    // The five on the left names cells up to 2 from the middle, so those up to 8 are not far.
    let far = |radius: usize, more: Json| {
        let is_near =
            |&cell: &usize| [cell % SIDE, cell / SIDE].iter().all(|at| at.abs_diff(9) <= radius);
        let is_other = |cell: &usize| !FOUR.contains(cell) && *cell != M - 2;
        let others: Vec<usize> = (0..SIDE * SIDE).filter(is_near).filter(is_other).collect();
        let mut play =
            json!({"cases": [[[M - 2], [1, 0]], [others, [0, 0]]], "rest": [0, 0], "far": true});
        play.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        play
    };
    let with = |o: &[usize], plays: &[Json]| refusal(true, [&FOUR, o], "O", &after_fives(plays));
    assert_eq!(with(&[], &[far(8, json!({}))]), None);
    assert_refused(with(&[], &[far(7, json!({}))]), "is not far");
    assert_refused(with(&[0], &[far(8, json!({}))]), "first stone");
    assert_refused(with(&[], &[far(8, json!({"pairs": [[0, 1]]}))]), "has no pairs");
    let cited = [far(8, json!({"cell": 0, "uses": 1})), json!({"rest": [2, 0]})];
    assert_refused(with(&[], &cited), "cites no play");
}

#[test]
fn the_unbounded_board_is_only_for_proofs_of_freestyle() {
    let setup = |kind| Setup::new(kind).with_size(Size::Unbounded);
    let start = setup(Kind::Gomoku).position("start").unwrap();
    assert!(matches!(Solver::new().solve(&start, &Query::new()), Err(SolveError::Unbounded)));
    assert!(inarow::play::supports(start.game()).is_err());
    for wrong in [
        setup(Kind::Connect4),
        setup(Kind::Skip),
        setup(Kind::Gomoku).with_rule(inarow::rules::Rule::Renju),
        setup(Kind::Gomoku).with_maker_breaker(true),
    ] {
        assert!(wrong.game().unwrap_err().to_string().contains("unbounded board"), "{wrong:?}");
    }
}

type Point = [i32; 2];

const DIRECTIONS: [Point; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];
/// By the distance between two stones of a row, less 1: the pairs that keep them harmless. They count
/// from the first stone towards the second.
const PAIRS: [&[[i32; 2]]; 4] = [
    &[[-2, -1], [2, 3]],
    &[[-2, -1], [1, 3], [4, 5]],
    &[[-2, -1], [1, 2], [4, 5]],
    &[[-2, -1], [1, 2], [5, 6]],
];

/// The rule for a far stone rests on this.
#[test]
fn every_line_has_a_whole_pair_or_at_most_one_given_cell() {
    for (pairs, distance) in PAIRS.into_iter().zip(1..) {
        let given = [&[0, distance], pairs.as_flattened()].concat();
        assert!(given.iter().all(|cell| cell.abs() <= 6));
        for line in (-12..12).map(|start| start..start + 5) {
            let is_stopped = pairs.iter().any(|pair| pair.iter().all(|cell| line.contains(cell)));
            assert!(is_stopped || given.iter().filter(|cell| line.contains(cell)).count() <= 1);
        }
    }
}

fn along([x, y]: Point, [right, down]: Point, steps: i32) -> Point {
    [x + right * steps, y + down * steps]
}

#[derive(Default)]
struct Plane(HashMap<Point, Player>);

impl Plane {
    /// For each line through `point` that the other has no stone in, the stones of `player`.
    fn counts(&self, point: Point, player: Player) -> impl Iterator<Item = u32> {
        let lines = DIRECTIONS.into_iter().flat_map(|way| (-4..=0).map(move |start| (way, start)));
        lines.filter_map(move |(way, start)| {
            let mut held = (start..start + 5).filter_map(|i| self.0.get(&along(point, way, i)));
            held.try_fold(0, |count, &holder| (holder == player).then_some(count + 1))
        })
    }

    /// Whether the stone makes five. A player who has the point already gains nothing.
    fn place(&mut self, point: Point, player: Player) -> bool {
        assert_eq!(
            self.0.insert(point, player).unwrap_or(player),
            player,
            "{point:?} in {:?}",
            self.0
        );
        self.counts(point, player).any(|count| count == 5)
    }

    /// O's move. He blocks a four, and otherwise weighs his own lines against X's by his `zeal`.
    fn reply(&self, zeal: u32, random: &mut fastrand::Rng) -> Point {
        let stones = self.0.keys().flat_map(|&stone| DIRECTIONS.map(|way| (stone, way)));
        let mut points: Vec<Point> =
            stones.flat_map(|(stone, way)| [-2, -1, 1, 2].map(|i| along(stone, way, i))).collect();
        points.sort_unstable();
        points.dedup();
        let worth = |point, player, factor: u32| {
            let weight = |count| if count == 4 { 1 << 24 } else { factor << (3 * count) };
            self.counts(point, player).filter(|&count| count > 0).map(weight).sum::<u32>()
        };
        let free = points.into_iter().filter(|point| !self.0.contains_key(point));
        let mut liking = |&point: &Point| {
            2 * worth(point, Player::O, zeal) + worth(point, Player::X, 4) + random.u32(..400)
        };
        free.max_by_key(|point| liking(point)).unwrap()
    }
}

/// Follows a proof as X, as the manual says to, against a defender who begins on `first`.
fn play_out(proof: &[&str], first: Point, random: &mut fastrand::Rng) {
    let header: Header = serde_json::from_str(proof[0]).unwrap();
    let (side, zeal) = (header.game.width(), 1 << random.u32(..7));
    let point = |cell: usize| [cell % side, cell / side].map(|at| at as i32 - side as i32 / 2);
    let stones = header.position.replace('/', "");
    let mut plane =
        Plane(stones.match_indices('X').map(|(cell, _)| (point(cell), Player::X)).collect());
    let (mut number, mut turns, mut pairs) = (proof.len() - 3, Vec::new(), Vec::new());
    // Unless the proof begins on the empty board, that stone is far, and is there from the start.
    let mut opening = Some(first).filter(|_| plane.0.is_empty());
    let mut far = Some(first).filter(|_| opening.is_none() && !plane.place(first, Player::O));
    loop {
        let Ok(Record::Play(play)) = serde_json::from_str(proof[1 + number]) else { panic!() };
        let Play { cell, cases, rest, .. } = play;
        let turned =
            |cell| point(turns.iter().rfold(cell, |cell, &turn| header.game.turned(turn, cell)));
        pairs.extend(play.pairs.iter().map(|pair| pair.map(turned)));
        let mut own = turned(cell.unwrap());
        let reply = loop {
            if plane.place(own, Player::X) {
                return;
            }
            let reply = opening.take().unwrap_or_else(|| plane.reply(zeal, random));
            assert!(!plane.place(reply, Player::O), "O has five: {:?}", plane.0);
            match pairs.iter().find(|pair: &&[Point; 2]| pair.contains(&reply)) {
                Some(pair) => own = pair[usize::from(pair[0] == reply)],
                None => break reply,
            }
        };
        let case = cases.iter().find(|(cells, _)| cells.iter().any(|&cell| turned(cell) == reply));
        if let Some(stone) = far.take_if(|_| case.is_none()) {
            let ways = DIRECTIONS.into_iter().flat_map(|way| [way, way.map(|step| -step)]);
            for (way, distance) in ways.flat_map(|way| (1..=4).map(move |distance| (way, distance)))
            {
                let added =
                    PAIRS[distance - 1].iter().map(|pair| pair.map(|i| along(stone, way, i)));
                pairs.extend(added.filter(|_| along(stone, way, distance as i32) == reply));
            }
        } else if play.far && case.is_none() {
            far = Some(reply);
        }
        let cited = case.map_or_else(|| rest.unwrap(), |case| case.1);
        number = cited.0;
        turns.push(cited.1);
    }
}

fn play_games(proof: &[u8], games: u64, first: impl Fn(&mut fastrand::Rng) -> Point) {
    let mut text = String::new();
    GzDecoder::new(proof).read_to_string(&mut text).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    for random in &mut (0..games).map(fastrand::Rng::with_seed).collect::<Vec<_>>() {
        play_out(&lines, first(random), random);
    }
}

#[test]
fn a_strategy_beats_defenders_who_build_threats_far_away() {
    // X has one stone, and is to move. This is the strategy that a far stone gets.
    let mut cells = vec!['.'; Size::WINDOW.pow(2)];
    let middle = cells.len() / 2;
    cells[middle] = 'X';
    let setup = Setup::new(Kind::Gomoku).with_size(Size::Unbounded).with_to_move(Player::X);
    let (position, mut proof) = (setup.position(&String::from_iter(cells)).unwrap(), Vec::new());
    Prover::new(Solver::new()).prove(&position, &Query::new(), &mut proof).unwrap();
    play_games(&proof, 40, |random| [random.i32(22..30), random.i32(-30..30)]);
}

#[test]
fn a_two_that_the_engines_cannot_see_is_paired_off() {
    // X's two stones alone make no three, so O has time for one of his own.
    let setup = Setup::new(Kind::Gomoku).with_size(Size::Unbounded);
    let position = setup.position("w23 g7 v22 h8").unwrap();
    let theorem = Prover::new(Solver::new()).prove(&position, &Query::new(), io::sink());
    assert_eq!(theorem.unwrap().value, Value::Win);
}

#[test]
#[ignore = "it needs the proof of the empty board, in the file that INAROW_PROOF names"]
fn the_whole_proof_beats_every_defender() {
    let first = |random: &mut fastrand::Rng| loop {
        let reach = random.i32(1..26);
        let point = [0; 2].map(|_| random.i32(-reach..=reach));
        if point != [0, 0] {
            return point;
        }
    };
    play_games(&fs::read(env::var("INAROW_PROOF").unwrap()).unwrap(), 2000, first);
}
