//! Stored work survives a stop, less memory, a failed save and a link.

use std::{fs, path::Path};

use inarow::{
    Game, Kind, Outcome, Position, Query, Solution, Solver,
    notation::Setup,
    rules::Rule,
    search::{Book, BookBuilder, Monitor},
};

fn solve(position: &Position, memory: usize, nodes: u64, path: &Path) -> Solution {
    let query = Query::new().checkpoint(path.to_owned()).monitor(Monitor::cancelling_after(nodes));
    Solver::new().with_threads(1).with_memory(memory).solve(position, &query).unwrap()
}

#[test]
fn a_resume_in_less_memory_keeps_every_result_once() {
    let renju = Setup::new(Kind::Gomoku).with_rule(Rule::Renju).position("h8 i9 g9 j10").unwrap();
    let start = |game: Result<Game, _>| Position::start(game.unwrap());
    for (position, nodes) in [
        (start(Game::connect4(8, 6, 4)), 2_000_000),
        (start(Game::gomoku(9, 8, 5)), 40_000),
        (renju, 100_000),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        solve(&position, 64 << 20, nodes, &file);
        let before = fs::read(&file).unwrap();
        assert!(before.len() > 2000, "{}: {}", position.game(), before.len());
        solve(&position, Solver::MIN_MEMORY, nodes / 20, &file);
        let after = fs::read(&file).unwrap();
        assert!(after.starts_with(&before[..before.len() - 16]), "{}", position.game());
        assert!(after.len() < before.len() * 3 / 2, "{}", position.game());
    }
}

#[test]
fn a_checkpoint_that_is_not_wholly_loaded_is_left_alone() {
    let (file, monitor) = (tempfile::NamedTempFile::new().unwrap(), Monitor::new());
    let sample = include_bytes!("../connect4/data/6x5-v2.checkpoint");
    fs::write(&file, sample).unwrap();
    monitor.cancel();
    let query = Query::new().checkpoint(file.path().to_owned()).monitor(monitor);
    let (position, mut solver) = (Position::start(Game::connect4(6, 5, 4).unwrap()), Solver::new());
    assert_eq!(solver.solve(&position, &query).unwrap().outcome, Outcome::Unknown);
    assert_eq!(fs::read(&file).unwrap(), sample);
    let resumed = solver.solve(&position, &query.weak(true).monitor(Monitor::new())).unwrap();
    assert!(resumed.outcome == Outcome::Draw && resumed.nodes < 10_000, "{resumed:?}");
}

#[test]
fn a_failed_save_keeps_the_answer() {
    let folder = tempfile::tempdir().unwrap();
    let query = Query::new().checkpoint(folder.path().join("file"));
    let (setup, mut solver) = (Setup::new(Kind::Connect4), Solver::new().without_book());
    assert_eq!(solver.solve(&setup.position("4455").unwrap(), &query).unwrap().unsaved, None);
    folder.close().unwrap();
    let found = solver.solve(&setup.position("6121153216").unwrap(), &query).unwrap();
    assert!(found.outcome.value().is_some() && found.unsaved.unwrap().contains("checkpoint"));
}

#[test]
fn an_unfinished_book_is_not_cut_down() {
    let (folder, game) = (tempfile::tempdir().unwrap(), Game::connect4(5, 4, 4).unwrap());
    let path = folder.path().join("book");
    let builder = BookBuilder::new(game, &path).depth(3);
    let begun = builder.clone().run(Solver::new(), |_| ()).unwrap().len();
    let stopped = builder.clone().depth(6).keep(5).monitor(Monitor::cancelling_after(1));
    stopped.run(Solver::new(), |_| ()).unwrap();
    assert!(begun > 5 && Book::load(&path).unwrap().len() >= begun);
    assert_eq!(builder.keep(5).run(Solver::new(), |_| ()).unwrap().len(), 5);
}

#[cfg(unix)]
mod unix {
    use std::{
        os::unix::fs::{PermissionsExt, symlink},
        process::{Command, Stdio},
        thread,
        time::Duration,
    };

    use super::*;

    fn command(folder: &Path, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        command
            .current_dir(folder)
            .args(args.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    #[test]
    fn a_link_stays_a_link_and_a_file_has_one_role() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("sub")).unwrap();
        for (args, name) in [
            ("prove tictactoe -o link", "sub/proof"),
            ("solve connect4 --size 5x4 --checkpoint link", "sub/checkpoint"),
            ("book connect4 --size 4x4 -o link", "sub/book"),
        ] {
            symlink(name, at("link")).unwrap();
            // First the link dangles, and then it leads to a private file.
            for _ in 0..2 {
                assert!(command(folder.path(), args).output().unwrap().status.success(), "{args}");
                assert!(
                    at("link").is_symlink() && fs::metadata(at(name)).unwrap().len() > 0,
                    "{args}"
                );
                let mode = fs::metadata(at(name)).unwrap().permissions().mode();
                fs::set_permissions(at(name), fs::Permissions::from_mode(mode & !0o077)).unwrap();
            }
            command(folder.path(), args).output().unwrap();
            assert_eq!(fs::metadata(at(name)).unwrap().permissions().mode() & 0o077, 0);
            fs::remove_file(at("link")).unwrap();
        }
        symlink("n", at("link")).unwrap();
        for other in ["sub/../n", "link"] {
            let ran = command(folder.path(), &format!("prove tictactoe --checkpoint {other} -o n"))
                .output();
            assert_eq!((ran.unwrap().status.code(), at("n").exists()), (Some(2), false), "{other}");
        }
    }

    #[test]
    fn ctrl_c_saves_the_checkpoint() {
        for args in ["solve connect4 --size 9x7", "prove connect4 --size 9x7 -o proof"] {
            let folder = tempfile::tempdir().unwrap();
            let size = || fs::metadata(folder.path().join("c")).map_or(0, |file| file.len());
            let child = command(folder.path(), &format!("{args} --threads 1 --checkpoint c"))
                .spawn()
                .unwrap();
            while size() == 0 {
                thread::sleep(Duration::from_millis(5));
            }
            let blank = size();
            thread::sleep(Duration::from_millis(700));
            // SAFETY: the process is this test's own child, and has not been waited for.
            unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
            let ended = child.wait_with_output().unwrap();
            assert!(ended.status.code() == Some(130) && size() > blank, "{ended:?}");
        }
    }
}
