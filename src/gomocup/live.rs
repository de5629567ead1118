//! The lines that Yixin-Board logs and draws while the engine thinks. Its points are row, column.

use std::{
    collections::HashSet,
    io::{self, Write},
};

use crate::{Cell, Game, notation::cell_name, play::Candidate};

/// Writes a line at once. A closed pipe shows at the next answer.
pub fn say(message: &str) {
    let _ = writeln!(io::stdout(), "MESSAGE {message}");
}

pub fn point(game: &Game, cell: Cell) -> String {
    format!("{},{}", cell % game.width(), cell / game.width())
}

/// Moves by the names on the board that it draws, which is ours transposed.
fn names(game: &Game, moves: &[Cell]) -> String {
    let drawn = Game::gomoku(game.height(), game.width(), 5).expect("the same size");
    let name = |cell| cell_name(&drawn, cell % game.width() * game.height() + cell / game.width());
    moves.iter().map(name).collect::<Vec<_>>().join(" ")
}

/// Logs a move with its line.
pub fn log(game: &Game, Candidate { pv, depth, estimate, .. }: &Candidate) {
    say(&format!("depth {depth} | estimate {estimate} | {}", names(game, pv)));
}

/// Marks each depth's candidates on the board, and logs the best.
pub fn watcher(game: &Game) -> impl FnMut(&[Candidate]) {
    // The board is drawn again for each mark, and those of losses stay.
    let mut lost = HashSet::new();
    move |candidates| {
        let Some(best) = candidates.first() else { return };
        let mark =
            |mark, each: &Candidate| say(&format!("REALTIME {mark} {}", point(game, each.pv[0])));
        say("REALTIME REFRESH");
        for each in candidates {
            if !each.seems_lost {
                mark("POS", each);
                mark("DONE", each);
            } else if lost.insert(each.pv[0]) {
                mark("LOSE", each);
            }
        }
        say(&format!("REALTIME VAL {}", best.score));
        say(&format!("REALTIME PV {}", names(game, &best.pv)));
        mark("BEST", best);
        log(game, best);
    }
}
