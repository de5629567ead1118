//! Without process groups, a program could be neither bounded nor cleaned up.

use std::{ffi::OsString, time::Duration};

use super::{Feed, Limits, Run};
use crate::cli::common::usage;

pub enum Runner {}

impl Runner {
    pub fn new(_: Vec<OsString>, _: Limits) -> anyhow::Result<Runner> {
        Err(usage("`grade` needs a Unix system; on Windows, run it under WSL"))
    }

    pub fn run(&self, _: &Feed, _: Duration) -> anyhow::Result<Run> {
        match *self {}
    }

    pub fn finish(self) {}
}
