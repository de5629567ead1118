//! A review with its moves named, and in words.

use serde::Serialize;

use super::{OutcomeReport, Reporter, notes, outcome_words};
use crate::{
    notation::{Columns, Record},
    play::{Fault, Mistake, Review},
    rules::{Game, Player},
    search::Outcome,
};

/// An outcome for one player, in fields and in words.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Verdict {
    #[serde(flatten)]
    outcome: OutcomeReport,
    winner: Option<Player>,
    text: String,
}

impl Verdict {
    pub fn new(player: Player, outcome: Outcome) -> Verdict {
        let winner = match outcome {
            Outcome::Win(_) => Some(player),
            Outcome::Loss(_) => Some(player.other()),
            Outcome::Draw | Outcome::Unknown => None,
        };
        Verdict { outcome: outcome.into(), winner, text: outcome_words(player, outcome) }
    }
}

/// Where a game was won and lost: the answer of `inarow review`.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewReport {
    position: String,
    moves: Vec<String>,
    positions: Vec<Verdict>,
    mistakes: Vec<MistakeReport>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
struct MistakeReport {
    /// The move's place in `moves`, from 1.
    number: usize,
    player: Player,
    #[serde(rename = "move")]
    name: String,
    fault: Fault,
    before: Verdict,
    after: Verdict,
    better: String,
    better_is_proved: bool,
    text: String,
}

impl Reporter {
    /// Reports the `review` of the moves of `record`.
    pub fn review(self, record: &Record, review: &Review) -> ReviewReport {
        let (Record { start, moves, .. }, columns) = (record, self.columns);
        let game = start.game();
        let turns = [start.to_move(), start.to_move().other()].into_iter().cycle();
        ReviewReport {
            position: record.text(columns),
            moves: moves.iter().map(|&cell| columns.move_name(game, cell)).collect(),
            positions: turns.zip(&review.outcomes).map(|(p, &o)| Verdict::new(p, o)).collect(),
            mistakes: review
                .mistakes
                .iter()
                .map(|m| MistakeReport::new(game, columns, m))
                .collect(),
            complete: review.complete,
            note: notes::on_line(start, moves, &Player::BOTH),
        }
    }
}

impl ReviewReport {
    /// The review for people, a paragraph to a line.
    pub fn lines(&self) -> Vec<String> {
        let mistakes = self.mistakes.iter().map(|m| format!("Move {}: {}", m.number, m.text));
        self.opening().into_iter().chain(mistakes).chain(self.closing()).collect()
    }

    pub(super) fn opening(&self) -> Option<String> {
        let first = self.positions.first().filter(|first| first.outcome.value.is_some())?;
        Some(format!("With perfect play from the start: {}.", first.text))
    }

    pub(super) fn mistake_words(&self) -> impl Iterator<Item = &str> {
        self.mistakes.iter().map(|mistake| mistake.text.as_str())
    }

    pub(super) fn closing(&self) -> impl Iterator<Item = String> {
        let unknown = self.positions.iter().filter(|p| p.outcome.value.is_none()).count();
        let summary = match unknown {
            0 => self.mistakes.is_empty().then(|| "No move changed the result.".into()),
            _ => Some(format!(
                "{unknown} of {} positions were not solved in time, so mistakes there may be missed.",
                self.positions.len()
            )),
        };
        summary.into_iter().chain(self.note.map(String::from))
    }
}

impl MistakeReport {
    fn new(game: &Game, columns: Columns, mistake: &Mistake) -> MistakeReport {
        let &Mistake { index, player, played, fault, before, after, better, .. } = mistake;
        let harm = match (fault, before) {
            (Fault::Blunder, Outcome::Draw) => "threw away the draw",
            (Fault::Blunder, _) => "threw away the win",
            (Fault::Slip, _) => "let a quick win slip",
            (_, Outcome::Unknown) => "may have lost the game",
            _ => "may have lost the win",
        };
        let (before, after) = (Verdict::new(player, before), Verdict::new(player, after));
        let instead = columns.move_words(game, better.cell());
        let advice = match better.proved() {
            Some(_) => format!("Better was {instead} ({})", before.text),
            None => format!("A guess at better: {instead} (not proved)"),
        };
        let text = format!(
            "{player} {harm} with {} ({}). {advice}.",
            columns.move_words(game, played),
            after.text
        );
        MistakeReport {
            number: index + 1,
            player,
            name: columns.move_name(game, played),
            fault,
            before,
            after,
            better: columns.move_name(game, better.cell()),
            better_is_proved: better.proved().is_some(),
            text,
        }
    }
}
