//! Each engine's node count on a fixed benchmark. A change that is not meant to alter a search must
//! leave these alone, and one that is says in its commit from what to what they went.

use super::answer;

#[test]
fn each_engine_has_its_signature() {
    for (args, nodes) in [
        // Connect Four: with the network's order, and by threats on a board of two words.
        ("connect4 --size 6x5", 124_146),
        ("connect4 --size 9x7 -k 5 --weak 555555544444446666666333", 212_457),
        // The positional engine, on a grid and on a row.
        ("tictactoe --size 6x5 -k 4 --weak", 714),
        ("skip --size 15", 581),
        // Gomoku: the proof-number search, and alpha-beta as it guides the search for a strategy.
        ("gomoku --rule renju --by threats h8h9i7g9i8a1", 979),
        ("gomoku --no-book --weak h8a1i9g10", 165_449),
    ] {
        assert_eq!(answer(&format!("solve {args} --threads 1"))["nodes"], nodes, "{args}");
    }
}
