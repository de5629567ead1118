//! `inarow check`.

use crate::common::{Ending, usage};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Ending {
    Err(usage("`check` is not built yet"))
}
