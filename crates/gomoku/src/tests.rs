//! The board against the rules, and each search and pruning rule against plain minimax.

use inarow_engine::{Control, Query, Resources};
use inarow_rules::{Cell, Outcome, Player, Position, Rule};
use inarow_testing::Minimax;
use inarow_testing::{gomoku as game, sharp, sharp_positions as positions};

use crate::{
    alphabeta::{DECIDED, Limits, Searcher},
    board::{Board, Points},
    exact::{
        dfpn::Dfpn,
        question::{Fact, Question, Style},
    },
    network::{Evaluator, Network},
    pattern::Marks,
    vcf::Vcf,
};

pub(super) const SMALL: Resources = Resources { threads: 1, memory: 1 << 20 };

pub(super) fn control() -> Control {
    Control::new(&Query::new())
}

/// The plies in which `attacker` wins.
pub(super) fn plies_for(
    attacker: Player,
    position: &Position,
    minimax: &mut Minimax,
) -> Option<u16> {
    let outcome = minimax.outcome(position);
    let wins = matches!(outcome, Outcome::Win(_)) == (attacker == position.to_move());
    outcome.plies().filter(|_| wins).map(|plies| plies as u16)
}

/// The position with one cell changed at random, unless that ends the game.
pub(super) fn changed(position: &Position, random: &mut fastrand::Rng) -> Option<Position> {
    let mut held = position.board().cells().to_vec();
    let cell = random.usize(..held.len());
    held[cell] = random.choice([None, Some(Player::X), Some(Player::O)]).unwrap();
    let board = inarow_rules::Board::new(position.game().clone(), held).unwrap();
    Position::set_up(board, position.to_move()).ok().filter(|position| !position.is_over())
}

/// The position with more stones for `player`, unless they end the game.
fn with_stones(position: &Position, player: Player, cells: &[Cell]) -> Option<Position> {
    let mut held = position.board().cells().to_vec();
    cells.iter().for_each(|&cell| held[cell] = Some(player));
    let board = inarow_rules::Board::new(position.game().clone(), held).unwrap();
    Position::set_up(board, position.to_move()).ok().filter(|position| position.winner().is_none())
}

#[test]
fn marks_and_fouls_agree_with_the_rules() {
    let (mut random, mut fouls) = (fastrand::Rng::with_seed(1), 0);
    for &rule in [Rule::ALL, &[Rule::Renju; 5]].concat().iter().cycle().take(400) {
        let game = game(rule, random.usize(5..14), random.usize(5..14));
        // One board serves several positions, which tests lifting stones too.
        let mut board = Board::empty(&game);
        for share in [4, 7, 5] {
            let position = sharp(&game, game.cells() * share / 10, &mut random);
            board.load(&position);
            let mut stones = [[0; 1024]; 2];
            for (line, player) in
                game.lines().flat_map(|line| Player::BOTH.map(|p| (line.clone(), p)))
            {
                let count =
                    |by| line.iter().filter(|&&cell| board.holder(cell) == Some(by)).count();
                if count(player.other()) == 0 && position.board().would_win(player, &line) {
                    line.iter()
                        .for_each(|&cell| stones[player as usize][cell] |= 1 << count(player));
                }
            }
            for (cell, player) in position.moves().flat_map(|cell| Player::BOTH.map(|p| (cell, p)))
            {
                let marks = [Marks::FIRST, Marks::SECOND, Marks::THIRD, Marks::FOURTH, Marks::FIVE];
                for (least, mark) in marks.into_iter().enumerate() {
                    let expected = stones[player as usize][cell] >> least != 0;
                    assert_eq!(
                        board.marked(player, mark).has(cell),
                        expected,
                        "{cell} in {position:?}"
                    );
                }
                let is_foul = player == Player::X && position.board().foul_at(cell).is_some();
                assert_eq!(board.is_forbidden(player, cell), is_foul, "{cell} in {position:?}");
                fouls += usize::from(is_foul && board.marks(player, cell).has(Marks::DOUBT));
            }
        }
    }
    assert!(fouls > 50, "{fouls}");
}

#[test]
fn an_estimate_does_not_depend_on_the_boards_seen_before() {
    let (mut random, game) = (fastrand::Rng::with_seed(2), game(Rule::Renju, 15, 12));
    let fresh = || Evaluator::new(Network::trained(Rule::Renju));
    let (mut kept, mut values) = (fresh(), Vec::new());
    for free in 140..170 {
        let board = Board::new(&sharp(&game, free, &mut random));
        values.push(kept.value(&board));
        assert_eq!(values.last(), Some(&fresh().value(&board)));
    }
    assert!(values.iter().any(|&value| value > 1.0) && values.iter().any(|&value| value < -1.0));
}

#[test]
fn a_vcf_wins_with_any_two_stones_that_its_zone_allows() {
    let mut tolerated = 0;
    for (position, tries_all) in positions(3, 1500, 9).zip([false, true].into_iter().cycle()) {
        let (attacker, mut minimax) = (position.to_move(), Minimax::default());
        let Some((win, zone)) = Vcf::find_with_zone(&mut Board::new(&position), 99, 100, tries_all)
        else {
            continue;
        };
        let outside: Vec<Cell> = position.moves().filter(|&cell| !zone.core.has(cell)).collect();
        let pairs = outside.iter().flat_map(|&a| outside.iter().map(move |&b| vec![a, b]));
        for extra in
            pairs.filter(|pair| pair[0] == pair[1] || pair.iter().any(|&cell| !zone.near.has(cell)))
        {
            let harder = with_stones(&position, attacker.other(), &extra).unwrap();
            let plies = plies_for(attacker, &harder, &mut minimax);
            assert!(plies.is_some_and(|plies| plies <= win.plies), "{extra:?} in {position:?}");
            tolerated += usize::from(win.plies > 1);
        }
    }
    assert!(tolerated > 1000, "{tolerated}");
}

#[test]
fn every_question_is_answered_as_minimax_says() {
    let (mut long_wins, mut tolerated) = (0, 0);
    for position in positions(4, 300, 9) {
        let (mut dfpn, mut minimax) =
            (Dfpn::new(position.game(), SMALL).unwrap(), Minimax::default());
        dfpn.board.load(&position);
        for attacker in Player::BOTH {
            let exact = plies_for(attacker, &position, &mut minimax);
            long_wins += usize::from(exact > Some(3));
            let limits = [3, Question::NO_LIMIT, 6, 5, 4, 2, 1, 7];
            for (plies, style) in limits.into_iter().flat_map(|p| {
                [Style::Fours, Style::Threats, Style::SlowThreats, Style::Any]
                    .map(|style| (p, style))
            }) {
                match dfpn
                    .settle(Question { attacker, style, plies }, u64::MAX, &control())
                    .unwrap()
                {
                    Fact::Holds { .. } => assert!(
                        style != Style::Any || exact.is_none_or(|e| e > plies),
                        "{plies}: {position:?}"
                    ),
                    Fact::Wins { plies: bound, zone, .. } => {
                        assert!(
                            bound <= plies && exact.is_some_and(|exact| exact <= bound),
                            "{position:?}"
                        );
                        for cell in (*dfpn.board.free() - zone).iter() {
                            let harder = with_stones(&position, attacker.other(), &[cell]).unwrap();
                            let plies = plies_for(attacker, &harder, &mut minimax);
                            assert!(
                                plies.is_some_and(|plies| plies <= bound),
                                "{cell} in {position:?}"
                            );
                            tolerated += usize::from(bound > 2);
                        }
                    }
                }
            }
        }
    }
    assert!(long_wins > 10 && tolerated > 500, "{long_wins}, {tolerated}");
}

/// On an open board minimax is out of reach, but a plain search of a few plies is not.
#[test]
fn short_wins_on_open_boards_are_those_of_a_plain_search() {
    fn wins_within(board: &mut Board, attacker: Player, plies: u16) -> bool {
        let (mover, free) = (board.mover(), *board.free());
        if board.any(mover, Marks::FIVE) || plies <= 1 {
            return mover == attacker && plies > 0 && board.any(mover, Marks::FIVE);
        }
        let moves: Points = free - board.forbidden(mover, &free);
        let mut results =
            moves.iter().map(|cell| board.after(cell, |b| wins_within(b, attacker, plies - 1)));
        if mover == attacker { results.any(|wins| wins) } else { results.all(|wins| wins) }
    }
    let (mut random, mut wins) = (fastrand::Rng::with_seed(6), 0);
    for &rule in [Rule::ALL, &[Rule::Renju]].concat().iter().cycle().take(120) {
        let position = sharp(&game(rule, 8, 7), 30, &mut random);
        let mut dfpn = Dfpn::new(position.game(), SMALL).unwrap();
        dfpn.board.load(&position);
        for (attacker, plies) in [(position.to_move(), 5), (position.to_move().other(), 4)] {
            let fact = dfpn
                .settle(Question { attacker, style: Style::Any, plies }, u64::MAX, &control())
                .unwrap();
            assert_eq!(
                fact.plies().is_some(),
                wins_within(&mut dfpn.board, attacker, plies),
                "{position:?}"
            );
            wins += usize::from(fact.plies() > Some(3));
        }
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn the_playing_engine_makes_no_foul_and_finds_short_wins() {
    let mut wins = 0;
    for (position, threads) in positions(7, 240, 8).zip([1, 2].into_iter().cycle()) {
        let (game, board) = (position.game(), Board::new(&position));
        let resources = Resources { threads, memory: 4 << 20 };
        let mut engine = Searcher::new(Network::trained(game.rule()), resources).unwrap();
        let best = engine.think(&board, Limits { depth: 30, ..Limits::SCORE }, &control())[0];
        assert_eq!(position.foul_by_mover(best.cell), None);
        let mut minimax = Minimax::default();
        if plies_for(position.to_move(), &position, &mut minimax)
            .is_some_and(|plies| plies % 2 == 1 && plies <= 5)
        {
            assert!(best.score > DECIDED, "{position:?}");
            assert!(
                matches!(minimax.outcome_of_move(&position, best.cell), Outcome::Win(_)),
                "{position:?}"
            );
            wins += 1;
        }
    }
    assert!(wins > 20, "{wins}");
}

#[test]
fn a_move_is_valued_alike_whether_it_is_made_or_not() {
    for position in positions(9, 60, 12) {
        let mut board = Board::new(&position);
        let mut evaluator = Evaluator::new(Network::trained(board.rule()));
        for cell in position.moves() {
            let ahead = evaluator.outlook_after(&board, cell).value;
            assert_eq!(ahead, board.after(cell, |board| evaluator.value(board)), "{position:?}");
        }
    }
}

/// A stone in the open changes the most points.
#[test]
fn a_value_does_not_depend_on_the_boards_before_it() {
    let mut random = fastrand::Rng::with_seed(11);
    for &rule in Rule::ALL.iter().cycle().take(20) {
        let (mut board, network) = (Board::empty(&game(rule, 15, 15)), Network::trained(rule));
        let mut evaluator = Evaluator::new(network);
        for _ in 0..8 {
            let cell = random.choice(board.free().iter().collect::<Vec<_>>()).unwrap();
            let ahead = evaluator.outlook_after(&board, cell).value;
            board.make(cell);
            let afresh = Evaluator::new(network).value(&board);
            assert_eq!([ahead, evaluator.value(&board)], [afresh; 2], "{rule}");
        }
    }
}

#[test]
fn weights_of_another_version_or_shape_are_refused() {
    let file = Network::built_in();
    assert!(Network::read(file, Rule::Renju).is_some());
    assert!(Network::read(&file[..file.len() - 2], Rule::Freestyle).is_none());
    for at in (18..32).step_by(2) {
        let other = [&file[..at], &[file[at] ^ 1], &file[at + 1..]].concat();
        assert!(Network::read(&other, Rule::Freestyle).is_none());
    }
}

/// One thread is tested against minimax, on positions too small for a second to start.
#[test]
fn threads_answer_as_one_does() {
    let (mut random, mut shared) = (fastrand::Rng::with_seed(10), 0);
    for &rule in Rule::ALL.iter().cycle().take(15) {
        let position = sharp(&game(rule, 8, 7), 30, &mut random);
        let question = Question { attacker: position.to_move(), style: Style::Any, plies: 9 };
        let [(alone, nodes), (together, _)] = [1, 3].map(|threads| {
            let resources = Resources { threads, memory: 32 << 20 };
            let (mut dfpn, control) = (Dfpn::new(position.game(), resources).unwrap(), control());
            dfpn.board.load(&position);
            (dfpn.settle(question, u64::MAX, &control).unwrap().plies().is_some(), control.nodes())
        });
        assert_eq!(alone, together, "{position:?}");
        shared += usize::from(nodes > 3000);
    }
    assert!(shared >= 2, "{shared}");
}
