//! The routes under `/api`, which docs/web-api.md describes.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::header,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use inarow::{
    api::{self, Answer, Question, Topic},
    play::MAX_CELLS,
};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{
    pool::Pool,
    refusal::Refusal,
    request::{self, JsonText},
    stream,
};

type Shared = State<Arc<Pool>>;

pub fn routes() -> Router<Arc<Pool>> {
    let room_for_a_file = DefaultBodyLimit::max(request::MAX_BYTES_WITH_FILE);
    Router::new()
        .route("/status", get(status))
        .route("/position", post(|pool, body| read(api::position, pool, body)))
        .route("/open", post(|pool, body| read(api::open, pool, body)).layer(room_for_a_file))
        .route("/sgf", post(|pool, body| read(api::sgf, pool, body)).layer(room_for_a_file))
        .route("/move", post(choose))
        .route("/analysis", post(|pool, body| analyse(Topic::Analysis, pool, body)))
        .route("/advice", post(|pool, body| analyse(Topic::Advice, pool, body)))
        .route("/review", post(|pool, body| analyse(Topic::Review, pool, body)))
}

async fn status(State(pool): Shared) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "searches": pool.searches(),
        "max_seconds": pool.time_limit.as_secs_f64(),
        "max_cells": MAX_CELLS,
    }))
}

/// Answers a question that takes no search.
async fn read(
    answer: fn(&str) -> Result<String, api::Refusal>,
    State(pool): Shared,
    JsonText(body): JsonText,
) -> Result<Response, Refusal> {
    pool.read(move || answer(body.get())).await.map(json_response)
}

async fn choose(State(pool): Shared, JsonText(body): JsonText) -> Result<Response, Refusal> {
    let ticket = pool.admit()?;
    let question = pool.read(move || Question::read(Topic::Move, body.get())).await?;
    Ok(json_response(pool.search(&ticket, question, |_| {}).await?.to_json()))
}

/// Streams an answer as it improves.
async fn analyse(
    topic: Topic,
    State(pool): Shared,
    JsonText(body): JsonText,
) -> Result<Response, Refusal> {
    let ticket = pool.admit()?;
    let question = pool.read(move || Question::read(topic, body.get())).await?;
    let (sender, updates) = watch::channel(None);
    let progress = move |so_far: Answer| drop(sender.send_replace(Some(so_far)));
    // As a task, the search goes on and gives up its solver even if the answer is not being read.
    let mut task = tokio::task::JoinSet::new();
    task.spawn(async move { pool.search(&ticket, question, progress).await });
    let result = async move {
        task.join_next().await.expect("one task was spawned").map_err(Refusal::internal)?
    };
    Ok(stream::respond(updates, result))
}

fn json_response(json: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json).into_response()
}
