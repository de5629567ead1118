use std::time::Duration;

use inarow::{
    Game, Kind, Outcome, Player, Position,
    notation::Columns,
    play::{Choice, Level, Opponent, PlayError},
    search::{Length, Monitor},
};

use super::support::{Minimax, greedy, play_out, position, solver};

/// Long enough that only the perfect level is ever cut short.
const AMPLE: Duration = Duration::from_secs(60);

fn opponent(level: Level, seed: u64) -> Opponent {
    Opponent::new(level).with_seed(seed).with_time_limit(AMPLE)
}

fn choice_in(opponent: &mut Opponent, position: &Position) -> (String, Option<Outcome>) {
    let choice = opponent.choose(&mut solver(), position).unwrap();
    (Columns::FromOne.move_name(position.game(), choice.cell()), choice.proved())
}

/// The wins, draws and losses of `level` against `other`, or else the greedy player, with each
/// moving first in half of the games.
fn score(game: &Game, level: Level, other: Option<Level>, games: u64, time: Duration) -> [u32; 3] {
    let (mut score, mut solver) = ([0; 3], solver());
    for seed in 0..games {
        let side = Player::BOTH[seed as usize % 2];
        let mut own = opponent(level, seed).with_time_limit(time);
        let mut other = other.map(|level| opponent(level, !seed));
        let mut random = fastrand::Rng::with_seed(seed);
        let winner = play_out(Position::start(game.clone()), |position| {
            match if position.to_move() == side { Some(&mut own) } else { other.as_mut() } {
                Some(player) => player.choose(&mut solver, position).unwrap().cell(),
                None => greedy(position, &mut random),
            }
        });
        score[winner.map_or(1, |winner| if winner == side { 0 } else { 2 })] += 1;
    }
    score
}

#[test]
fn every_level_takes_a_win_at_once_even_with_no_time() {
    let cases = [
        (Kind::Gomoku, "a1 h8 b2 h9 c3 h10 d4 h11", "e5"),
        (Kind::Connect4, "121212", "1"),
        (Kind::Skip, "X.OOX...X..O.", "12"),
    ];
    for ((kind, text, win), &level) in
        cases.iter().flat_map(|c| Level::ALL.iter().map(move |l| (c, l)))
    {
        let mut hurried = opponent(level, 1).with_time_limit(Duration::ZERO);
        assert_eq!(choice_in(&mut hurried, &position(*kind, text)).0, *win, "{level}");
    }
}

#[test]
fn the_perfect_level_plays_as_minimax_does() {
    let games =
        [Game::tictactoe(3, 3, 3), Game::connect4(4, 3, 3), Game::skip(9, 3), Game::skip(10, 4)];
    for game in games.map(Result::unwrap) {
        let (mut minimax, mut solver) = (Minimax::default(), solver());
        let (mut perfect, mut random) = (opponent(Level::Perfect, 1), fastrand::Rng::with_seed(2));
        for _ in 0..10 {
            play_out(Position::start(game.clone()), |position| {
                let choice = perfect.choose(&mut solver, position).unwrap();
                assert_eq!(choice.proved(), Some(minimax.outcome(position)), "{position:?}");
                assert_eq!(choice.proved(), Some(minimax.of_move(position, choice.cell())));
                random.choice(position.moves().collect::<Vec<_>>()).unwrap()
            });
        }
    }
}

#[test]
fn an_unsolved_position_gets_a_guess() {
    let mut perfect = opponent(Level::Perfect, 1).with_time_limit(Duration::from_millis(50));
    // The second game is past the solver's limits.
    for side in [15, 32] {
        let start = Position::start(Game::gomoku(side, side, 6).unwrap());
        assert!(matches!(perfect.choose(&mut solver(), &start), Ok(Choice::Guess { .. })));
    }
}

#[test]
fn a_cancelled_opponent_still_blocks() {
    let monitor = Monitor::new();
    monitor.cancel();
    let mut perfect =
        Opponent::new(Level::Perfect).with_time_limit(Duration::MAX).with_monitor(monitor);
    assert_eq!(choice_in(&mut perfect, &position(Kind::Gomoku, "a1 h8 b2 h10 c3 m2 d4")).0, "e5");
}

/// X has two closed threes. Only f5, where they cross, makes two fours at once.
const CROSSING: &str = "c5 b5 d5 f1 e5 o15 f2 a15 f3 o8 f4";

#[test]
fn forced_wins_are_taken_and_stopped_in_gomoku() {
    let to_win = position(Kind::Gomoku, &format!("{CROSSING} k12"));
    let to_stop = position(Kind::Gomoku, CROSSING);
    for level in [Level::Strong, Level::Perfect] {
        let mut player = opponent(level, 1).with_time_limit(Duration::from_millis(500));
        assert_eq!(
            choice_in(&mut player, &to_win),
            ("f5".into(), Some(Outcome::Win(Length::Exact(3))))
        );
        let (block, _) = choice_in(&mut player, &to_stop);
        assert!(["f5", "g5", "f6"].contains(&block.as_str()), "{level} played {block}");
    }
}

#[test]
fn a_beginner_misses_diagonals_more_than_rows() {
    let misses = |moves: &str, block: &str| {
        let position = position(Kind::Gomoku, moves);
        let missed =
            |&seed: &u64| choice_in(&mut opponent(Level::Beginner, seed), &position).0 != block;
        (0..200).filter(missed).count()
    };
    let row = misses("a1 h8 b1 h10 c1 m2 d1", "e1");
    let diagonal = misses("a1 h8 b2 h10 c3 m2 d4", "e5");
    assert!(row < 25 && (35..90).contains(&diagonal), "{row} rows, {diagonal} diagonals");
}

#[test]
fn each_level_beats_the_one_below() {
    let game = Game::connect4(7, 6, 4).unwrap();
    for pair in Level::ALL[..3].windows(2) {
        let [wins, _, losses] = score(&game, pair[1], Some(pair[0]), 24, AMPLE);
        assert!(2 * wins > 3 * losses, "{pair:?}: {wins} to {losses}");
    }
}

#[test]
fn the_strong_level_beats_a_greedy_player_at_gomoku_from_either_side() {
    let game = Game::gomoku(15, 15, 5).unwrap();
    assert_eq!(score(&game, Level::Strong, None, 4, AMPLE), [4, 0, 0]);
}

/// They choose among the network's likeliest moves, so better weights would make them harder.
#[test]
fn the_weak_levels_keep_their_strength_at_gomoku() {
    let game = Game::gomoku(15, 15, 5).unwrap();
    for (level, usual) in [(Level::Beginner, 0..12), (Level::Casual, 27..46)] {
        let [wins, ..] = score(&game, level, None, 100, AMPLE);
        assert!(usual.contains(&wins), "{level} won {wins} against the greedy player");
    }
}

#[test]
fn ended_and_huge_games_are_refused() {
    let mut player = Opponent::new(Level::Casual);
    let ended = player.choose(&mut solver(), &position(Kind::Connect4, "1212121"));
    assert!(matches!(ended, Err(PlayError::GameOver)));
    let huge = player.choose(&mut solver(), &Position::start(Game::skip(1025, 4).unwrap()));
    assert!(huge.unwrap_err().to_string().contains("limit of 1024 cells"));
}

/// Prints the figures in docs/speed.md, which do not depend on the machine.
#[test]
#[ignore = "a measurement"]
fn measure_the_weaker_levels() {
    for game in [Game::connect4(7, 6, 4), Game::gomoku(15, 15, 5)].map(Result::unwrap) {
        for (index, &level) in Level::ALL[..3].iter().enumerate() {
            let against = |other| score(&game, level, other, 100, AMPLE);
            let below = index.checked_sub(1).map(|below| against(Some(Level::ALL[below])));
            println!("{game}, {level}: greedy {:?}, level below {below:?}", against(None));
        }
    }
}

/// Prints the figures in docs/speed.md that do.
#[test]
#[ignore = "a measurement"]
fn measure_the_perfect_level() {
    let (game, time) = (Game::gomoku(15, 15, 5).unwrap(), Duration::from_millis(100));
    println!("{game}, perfect: greedy {:?}", score(&game, Level::Perfect, None, 20, time));
}
