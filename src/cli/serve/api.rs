//! The routes under `/api`, which docs/web-api.md describes.

use std::{sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::State,
    response::Response,
    routing::{get, post},
};
use inarow::{
    Solver,
    notation::Record,
    play::{Analyst, Level, MAX_CELLS, Opponent, PlayError},
};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    pool::{Attempt, Pool},
    refusal::Refusal,
    request::Question,
    stream,
    view::{ChoiceView, PositionView, RatingsView},
};
use crate::cli::review::ReviewReport;

type Shared = State<Arc<Pool>>;

pub fn routes() -> Router<Arc<Pool>> {
    Router::new()
        .route("/status", get(status))
        .route("/position", post(position))
        .route("/move", post(choose))
        .route("/analysis", post(analysis))
        .route("/review", post(review))
}

async fn status(State(pool): Shared) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "searches": pool.searches(),
        "max_seconds": pool.time_limit.as_secs_f64(),
        "max_cells": MAX_CELLS,
    }))
}

async fn position(State(pool): Shared, question: Question) -> Result<Json<PositionView>, Refusal> {
    pool.read(move || Ok(Json(PositionView::new(&question.record()?)))).await
}

async fn choose(State(pool): Shared, question: Question) -> Result<Json<ChoiceView>, Refusal> {
    let limit = question.time_limit()?.unwrap_or(Opponent::DEFAULT_TIME_LIMIT);
    let (level, ticket) = (question.level.unwrap_or(Level::Perfect), pool.admit()?);
    let opponent = Opponent::new(level)
        .with_seed(question.seed.unwrap_or_else(|| fastrand::u64(..)))
        .with_monitor(ticket.monitor.clone());
    let position = pool.read(move || question.record()).await?.end;
    let work = move |solver: &mut Solver, limit: Duration| {
        let started = std::time::Instant::now();
        let choice = opponent.clone().with_time_limit(limit).choose(solver, &position)?;
        // With time to spare, it would do the same again. A proved win or loss that took all the
        // time may not be the shortest win or the longest defence.
        let is_final = match choice.proved() {
            Some(outcome) => outcome.plies_at_most().is_none() || level != Level::Perfect,
            None => level != Level::Perfect && started.elapsed() < limit,
        };
        Ok(Attempt { answer: Json(ChoiceView::new(&position, choice)), is_final })
    };
    pool.search(&ticket, limit, work).await
}

async fn analysis(State(pool): Shared, question: Question) -> Result<Response, Refusal> {
    analyse(
        pool,
        question,
        |analyst, record, progress| {
            let ratings = analyst.rate_moves(&record.end, progress)?;
            Ok(Attempt { is_final: ratings.complete, answer: ratings })
        },
        |record, ratings| RatingsView::new(&record.end, ratings),
    )
    .await
}

async fn review(State(pool): Shared, question: Question) -> Result<Response, Refusal> {
    analyse(
        pool,
        question,
        |analyst, record, progress| {
            let review = analyst.review(&record.start, &record.moves, progress)?;
            Ok(Attempt { is_final: review.complete, answer: review })
        },
        |record, review| ReviewReport::new(&record.start, &record.moves, review),
    )
    .await
}

/// One of an analyst's jobs, which tells its progress to a callback.
type Job<T> = fn(&mut Analyst, &Record, &mut dyn FnMut(&T)) -> Result<Attempt<T>, PlayError>;

/// Streams the `report` of a `job` as it improves.
async fn analyse<T: Clone + Send + Sync + 'static, R: serde::Serialize + 'static>(
    pool: Arc<Pool>,
    question: Question,
    job: Job<T>,
    report: fn(&Record, &T) -> R,
) -> Result<Response, Refusal> {
    let (limit, ticket) = (question.time_limit()?.unwrap_or(Duration::MAX), pool.admit()?);
    let record = Arc::new(pool.read(move || question.record()).await?);
    let (sender, updates) = watch::channel(None);
    let (monitor, notebook, asked) =
        (ticket.monitor.clone(), pool.notebook.clone(), record.clone());
    let work = move |solver: &mut Solver, limit: Duration| {
        let mut analyst = Analyst::new(solver)
            .with_time_limit(limit)
            .with_monitor(monitor.clone())
            .with_notebook(notebook.clone());
        Ok(job(&mut analyst, &asked, &mut |so_far| {
            drop(sender.send_replace(Some(so_far.clone())))
        })?)
    };
    // As a task, the search goes on and gives up its solver even if the answer is not being read.
    let mut task = tokio::task::JoinSet::new();
    task.spawn(async move { pool.search(&ticket, limit, work).await });
    let result = async move {
        task.join_next().await.expect("one task was spawned").map_err(Refusal::internal)?
    };
    Ok(stream::respond(updates, result, move |answer| report(&record, answer)))
}
