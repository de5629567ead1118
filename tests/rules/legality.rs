//! A board is a position exactly when play reaches it, and play ends exactly on a line.

use std::collections::HashMap;

use inarow::{Board, Game, Player, Position, rules::Status};

use super::counts::all_positions;

fn small_games() -> impl Iterator<Item = Game> {
    let games = [
        Game::tictactoe(3, 3, 3),
        Game::tictactoe(4, 2, 2),
        Game::tictactoe(2, 2, 1),
        Game::gomoku(1, 7, 3),
        Game::gomoku(5, 2, 3),
        Game::connect4(3, 3, 3),
        Game::connect4(2, 5, 3),
        Game::connect4(5, 2, 2),
        Game::connect4(3, 3, 9),
        Game::skip(9, 3),
        Game::skip(6, 2),
        Game::custom(7, vec![vec![0, 1], vec![1, 2, 3], vec![3, 4], vec![6]]),
    ];
    let with_variant = |game: Game| [game.clone(), game.with_maker_breaker(true)];
    games.into_iter().map(Result::unwrap).flat_map(with_variant)
}

#[test]
fn validation_accepts_what_play_reaches_and_nothing_else() {
    for game in small_games() {
        let mut reached = HashMap::new();
        all_positions(&game, |position| {
            reached.insert(position.board().clone(), position.clone());
        });
        for code in 0..3usize.pow(game.cells() as u32) {
            let marker =
                |cell| [None, Some(Player::X), Some(Player::O)][code / 3usize.pow(cell) % 3];
            let board = Board::new(game.clone(), (0..game.cells() as u32).map(marker).collect());
            let board = board.unwrap();
            let validated = Position::try_from(board.clone()).ok();
            assert_eq!(validated.as_ref(), reached.get(&board), "{board:?}");
        }
    }
}

#[test]
fn a_game_ends_on_a_listed_line_or_a_full_board() {
    for game in small_games() {
        let lines: Vec<_> = game.lines().collect();
        all_positions(&game, |position| {
            let cells = position.board().cells();
            let holds_line = |&player: &Player| {
                (!game.is_maker_breaker() || player == game.first())
                    && lines.iter().any(|line| line.iter().all(|&c| cells[c] == Some(player)))
            };
            let expected = match Player::BOTH.into_iter().find(holds_line) {
                Some(player) => Status::Line(player),
                None if cells.contains(&None) => Status::Ongoing,
                None => Status::Full,
            };
            assert_eq!(position.status(), expected, "{position:?}");
        });
    }
}

#[test]
fn only_the_listed_moves_can_be_played() {
    for game in small_games() {
        all_positions(&game, |position| {
            for cell in (0..=game.cells()).chain([usize::MAX]) {
                let mut next = position.clone();
                let is_legal = position.moves().any(|legal| legal == cell);
                assert_eq!(next.play(cell).is_ok(), is_legal);
                assert_eq!(&next != position, is_legal);
            }
        });
    }
}
