//! The `placement` benchmark.

fn main() {}
