//! Positions of 7x6 Connect Four with their published scores.

use std::{fs, path::Path};

use anyhow::{Context, Result};

pub struct Set {
    pub name: String,
    /// The moves and the score.
    pub cases: Vec<(String, String)>,
}

impl Set {
    /// Reads `NAME` or `NAME:COUNT` from `folder`. The name `empty` is the empty board.
    pub fn read(folder: &Path, choice: &str) -> Result<Set> {
        let (name, count) = match choice.split_once(':') {
            Some((name, count)) => (name, count.parse().with_context(|| format!("set {choice}"))?),
            None => (choice, usize::MAX),
        };
        let path = folder.join(name).with_extension("txt");
        let text = match name {
            "empty" => " 1".to_owned(),
            _ => fs::read_to_string(&path)
                .with_context(|| format!("{} (see --data)", path.display()))?,
        };
        let cases = text.lines().filter_map(|line| line.split_once(' ')).take(count);
        Ok(Set {
            name: name.into(),
            cases: cases.map(|(moves, score)| (moves.into(), score.into())).collect(),
        })
    }
}
