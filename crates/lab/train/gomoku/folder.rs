//! The files of a run of self-play. Each is written whole, so a run can be stopped at any time, and
//! several can share a folder.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use inarow_gomoku::network::Network;
use inarow_machine::draft;
use inarow_rules::Rule;

use super::games::Played;

pub(super) struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    /// The files with this `extension`, by name.
    fn files(&self, extension: &str) -> io::Result<Vec<PathBuf>> {
        fs::create_dir_all(self.0)?;
        let paths = fs::read_dir(self.0)?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = paths.collect::<io::Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|own| own == extension));
        paths.sort();
        Ok(paths)
    }

    /// How many rounds are done, and the weights after the last.
    pub fn weights(&self) -> io::Result<(usize, Option<Vec<u8>>)> {
        let files = self.files("weights")?;
        Ok((files.len(), files.last().map(fs::read).transpose()?))
    }

    pub fn add_weights(&self, round: usize, weights: &[u8]) -> io::Result<()> {
        let path = self.0.join(format!("{round:04}.weights"));
        draft::replace(&path, |mut file| file.write_all(weights))
    }

    pub fn games_path(&self, round: usize, name: &str) -> PathBuf {
        self.0.join(format!("{round:04}-{name}.games"))
    }

    /// Writes a line of JSON for each game.
    pub fn add_games(&self, round: usize, name: &str, games: &[Played]) -> io::Result<()> {
        draft::replace(&self.games_path(round, name), |file| {
            let mut text = BufWriter::new(file);
            for played in games {
                writeln!(text, "{}", serde_json::to_string(played)?)?;
            }
            text.flush()
        })
    }

    /// About so many of the latest games.
    pub fn games(&self, count: usize) -> io::Result<Vec<Played>> {
        let (mut games, mut files) = (Vec::new(), self.files("games")?);
        while let Some(path) = files.pop().filter(|_| games.len() < count) {
            for line in BufReader::new(File::open(path)?).lines() {
                games.push(serde_json::from_str(&line?)?);
            }
        }
        Ok(games)
    }
}

/// The network of each rule, from a file of `weights` or else the built-in one.
pub(super) fn networks(weights: Option<&[u8]>) -> anyhow::Result<Vec<Network>> {
    let read = |&rule| Network::read(weights.unwrap_or(Network::built_in()), rule);
    let networks = Rule::ALL.iter().map(read).collect::<Option<_>>();
    networks.context("the weights do not have this build's version and shape")
}
