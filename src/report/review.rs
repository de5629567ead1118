//! A review with its moves named, and in words.

use serde::Serialize;

use super::{
    OpeningReport, Reporter, Sides, Win,
    line::{LineReport, Verdict},
    notes,
};
use crate::{
    notation::{Record, cell_name},
    play::{Estimate, Fault, Mistake, Review, Threat},
    rules::{Cell, Game, Player},
    search::Outcome,
};

/// The chart's bars, from O's side to X's.
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Where a game was won and lost: the answer of `inarow review`.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewReport {
    position: String,
    #[serde(skip)]
    sides: Sides,
    /// Who lost the game, by which move, and what would have held.
    summary: String,
    /// That move's place in `moves`, from 1.
    decisive: Option<usize>,
    /// So many first moves are a set opening, and are not judged.
    preset: usize,
    accuracy: Accuracy,
    moves: Vec<String>,
    /// How much of the expected result each move gave up.
    losses: Vec<f64>,
    positions: Vec<Standing>,
    mistakes: Vec<MistakeReport>,
    lapses: Vec<LapseReport>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "UPPERCASE")]
struct Accuracy {
    x: Option<f64>,
    o: Option<f64>,
}

/// A position, for the player to move in it.
#[derive(Clone, Debug, Serialize)]
struct Standing {
    to_move: Player,
    #[serde(flatten)]
    verdict: Verdict,
    /// Only where nothing is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Estimate>,
}

/// What a mistake and a lapse have in common.
#[derive(Clone, Debug, Serialize)]
struct Remark {
    /// The move's place in `moves`, from 1.
    number: usize,
    player: Player,
    #[serde(rename = "move")]
    name: String,
    fault: Fault,
    /// Whether the fault rests on no estimate.
    proved: bool,
    better: String,
    text: String,
    /// The cells of the four or three that the move ignored, with its free one.
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<Vec<Cell>>,
    punishment: Option<LineReport>,
    missed: Option<LineReport>,
    /// The threat and those two lines in words.
    why: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
struct MistakeReport {
    #[serde(flatten)]
    remark: Remark,
    before: Verdict,
    after: Verdict,
    /// The player's expected result with the better move, and with this one.
    expected: (Estimate, Estimate),
    better_is_proved: bool,
}

#[derive(Clone, Debug, Serialize)]
struct LapseReport {
    #[serde(flatten)]
    remark: Remark,
    before: Estimate,
    after: Estimate,
}

impl Reporter {
    /// Reports the `review` of the moves of `record`.
    pub fn review(self, record: &Record, review: &Review) -> ReviewReport {
        let (Record { start, moves, .. }, columns) = (record, self.columns);
        let game = start.game();
        let turns = [start.to_move(), start.to_move().other()].into_iter().cycle();
        let standing = |(to_move, (&outcome, &estimate))| Standing {
            to_move,
            verdict: Verdict::new(game, to_move, outcome),
            estimate,
        };
        let mistake = |mistake: &Mistake| MistakeReport {
            remark: self.remark(game, review, mistake),
            before: Verdict::new(game, mistake.player, mistake.before),
            after: Verdict::new(game, mistake.player, mistake.after),
            expected: mistake.expected,
            better_is_proved: mistake.better.proved().is_some(),
        };
        let lapse = |lapse: &Mistake| LapseReport {
            remark: self.remark(game, review, lapse),
            before: lapse.expected.0,
            after: lapse.expected.1,
        };
        let rounded = |share: f64| (share * 1000.0).round() / 1000.0;
        let [x, o] = review.accuracy.map(|share| share.map(rounded));
        ReviewReport {
            position: record.text(columns),
            sides: Sides::of(game),
            losses: review.losses.iter().copied().map(rounded).collect(),
            summary: self.summary(record, review),
            decisive: review.decisive.map(|index| index + 1),
            preset: if record.opening().is_some() { 0 } else { record.opening_moves() },
            accuracy: Accuracy { x, o },
            moves: moves.iter().map(|&cell| columns.move_name(game, cell)).collect(),
            positions: turns
                .zip(review.outcomes.iter().zip(&review.estimates))
                .map(standing)
                .collect(),
            mistakes: review.mistakes.iter().map(mistake).collect(),
            lapses: review.lapses.iter().map(lapse).collect(),
            complete: review.complete,
            note: self.note(notes::on_line(start, moves, &Player::BOTH)),
        }
    }

    /// The text answer of `inarow review`: the verdict, the last board, and the rest of the `review`.
    pub(crate) fn review_text(
        self,
        record: &Record,
        opening: Option<&OpeningReport>,
        review: &Review,
    ) -> String {
        let (board, mut lines) = (record.end.board(), self.review(record, review).lines());
        let about = Sides::of(board.game()).legend().into_iter();
        lines.splice(1..1, about.chain(opening.into_iter().flat_map(OpeningReport::lines)));
        if let stones @ 1.. = record.start.ply() {
            lines.insert(1, format!("The moves are counted from a board with {stones} markers."));
        }
        let end = self.ending_text(board, &Win::firsts(board), record.end.foul());
        format!("{}\n\n{end}\n{}\n", lines[0], lines[1..].join("\n"))
    }

    fn summary(self, record: &Record, review: &Review) -> String {
        let Some(loser) = review.loser else {
            let is_judged = review.outcomes.last() != Some(&Outcome::Unknown)
                || review.estimates.last() != Some(&None);
            return if is_judged {
                "Neither side is judged lost at the end."
            } else {
                "There was no time to judge the end."
            }
            .into();
        };
        let game = record.start.game();
        let (winner, loser) = (loser.other(), Sides::of(game)[loser]);
        let unproved = if review.outcomes.last() == Some(&Outcome::Unknown) {
            ", by the estimate,"
        } else {
            ""
        };
        let is_lost_at_first = review.outcomes[0].value().is_some()
            && Verdict::new(game, record.start.to_move(), review.outcomes[0]).winner
                == Some(winner);
        let began = if record.opening_moves() > 0 { "came out of the opening" } else { "began" };
        let subject = match review.handicap {
            Some(share) if !share.is_certain() => {
                format!("{loser} {began} behind (estimate: {share}), and")
            }
            Some(_) if !is_lost_at_first => format!("{loser} {began} with a proved loss, and"),
            _ => loser.into(),
        };
        let without_fault = match is_lost_at_first {
            true => format!("{loser} was lost from the start"),
            false => format!("{subject} lost the game{unproved} with no move found at fault"),
        };
        let Some(mistake) = review.mistakes.iter().find(|m| Some(m.index) == review.decisive)
        else {
            return without_fault + ".";
        };
        let [with, instead] =
            [mistake.played, mistake.better.cell()].map(|cell| self.columns.move_words(game, cell));
        let number = mistake.index + 1;
        if mistake.fault == Fault::MissedBlock {
            return format!(
                "{without_fault}, but missed the block at move {number}: {instead} would have lasted longer than {with}."
            );
        }
        let held = match (mistake.before, mistake.expected.0) {
            (Outcome::Win(_), _) => "would have won".into(),
            (Outcome::Draw, _) => "would have held the draw".into(),
            (_, estimate) if estimate.is_behind() => {
                format!("was the best chance, with an estimate of {estimate}")
            }
            (_, estimate) => format!("looks like holding, with an estimate of {estimate}"),
        };
        let how = if mistake.after == Outcome::Unknown { ", by the estimate," } else { "" };
        format!("{subject} lost the game{how} with move {number}, {with}; {instead} {held}.")
    }

    fn fault_words(self, game: &Game, mistake: &Mistake) -> String {
        let &Mistake {
            player, played, fault, before, after, expected: (best, left), better, ..
        } = mistake;
        let [with, instead] =
            [played, better.cell()].map(|cell| self.columns.move_words(game, cell));
        let [was, now] = [before, after].map(|outcome| Verdict::new(game, player, outcome).text);
        let harm = match (fault, before) {
            (Fault::Slip, _) => "let a quick win slip",
            (Fault::MissedBlock, _) => "missed the block",
            (_, Outcome::Draw) if mistake.is_proved() => "threw away the draw",
            _ if mistake.is_proved() => "threw away the win",
            (Fault::Blunder, _) => "blundered",
            _ if after.most_plies().is_some_and(|plies| plies <= 4) => "allowed a quick win",
            (Fault::Mistake, _) => "made a mistake",
            (Fault::Inaccuracy, _) => "was inaccurate",
        };
        let result = match (before, after) {
            (_, Outcome::Unknown) if best == left => "the result is not proved".into(),
            (_, Outcome::Unknown) => format!("the estimate fell from {best} to {left}"),
            (Outcome::Unknown, _) => format!("from an estimate of {best}; now {now}"),
            _ => now,
        };
        let advice = match better.proved() {
            Some(_) => format!("Better was {instead} ({was})"),
            None => format!("A guess at better: {instead} (not proved)"),
        };
        format!("{} {harm} with {with} ({result}). {advice}.", Sides::of(game)[player])
    }

    fn threat_words(self, game: &Game, Threat { player, cell, line }: &Threat) -> String {
        let held = line.iter().filter(|&other| other != cell).map(|&held| cell_name(game, held));
        let (player, first) = (Sides::of(game)[*player], cell_name(game, line[0]));
        let (file, rank) = first.split_at(first.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let place = match line[line.len() - 1] {
            last if last % game.width() == line[0] % game.width() => format!("the {file} file"),
            last if last / game.width() == line[0] / game.width() => format!("row {rank}"),
            _ => "a diagonal".into(),
        };
        match game.is_five_in_a_row() && line.len() < game.k() {
            true => format!(
                "{player} had an open three on {place} ({}); this move did not stop it.",
                held.collect::<Vec<_>>().join(" ")
            ),
            false => format!(
                "{player} threatened to win with {}; this move did not block it.",
                self.columns.move_words(game, *cell)
            ),
        }
    }

    fn remark(self, game: &Game, review: &Review, mistake: &Mistake) -> Remark {
        let &Mistake { index, player, played, fault, better, .. } = mistake;
        let [name, better] = [played, better.cell()].map(|cell| self.columns.move_name(game, cell));
        let explanation = review.explanations.iter().find(|found| found.index == index);
        let ignored = explanation.and_then(|found| found.ignored.as_ref());
        let (punishment, missed) = explanation
            .map(|e| (self.line(game, player, &e.punishment), self.line(game, player, &e.missed)))
            .unzip();
        // A line of one move says no more than the text does.
        let [then, instead] = [&punishment, &missed]
            .map(|line| line.as_ref().filter(|line| !line.moves(1).is_empty()));
        let then = then.map(|line| match (&line.how, line.proved) {
            (Some(how), _) => format!("Then {how}: {}.", line.moves(1)),
            (None, true) => format!("Then follows: {}.", line.moves(1)),
            (None, false) => format!("Then might follow: {}.", line.moves(1)),
        });
        let instead = instead.map(|line| {
            format!(
                "The missed line{}: {}.",
                if line.proved { "" } else { " might go" },
                line.words()
            )
        });
        let why = [ignored.map(|threat| self.threat_words(game, threat)), then, instead];
        Remark {
            number: index + 1,
            player,
            name,
            fault,
            proved: mistake.is_proved(),
            better,
            text: self.fault_words(game, mistake),
            threat: ignored.map(|threat| threat.line.clone()),
            punishment,
            missed,
            why: why.into_iter().flatten().collect(),
        }
    }
}

impl ReviewReport {
    /// The review for people, a paragraph to a line.
    pub fn lines(&self) -> Vec<String> {
        let numbered = |remark: &Remark| {
            let text = format!("Move {}: {}", remark.number, remark.text);
            [text]
                .into_iter()
                .chain(remark.why.iter().map(|why| format!("  {why}")))
                .collect::<Vec<_>>()
        };
        let mut lines = Vec::from_iter(self.opening().chain(self.chart()));
        lines.extend(self.mistakes.iter().flat_map(|mistake| numbered(&mistake.remark)));
        lines.extend(self.lapses.first().map(|_| "Smaller faults:".into()));
        lines.extend(self.lapses.iter().flat_map(|lapse| numbered(&lapse.remark)));
        lines.into_iter().chain(self.closing()).collect()
    }

    /// What is wrong with the move at `index`, a paragraph to a line. It is empty for a good move.
    pub fn words_on(&self, index: usize) -> Vec<String> {
        let mistakes = self.mistakes.iter().map(|mistake| &mistake.remark);
        let remarks = mistakes.chain(self.lapses.iter().map(|lapse| &lapse.remark));
        let own = remarks.filter(|remark| remark.number == index + 1);
        own.flat_map(|remark| [&remark.text].into_iter().chain(&remark.why)).cloned().collect()
    }

    pub(super) fn opening(&self) -> impl Iterator<Item = String> {
        let first = &self.positions[0].verdict;
        let start = first
            .outcome
            .value
            .map(|_| format!("With perfect play from the start: {}.", first.text));
        let preset = (self.preset > 0)
            .then(|| format!("The set opening, up to move {}, is not judged.", self.preset));
        [self.summary.clone()].into_iter().chain(start).chain(preset)
    }

    /// If some position has an estimate: a legend, a sign for each position, and a scale.
    fn chart(&self) -> Vec<String> {
        if self.positions.iter().all(|standing| standing.estimate.is_none()) {
            return Vec::new();
        }
        let sign = |Standing { to_move, verdict, estimate }: &Standing| match *estimate {
            Some(own) => {
                let for_x = if *to_move == Player::X { own } else { own.for_opponent() };
                BARS[(for_x.get() * BARS.len() as f64) as usize].to_string()
            }
            None if verdict.outcome.value.is_none() => "?".into(),
            None => verdict.winner.map_or("=".into(), |winner| winner.to_string()),
        };
        let scale: String =
            (0..self.positions.len()).step_by(10).map(|n| format!("{n:<10}")).collect();
        vec![
            format!(
                "After each move: a bar is {}'s estimate, a letter a proved win, = a proved draw.",
                self.sides[Player::X]
            ),
            format!("  {}", self.positions.iter().map(sign).collect::<String>()),
            format!("  {}", scale.trim_end()),
        ]
    }

    pub(super) fn closing(&self) -> impl Iterator<Item = String> {
        let unknown = self.positions.iter().filter(|p| p.verdict.outcome.value.is_none()).count();
        let summary = match unknown {
            0 => self
                .mistakes
                .iter()
                .all(|m| m.remark.fault == Fault::MissedBlock)
                .then(|| "No move changed the result.".into()),
            _ => Some(format!(
                "{unknown} of {} positions were not solved in time, and are judged by estimates.",
                self.positions.len()
            )),
        };
        let sides = [(Player::X, self.accuracy.x), (Player::O, self.accuracy.o)].into_iter();
        let shares: Vec<_> = sides
            .filter_map(|(side, share)| {
                Some(format!("{} {:.0}%", self.sides[side], 100.0 * share?))
            })
            .collect();
        let accuracy = (!shares.is_empty()).then(|| format!("Accuracy: {}.", shares.join(", ")));
        accuracy.into_iter().chain(summary).chain(self.note.clone())
    }
}
