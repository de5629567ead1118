//! `inarow grade`.

use crate::common::{Ending, usage};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Ending {
    Err(usage("`grade` is not built yet"))
}
