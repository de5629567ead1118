//! `inarow serve`, asked over loopback.
#![cfg(feature = "cli")]

mod api;
mod limits;
mod server;
