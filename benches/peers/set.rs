//! Positions of Connect Four with their scores.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use inarow::{Game, Position};

/// The last ply of each empty board, as Tromp, Steininger and Böck publish it: odd where the first
/// player wins, and none for a draw.
const PUBLISHED: [(&str, Option<i32>); 12] = [
    ("7x5", None),
    ("6x6", Some(36)),
    ("7x6", Some(41)),
    ("6x7", Some(41)),
    ("8x5", Some(39)),
    ("9x4", Some(36)),
    ("10x4", Some(40)),
    ("9x5", Some(41)),
    ("8x6", Some(48)),
    ("7x7", None),
    ("6x8", Some(48)),
    ("7x8", Some(55)),
];

pub struct Set {
    pub name: String,
    pub size: String,
    /// The moves and the score. Where none is published, the solvers must agree.
    pub cases: Vec<(String, Option<String>)>,
}

impl Set {
    /// Whether a column can have two digits.
    pub fn is_wide(&self) -> bool {
        self.size.find('x') > Some(1)
    }

    /// Reads `NAME` or `NAME:COUNT` from `folder`. `WxH` is an empty board, as `empty` is that of 7x6,
    /// and `WxH+PLIES:COUNT` are seeded random openings.
    pub fn read(folder: &Path, choice: &str) -> Result<Set> {
        let (name, count) = match choice.split_once(':') {
            Some((name, count)) => {
                (name, Some(count.parse().with_context(|| format!("set {choice}"))?))
            }
            None => (choice, None),
        };
        let set = |size: &str, cases| Ok(Set { name: name.into(), size: size.into(), cases });
        let (size, plies) = name.split_once('+').unwrap_or((name, "0"));
        let size = if size == "empty" { "7x6" } else { size };
        if let Some((Ok(width), Ok(height))) =
            size.split_once('x').map(|(w, h)| (w.parse(), h.parse()))
        {
            let game = Game::connect4(width, height, 4)?;
            return match plies.parse().with_context(|| format!("set {choice}"))? {
                0 => set(size, vec![(String::new(), published(size, game.cells() as i32))]),
                plies => set(size, openings(&game, plies, count.unwrap_or(1))?),
            };
        }
        let path = folder.join(name).with_extension("txt");
        let text = fs::read_to_string(&path)
            .with_context(|| format!("{} (see --data)", path.display()))?;
        let cases =
            text.lines().filter_map(|line| line.split_once(' ')).take(count.unwrap_or(usize::MAX));
        set("7x6", cases.map(|(moves, score)| (moves.into(), Some(score.into()))).collect())
    }
}

fn published(size: &str, cells: i32) -> Option<String> {
    let (_, last) = PUBLISHED.iter().find(|(other, _)| *other == size)?;
    Some(score(cells, 0, *last).to_string())
}

/// Pons's score after so many `plies` of a game that is won on its `last` ply, or else drawn.
pub fn score(cells: i32, plies: i32, last: Option<i32>) -> i32 {
    last.map_or(0, |last| (cells + 2 - last) / 2 * if (last - plies) % 2 == 1 { 1 } else { -1 })
}

/// Games in which nobody can win at once. Pons's format has one digit for a move.
fn openings(game: &Game, plies: usize, count: usize) -> Result<Vec<(String, Option<String>)>> {
    ensure!(plies <= game.cells() / 2, "an opening fills half of the board at most");
    let mut rng = fastrand::Rng::with_seed(0);
    let attempt = || {
        let (mut position, mut moves) = (Position::start(game.clone()), String::new());
        for _ in 0..plies {
            let column = rng.usize(..game.width().min(9));
            position.play(position.landing_cell(column).ok()?).ok()?;
            moves += &(column + 1).to_string();
        }
        let wins = |cell| position.after(cell).is_ok_and(|next| next.is_over());
        (!position.is_over() && !position.moves().any(wins)).then_some((moves, None))
    };
    Ok(std::iter::repeat_with(attempt).flatten().take(count).collect())
}
