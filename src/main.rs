//! The `inarow` command.

mod cli;
mod grade;

fn main() -> std::process::ExitCode {
    cli::run()
}
