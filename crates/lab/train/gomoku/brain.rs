//! This build's playing search, behind as much of the Gomocup protocol as a match uses. It takes
//! seconds to build, where the command takes minutes. It keeps no time back, and proves nothing.

use std::{fs, io, path::PathBuf, time::Duration};

use anyhow::Context;
use inarow_engine::{Control, Query};
use inarow_gomoku::{
    alphabeta::{Limits, Tuning},
    board::Board,
};
use inarow_rules::{Game, Rule};

use super::{contest::rule_number, folder::networks, games, numbers};

pub fn serve(weights: Option<PathBuf>, numbers: Option<PathBuf>) -> anyhow::Result<()> {
    let networks = networks(weights.map(fs::read).transpose()?.as_deref())?;
    let tuning =
        numbers.map_or(Ok(Tuning::FITTED), |path| numbers::read(&path).map(|state| state.1))?;
    let (mut side, mut rule, mut time, mut nodes) = (15, Rule::Freestyle, Duration::MAX, u64::MAX);
    let (mut moves, mut playing) = (Vec::new(), None);
    for line in io::stdin().lines() {
        let line = line?;
        let words: Vec<&str> = line.trim().split([' ', ',']).collect();
        match words[..] {
            ["START", size] => {
                (side, moves, playing) = (size.parse()?, Vec::new(), None);
                println!("OK");
            }
            ["INFO", "rule", number] => {
                let named = Rule::ALL.iter().find(|&&rule| rule_number(rule).to_string() == number);
                rule = *named.context("no such rule")?;
            }
            ["INFO", "timeout_turn", millis] => time = Duration::from_millis(millis.parse()?),
            ["INFO", "max_node", most] => nodes = most.parse()?,
            ["INFO", ..] => {}
            ["TURN", x, y] | [x, y, _] => {
                moves.push(y.parse::<usize>()? * side + x.parse::<usize>()?)
            }
            _ => {}
        }
        if ["BEGIN", "TURN", "DONE"].contains(&words[0]) {
            let game = Game::gomoku(side, side, 5)?.with_rule(rule)?;
            let (board, engine) = playing.get_or_insert_with(|| {
                let size = nodes.min(time.as_micros() as u64);
                (Board::empty(&game), games::engine(&networks[rule as usize], size))
            });
            engine.tuning = tuning;
            moves.drain(..).for_each(|cell| board.make(cell));
            let control = Control::new(&Query::new().time_limit(time)).for_nodes(nodes);
            let best =
                engine.think(board, Limits::BEST_MOVE, &control).first().map(|best| best.cell);
            let cell = best.or(board.free().first()).context("the board is full")?;
            board.make(cell);
            println!("{},{}", cell % side, cell / side);
        }
    }
    Ok(())
}
