//! The `check` benchmark.

fn main() {}
