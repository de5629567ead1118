//! Rebuilds the weights of the 7x6 move order:
//!
//! ```text
//! cargo run --release --features train --example train -- ROUNDS FILE
//! ```

use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let [rounds, path] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected two arguments: the number of rounds, and the file to write".into());
    };
    let report = |round, error| eprintln!("round {round} of {rounds}: error {error:.4}");
    Ok(fs::write(path, inarow::search::train(rounds.parse()?, report))?)
}
