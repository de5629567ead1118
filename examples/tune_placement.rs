//! Fits the free-placement search's weights for threats and large games, and prints them for
//! `src/search/place/weights.rs`:
//!
//! ```text
//! cargo run --release --features train --example tune_placement -- ROUNDS
//! ```

use std::{env, error::Error};

fn main() -> Result<(), Box<dyn Error>> {
    let [rounds] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected one argument: the number of rounds".into());
    };
    println!("{}", inarow::search::tune_placement(rounds.parse()?));
    Ok(())
}
