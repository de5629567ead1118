use std::process::Command;

use super::report;

#[test]
fn the_haskell_examples_get_full_marks() {
    if Command::new("ghc").arg("--version").output().is_err() {
        return eprintln!("skipped: `ghc` is not installed");
    }
    for (exercise, file) in [("tictactoe", "TicTacToe.hs"), ("skip", "Skip.hs")] {
        let folder = tempfile::tempdir().unwrap();
        let source = format!("{}/examples/haskell/{file}", env!("CARGO_MANIFEST_DIR"));
        let mut ghc = Command::new("ghc");
        ghc.args(["-v0", "-outputdir", "build", "-o", "solution", &source]).current_dir(&folder);
        assert!(ghc.status().unwrap().success());
        let solution = folder.path().join("solution");
        assert_eq!(report(exercise, &[solution.to_str().unwrap()])["score"], 100);
    }
}
