//! The exact search for five in a row: answers questions about one attacker, and measures a win.

pub mod dfpn;
pub mod expand;
mod measure;
mod open;
pub mod question;
mod table;
mod team;
