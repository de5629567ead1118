//! The gomoku engine alone, for managers of the Gomocup protocol. It is `inarow gomocup` with the
//! defaults, and without the rest of the command, which would pass the tournament's limit on size.

fn main() -> std::io::Result<()> {
    inarow::gomocup::run(1, inarow::Solver::DEFAULT_MEMORY)
}
