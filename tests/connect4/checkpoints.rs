use std::{fs, path::Path, thread, time::Duration};

use inarow::{
    Game, Kind, Outcome, Position, Query, Solution, Solver,
    notation::Setup,
    rules::Rule,
    search::{Length, Monitor, SolveError},
};

fn start(width: usize, height: usize) -> Position {
    Position::start(Game::connect4(width, height, 4).unwrap())
}

fn resume(position: &Position, query: Query, path: &Path) -> Result<Solution, SolveError> {
    Solver::new().with_threads(1).solve(position, &query.checkpoint(path.to_owned()))
}

#[test]
fn a_stopped_search_goes_on_with_its_open_work() {
    let (file, position) = (tempfile::NamedTempFile::new().unwrap(), start(6, 6));
    let whole = Solver::new().with_threads(1).solve(&position, &Query::new()).unwrap();
    let monitor = Monitor::new();
    thread::scope(|scope| {
        scope.spawn(|| resume(&position, Query::new().monitor(monitor.clone()), file.path()));
        while monitor.nodes() < whole.nodes / 2 {
            thread::sleep(Duration::from_millis(1));
        }
        monitor.cancel();
    });
    assert!(monitor.share_done().is_some_and(|share| share < 1.0));
    let rest = resume(&position, Query::new(), file.path()).unwrap();
    assert_eq!(rest.outcome, Outcome::Loss(Length::Exact(36)));
    assert!(rest.nodes < whole.nodes / 10 * 8, "{} of {}", rest.nodes, whole.nodes);
    let again = resume(&position, Query::new(), file.path()).unwrap();
    assert!(again.outcome == rest.outcome && again.nodes < 1000);
}

#[test]
fn a_board_of_two_words_resumes_in_little_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let setup = Setup::new(Kind::Connect4).with_size(inarow::notation::Size::Grid(8, 8));
    let position = setup.position("15716447248773753346143353").unwrap();
    let query = Query::new().checkpoint(file.path().to_owned());
    let solve =
        || Solver::new().with_threads(1).with_memory(1 << 20).solve(&position, &query).unwrap();
    let (first, again) = (solve(), solve());
    assert!(
        first.outcome == again.outcome && again.nodes * 10 < first.nodes,
        "{first:?} {again:?}"
    );
}

#[test]
fn the_saved_samples_open_only_for_their_game() {
    let renju = Setup::new(Kind::Gomoku).with_rule(Rule::Renju);
    let renju = renju.position("h8 i9 g9 j10 g8 g10").unwrap();
    let samples: [(_, &[u8]); 2] = [
        (start(6, 5), include_bytes!("data/6x5-v2.checkpoint")),
        (renju, include_bytes!("data/renju-v2.checkpoint")),
    ];
    for (position, sample) in samples {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, sample).unwrap();
        let error = resume(&start(5, 6), Query::new(), file.path()).unwrap_err().to_string();
        assert!(error.contains("another game"), "{error}");
        assert_eq!(fs::read(&file).unwrap(), sample);

        let query = Query::new().weak(true);
        let cold = Solver::new().with_threads(1).solve(&position, &query).unwrap();
        let resumed = resume(&position, query, file.path()).unwrap();
        assert_eq!(resumed.outcome, cold.outcome);
        assert!(resumed.nodes * 4 < cold.nodes, "{} of {}", resumed.nodes, cold.nodes);
    }
}
