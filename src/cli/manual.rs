//! `inarow manual`.

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::Context;

use crate::cli::common::Ending;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for inarow.1 and a page for each subcommand
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, command: clap::Command) -> Ending {
    let written =
        fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
    written.with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(ExitCode::SUCCESS)
}
