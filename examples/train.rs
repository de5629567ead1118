//! Rebuilds the network that orders the moves of 7x6 Connect Four, or of free placement:
//!
//! ```text
//! cargo run --release --features train --example train -- connect4|placement ROUNDS FILE
//! ```

use std::{env, error::Error, fs};

use inarow::search::{train, train_placement};

fn main() -> Result<(), Box<dyn Error>> {
    let [network, rounds, path] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected the network, the number of rounds, and the file to write".into());
    };
    let report = |round, error| eprintln!("round {round} of {rounds}: error {error:.4}");
    let weights = match network.as_str() {
        "connect4" => train(rounds.parse()?, report),
        "placement" => train_placement(rounds.parse()?, report),
        _ => return Err(format!("expected connect4 or placement, not {network:?}").into()),
    };
    Ok(fs::write(path, weights)?)
}
