//! One typed question and one typed answer, for all that is asked of an opponent or an analyst.
//!
//! The command, the web API and Python each translate their input into a [`Question`], and render
//! its [`Answer`]. The defaults are here alone.
//!
//! ```
//! use inarow::{Kind, Solver, notation::Setup, question::{Question, Topic}, search::Monitor};
//!
//! let game = Setup::new(Kind::TicTacToe).record("b2 b3")?;
//! let question = Question::new(Topic::Review { each: None }, game);
//! let answer = question.answer(&mut Solver::new(), &Monitor::new(), |_| {})?;
//! assert!(answer.to_string().contains("X threw away the draw with b3"));
//! assert_eq!(serde_json::to_value(&answer)?["mistakes"][0]["fault"], "blunder");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{collections::HashSet, fmt, num::NonZero, sync::Arc, time::Duration};

use inarow_machine::host::Instant;
use serde::{Serialize, Serializer};

use crate::{
    notation::{Exploration, GameRecord, NotationError, Record},
    play::{
        Advice, Analyst, Appraisal, Choice, Counsel, Judgement, Level, Notebook, Opponent,
        PlayError, Ratings, Review,
    },
    report::{self, OpeningReport, Reporter},
    rules::{Cell, Position},
    search::{Monitor, Solver},
};

/// What is asked. `None` stands for the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The computer's move or, under an opening rule, what it does at its turn.
    Move {
        /// How well it plays: by default, as well as it can.
        level: Option<Level>,
        /// What makes its choices repeat.
        seed: Option<u64>,
    },
    /// The outcome of every move.
    Ratings,
    /// The best few moves, proved or estimated, each with its line. Until an opening is over, and
    /// unless there are candidates, it is what to do there.
    Advice {
        /// How many.
        top: Option<NonZero<usize>>,
    },
    /// The outcome or the estimate of each of the question's candidates.
    Values,
    /// The value of each position of a game, and its mistakes.
    Review {
        /// The time for each position, on average.
        each: Option<Duration>,
    },
}

/// A question about a game, or about the position at its end.
#[derive(Clone)]
pub struct Question {
    /// What is asked.
    pub topic: Topic,
    /// The game.
    pub record: Arc<Record>,
    /// The position as the asker wrote it, for advice to repeat.
    pub text: Option<Arc<str>>,
    /// The only moves on which advice or values are wanted.
    pub candidates: Option<Arc<[Cell]>>,
    /// The whole search time, in place of the topic's own.
    pub time_limit: Option<Duration>,
    /// What earlier questions have proved. The search adds to it.
    pub notebook: Notebook,
    /// The terms of the answer.
    pub reporter: Reporter,
}

impl Question {
    /// The question with every default, about a game or a position.
    pub fn new(topic: Topic, record: impl Into<Record>) -> Question {
        let (record, notebook, reporter) =
            (Arc::new(record.into()), Notebook::new(), Reporter::default());
        Question {
            topic,
            record,
            text: None,
            candidates: None,
            time_limit: None,
            notebook,
            reporter,
        }
    }

    /// The question of what the moves that were `found` in a collection are worth.
    pub fn on(position: &Position, found: &Exploration) -> Question {
        let candidates = Some(found.moves.iter().map(|&(cell, _)| cell).collect());
        Question { candidates, ..Question::new(Topic::Values, position.clone()) }
    }

    /// The same about `only` some moves, and never those of `except`. Each is a list of moves.
    pub fn among(
        self,
        only: Option<&str>,
        except: Option<&str>,
    ) -> Result<Question, NotationError> {
        let (end, columns) = (&self.record.end, self.reporter.columns);
        let read = |list: Option<&str>| list.map(|list| columns.parse_moves(end, list)).transpose();
        let (only, except) = (read(only)?, read(except)?);
        let is_limited = only.is_some() || except.is_some();
        let (mut moves, mut gone) = (
            only.unwrap_or_else(|| end.moves().collect()),
            HashSet::<Cell>::from_iter(except.into_iter().flatten()),
        );
        moves.retain(|&cell| gone.insert(cell));
        Ok(Question { candidates: is_limited.then(|| moves.into()), ..self })
    }

    /// The time that the search may take. Only ratings have no limit by default.
    pub fn time(&self) -> Duration {
        let positions = self.record.moves.len() as u32 + 1;
        self.time_limit.unwrap_or(match self.topic {
            Topic::Move { .. } => Opponent::DEFAULT_TIME_LIMIT,
            Topic::Ratings => Duration::MAX,
            Topic::Advice { .. } => Analyst::ADVICE_TIME,
            Topic::Values => Analyst::APPRAISAL_TIME,
            Topic::Review { each } => {
                each.unwrap_or(Analyst::REVIEW_TIME).saturating_mul(positions)
            }
        })
    }

    /// Searches until the time is up or `monitor` is cancelled. For all but a move, `progress` sees
    /// each answer that improves on the last.
    pub fn answer(
        &self,
        solver: &mut Solver,
        monitor: &Monitor,
        mut progress: impl FnMut(Answer),
    ) -> Result<Answer, PlayError> {
        let answer = |found| Answer { question: self.clone(), found, judgements: Vec::new() };
        let mut show = |found| progress(answer(found));
        let (Record { start, moves, end, .. }, opening) = (&*self.record, self.record.opening());
        let due =
            opening.as_ref().filter(|opening| !opening.is_over() && self.candidates.is_none());
        let candidates = self.candidates.clone().unwrap_or_else(|| end.moves().collect());
        Ok(answer(match self.topic {
            Topic::Move { level, seed } => {
                let (level, started) = (level.unwrap_or(Level::Perfect), Instant::now());
                let opponent = Opponent::new(level).with_time_limit(self.time());
                let opponent = opponent.with_seed(seed.unwrap_or_else(|| fastrand::u64(..)));
                let mut opponent = opponent.with_monitor(monitor.clone());
                if let Some(opening) = due {
                    return Ok(answer(Found::Counsel(opponent.open(solver, opening)?)));
                }
                let choice = opponent.choose(solver, end)?;
                // With time to spare, it would do the same again. A proved win or loss that took all
                // the time may not be the shortest win or the longest defence.
                let is_final = match choice.proved() {
                    Some(outcome) => outcome.plies_at_most().is_none() || level != Level::Perfect,
                    None => level != Level::Perfect && started.elapsed() < self.time(),
                };
                Found::Move { choice, is_final }
            }
            Topic::Ratings => Found::Ratings(
                self.analyst(solver, monitor)
                    .rate_moves(end, |so_far| show(Found::Ratings(so_far.clone())))?,
            ),
            Topic::Advice { top } => {
                let (top, mut analyst) = (
                    top.map_or(Analyst::ADVICE_MOVES, NonZero::get),
                    self.analyst(solver, monitor),
                );
                let show = |so_far: &[Advice]| show(Found::Advice(so_far.into()));
                match due {
                    Some(opening) => Found::Counsel(analyst.advise_opening(opening, top)?),
                    None => Found::Advice(analyst.analyse_among(end, &candidates, top, show)?),
                }
            }
            Topic::Values => Found::Values(self.analyst(solver, monitor).appraise(
                end,
                &candidates,
                |so_far| show(Found::Values(so_far.into())),
            )?),
            Topic::Review { .. } => {
                // Only fifth moves take a search of their own.
                let has_fifths = opening.as_ref().is_some_and(|o| o.rule().most_fifths() > 0);
                let spare = if has_fifths { self.time() / 5 } else { Duration::ZERO };
                let analyst = self.analyst(solver, monitor).with_time_limit(self.time() - spare);
                let mut analyst = analyst.with_opening(self.record.opening_moves());
                let review =
                    analyst.review(start, moves, |so_far| show(Found::Review(so_far.clone())))?;
                let judge =
                    |opening| analyst.with_time_limit(spare).judge_opening(opening, &review);
                let judgements = opening.as_ref().map(judge).transpose()?.unwrap_or_default();
                return Ok(Answer { judgements, ..answer(Found::Review(review)) });
            }
        }))
    }

    fn analyst<'a>(&self, solver: &'a mut Solver, monitor: &Monitor) -> Analyst<'a> {
        let analyst = Analyst::new(solver).with_time_limit(self.time());
        analyst.with_monitor(monitor.clone()).with_notebook(self.notebook.clone())
    }
}

/// The whole answer so far. It serialises as the JSON answer and displays as the text answer, and
/// costs little until then.
#[derive(Clone)]
pub struct Answer {
    /// What was asked.
    pub question: Question,
    /// What the search has found.
    pub found: Found,
    /// In a review, what is thought of the opening's stones and choices.
    pub judgements: Vec<Judgement>,
}

/// What a search has found, for each [`Topic`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant answers the topic of its name")]
pub enum Found {
    Move {
        choice: Choice,
        is_final: bool,
    },
    Ratings(Ratings),
    Advice(Vec<Advice>),
    Values(Vec<Appraisal>),
    Review(Review),
    /// A move or advice, before an opening is over.
    Counsel(Counsel),
}

impl Answer {
    /// Whether more time could not improve on it.
    pub fn is_final(&self) -> bool {
        let end = &self.question.record.end;
        match &self.found {
            Found::Move { is_final, .. } => *is_final,
            Found::Ratings(ratings) => ratings.complete,
            Found::Advice(advice) => {
                advice.iter().all(|advice| advice.line.outcome.is_settled(end))
                    && (end.is_over() || !advice.is_empty())
            }
            Found::Values(values) => values.iter().all(|each| each.outcome.value().is_some()),
            Found::Review(review) => review.complete,
            Found::Counsel(counsel) => counsel.estimate.is_none(),
        }
    }

    /// The values of the candidates, if those were asked for.
    pub fn values(&self) -> &[Appraisal] {
        if let Found::Values(values) = &self.found { values } else { &[] }
    }

    /// The game's opening, with any advice or judgements on it.
    pub fn opening(&self) -> Option<OpeningReport> {
        let Question { record, reporter, .. } = &self.question;
        let report = reporter.opening(record)?;
        Some(match (&self.found, record.opening()) {
            (Found::Counsel(counsel), Some(opening)) => report.with_counsel(&opening, counsel),
            (Found::Review(_), Some(opening)) => report.with_judgements(&opening, &self.judgements),
            _ => report,
        })
    }

    /// The `game` that was asked about, with a review's remarks as comments and variations.
    pub fn annotated(&self, mut game: GameRecord) -> GameRecord {
        if let Found::Review(review) = &self.found {
            report::annotate(&mut game, review);
            for (number, text) in self.opening().iter().flat_map(OpeningReport::remarks) {
                game.add_comment(number.checked_sub(1), text);
            }
        }
        game
    }
}

/// A report, and beside its fields the opening.
#[derive(Serialize)]
struct WithOpening<R> {
    #[serde(flatten)]
    report: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<OpeningReport>,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Question { record, text, reporter, .. } = &self.question;
        match &self.found {
            Found::Move { choice, .. } => reporter.choice(&record.end, *choice).serialize(to),
            Found::Ratings(ratings) => reporter.ratings(&record.end, ratings).serialize(to),
            Found::Advice(advice) | Found::Counsel(Counsel { moves: advice, .. }) => {
                let text = text.clone().unwrap_or_else(|| record.text(reporter.columns).into());
                let report = reporter.advice(&text, &record.end, advice);
                WithOpening { report, opening: self.opening() }.serialize(to)
            }
            Found::Values(values) => reporter.values(&record.end, values).serialize(to),
            Found::Review(review) => {
                WithOpening { report: reporter.review(record, review), opening: self.opening() }
                    .serialize(to)
            }
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Question { record, reporter, .. }, opening) = (&self.question, self.opening());
        f.write_str(&match &self.found {
            Found::Move { choice, .. } => reporter.choice_words(&record.end, *choice) + "\n",
            Found::Ratings(ratings) => {
                reporter.move_lines(&record.end, &ratings.moves).join("\n") + "\n"
            }
            Found::Advice(advice) | Found::Counsel(Counsel { moves: advice, .. }) => {
                reporter.advice_text(&record.end, opening.as_ref(), advice)
            }
            Found::Values(values) => reporter.values(&record.end, values).text(),
            Found::Review(review) => reporter.review_text(record, opening.as_ref(), review),
        })
    }
}
