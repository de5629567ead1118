//! Times `inarow solve` beside other Connect Four solvers, and checks every answer.
//!
//! `cargo bench --bench peers -- --help` lists the options.

mod contestant;
mod set;

use std::{env, path::PathBuf, process::Command};

use anyhow::Result;
use clap::Parser;

use crate::{
    contestant::{AS_CRATE, AS_LIBRARY, Contestant, SIZE},
    set::Set,
};

/// Times inarow beside other Connect Four solvers, with no books, and prints each ratio
#[derive(Parser)]
struct Args {
    /// Sets to run, as NAME, or NAME:COUNT for the first lines; WxH is an empty board, and
    /// WxH+PLIES:COUNT are seeded openings
    #[arg(default_values = ["end-easy", "middle-easy", "middle-medium", "begin-easy", "begin-medium:100", "begin-hard:8"])]
    sets: Vec<String>,
    /// A further solver that speaks Pons's line format; {size} in its command stands for WxH
    #[arg(long, value_name = "NAME=COMMAND", value_parser = Contestant::parse)]
    peer: Vec<Contestant>,
    /// Leave out connect-four-ai and BitBully
    #[arg(long)]
    no_default_peers: bool,
    /// Inarow's memory. The crate connect-four-ai has a fixed table of 64 MiB
    #[arg(long, default_value = "64M")]
    memory: String,
    /// Also time inarow with this many threads
    #[arg(long)]
    threads: Option<String>,
    /// A Python in which `bitbully` is installed
    #[arg(long, default_value = "python3")]
    python: String,
    /// The folder that holds Pons's sets
    #[arg(long, default_value = "../shared/data/public/pons")]
    data: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [role] if role == AS_CRATE => return contestant::act_as_crate(),
        [role, size, threads, memory] if role == AS_LIBRARY => {
            return contestant::act_as_library(size, threads, memory);
        }
        _ => {}
    }
    let args = Args::parse();
    if !args.bench {
        return Ok(());
    }
    let sets =
        args.sets.iter().map(|choice| Set::read(&args.data, choice)).collect::<Result<Vec<_>>>()?;
    let peers = peers(&args)?;
    let names = args
        .threads
        .iter()
        .map(|n| format!("{n} threads"))
        .chain(peers.iter().map(|peer| peer.name.clone()));
    println!("In brackets: the time as a multiple of inarow's on one thread.\n");
    println!(
        "| set | positions | inarow |{}",
        names.clone().map(|name| format!(" {name} |")).collect::<String>()
    );
    println!("|{}", " --- |".repeat(3 + names.count()));
    for mut set in sets {
        let base = inarow("1", &set, &args)?.time(&mut set)?;
        let mut row = format!("| {} | {} | {base:.2?} |", set.name, set.cases.len());
        let threaded = args.threads.as_ref().map(|n| inarow(n, &set, &args)).transpose()?;
        for other in threaded.iter().chain(&peers) {
            if !other.takes(&set) {
                row += " |";
                continue;
            }
            let time = other.time(&mut set)?;
            row += &format!(" {time:.2?} ({:.2}) |", time.div_duration_f64(base));
        }
        println!("{row}");
    }
    Ok(())
}

fn inarow(threads: &str, set: &Set, args: &Args) -> Result<Contestant> {
    if set.is_wide() {
        let program = env::current_exe()?;
        let command = [&program.to_string_lossy(), AS_LIBRARY, SIZE, threads, &args.memory];
        return Ok(Contestant::new("inarow", &command));
    }
    let format = [
        env!("CARGO_BIN_EXE_inarow"),
        "solve",
        "connect4",
        "--size",
        SIZE,
        "--file",
        "-",
        "--from",
        "pons",
        "--format",
        "pons",
    ];
    let search = ["--no-book", "--threads", threads, "--memory", &args.memory];
    Ok(Contestant::new("inarow", &[&format[..], &search[..]].concat()))
}

fn peers(args: &Args) -> Result<Vec<Contestant>> {
    let mut others = Vec::new();
    if !args.no_default_peers {
        others.push(Contestant::new(
            "connect-four-ai",
            &[&env::current_exe()?.to_string_lossy(), AS_CRATE],
        ));
        let import = Command::new(&args.python).args(["-c", "import bitbully"]).output();
        if import.is_ok_and(|output| output.status.success()) {
            let adapter = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/bitbully_pons.py");
            others.push(Contestant::new("BitBully", &[&args.python, adapter]));
        } else {
            eprintln!(
                "BitBully is left out: `pip install bitbully`, or name a Python with --python."
            );
        }
    }
    Ok([others, args.peer.clone()].concat())
}
