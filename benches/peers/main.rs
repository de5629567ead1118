//! Times `inarow solve` beside other Connect Four solvers, and checks every answer.
//!
//! `cargo bench --bench peers -- --help` lists the options.

mod contestant;
mod set;

use std::{env, path::PathBuf, process::Command};

use anyhow::Result;
use clap::Parser;

use crate::{
    contestant::{AS_CRATE, Contestant, SIZE},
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
    if env::args().nth(1).as_deref() == Some(AS_CRATE) {
        return contestant::act_as_crate();
    }
    let args = Args::parse();
    if !args.bench {
        return Ok(());
    }
    let sets =
        args.sets.iter().map(|choice| Set::read(&args.data, choice)).collect::<Result<Vec<_>>>()?;
    let (ours, others) = (inarow("inarow", "1", &args), others(&args)?);
    println!("In brackets: the time as a multiple of inarow's on one thread.\n");
    println!(
        "| set | positions | inarow |{}",
        others.iter().map(|other| format!(" {} |", other.name)).collect::<String>()
    );
    println!("|{}", " --- |".repeat(3 + others.len()));
    for mut set in sets {
        let base = ours.time(&mut set)?;
        let mut row = format!("| {} | {} | {base:.2?} |", set.name, set.cases.len());
        for other in &others {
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

fn inarow(name: &str, threads: &str, args: &Args) -> Contestant {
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
    Contestant::new(name, &[&format[..], &search[..]].concat())
}

fn others(args: &Args) -> Result<Vec<Contestant>> {
    let mut others =
        Vec::from_iter(args.threads.iter().map(|n| inarow(&format!("{n} threads"), n, args)));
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
