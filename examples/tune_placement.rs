//! Fits the weights of the free-placement search, and prints them for `src/search/place/weights.rs`.
//!
//! `cargo run --release --features train --example tune_placement -- any|threats ROUNDS [--fresh]`

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    if let [which @ ("any" | "threats"), rounds, fresh @ ..] = &args[..]
        && matches!(fresh, [] | ["--fresh"])
        && let Ok(rounds) = rounds.parse()
    {
        let weights =
            inarow::search::tune_placement(*which == "threats", !fresh.is_empty(), rounds);
        println!("{weights}");
        return ExitCode::SUCCESS;
    }
    eprintln!("usage: tune_placement any|threats ROUNDS [--fresh]");
    ExitCode::from(2)
}
