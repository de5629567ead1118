//! Fits the free-placement search's linear weights, and prints them for
//! `src/search/place/weights.rs`:
//!
//! ```text
//! cargo run --release --features train --example tune_placement -- gomoku|dense ROUNDS
//! ```

use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let [games, rounds] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected gomoku or dense, and the number of rounds".into());
    };
    let dense = match games.as_str() {
        "gomoku" => false,
        "dense" => true,
        _ => return Err(format!("expected gomoku or dense, not {games:?}").into()),
    };
    println!("{}", inarow::search::tune_placement(dense, rounds.parse()?));
    Ok(())
}
