//! A review as comments and variations.

use std::time::{Duration, Instant};

use super::{Reporter, outcome_words};
use crate::{
    notation::GameRecord,
    play::{Level, Mistake, Opponent, PlayError, Review},
    rules::{Cell, Position},
    search::{Monitor, Outcome, Solver},
};

/// Adds the `review` of a game's main line to it: each mistake as a comment, and the better move as
/// a variation. Where that move wins, the variation follows the win as far as it is proved again
/// within `time_limit`.
pub fn annotate(
    game: &mut GameRecord,
    review: &Review,
    solver: &mut Solver,
    time_limit: Duration,
    monitor: &Monitor,
) -> Result<(), PlayError> {
    let record = game.main_line().clone();
    let report = Reporter::default().review(&record, review);
    let summary: Vec<String> = report.opening().into_iter().chain(report.closing()).collect();
    game.add_comment(None, &summary.join("\n"));
    for (mistake, words) in review.mistakes.iter().zip(report.mistake_words()) {
        let &Mistake { index, player, better, .. } = mistake;
        let mut position = record.start.clone();
        let mut line = vec![better.cell()];
        for (index, &cell) in record.moves[..index].iter().chain(&line).enumerate() {
            position.play(cell).map_err(|cause| PlayError::Move { index, cause })?;
        }
        if matches!(better.proved(), Some(Outcome::Win(_))) {
            line.extend(proved_line(position, solver, time_limit, monitor)?);
        }
        let verdict = better.proved().map_or("A guess at better (not proved).".into(), |outcome| {
            format!("Better: {}.", outcome_words(player, outcome))
        });
        game.add_comment(Some(index), words);
        game.add_variation(index, &line, &verdict);
    }
    Ok(())
}

/// Proved moves from `position`, until the game ends or a move is not proved in time.
fn proved_line(
    mut position: Position,
    solver: &mut Solver,
    time_limit: Duration,
    monitor: &Monitor,
) -> Result<Vec<Cell>, PlayError> {
    let (started, mut line) = (Instant::now(), Vec::new());
    while !position.is_over() {
        let share = time_limit.saturating_sub(started.elapsed()) / 2;
        let opponent = Opponent::new(Level::Perfect).with_time_limit(share).with_seed(0);
        let choice = opponent.with_monitor(monitor.clone()).choose(solver, &position)?;
        if choice.proved().is_none() {
            break;
        }
        position.play(choice.cell()).expect("an opponent's move is legal");
        line.push(choice.cell());
    }
    Ok(line)
}
