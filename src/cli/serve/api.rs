//! The routes under `/api`, which docs/reference/web-api.md describes.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Request, State},
    http::header,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use inarow::{
    api::{self, Reply, Route},
    play::MAX_CELLS,
    question::{Answer, Question, Topic},
};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{pool::Pool, refusal::Refusal, request, stream};

type Shared = State<Arc<Pool>>;

pub fn routes() -> Router<Arc<Pool>> {
    api::ROUTES.iter().fold(Router::new().route("/status", get(status)), |router, route| {
        router.route(&format!("/{}", route.name), post(|pool, asked| answer(route, pool, asked)))
    })
}

async fn status(State(pool): Shared) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "searches": pool.searches(),
        "max_seconds": pool.time_limit.as_secs_f64(),
        "max_cells": MAX_CELLS,
    }))
}

async fn answer(
    route: &'static Route,
    State(pool): Shared,
    request: Request,
) -> Result<Response, Refusal> {
    let (body, turn) = request::receive(request, route.takes_file).await?;
    let memory = pool.reading_memory;
    let read = move || Ok(((route.read)(request::as_json(&body, memory)?, memory)?, turn));
    let json = match pool.read(read).await? {
        (Reply::Json(json), turn) => Bytes::from_owner(turn.until_sent(json)),
        (Reply::Search(question), _) if matches!(question.topic, Topic::Move { .. }) => {
            api::line(&pool.search(&pool.admit()?, question, |_| {}).await?, true).into()
        }
        (Reply::Search(question), _) => return improve(pool, question),
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}

/// Streams an answer as it improves.
fn improve(pool: Arc<Pool>, question: Question) -> Result<Response, Refusal> {
    let (ticket, (sender, updates)) = (pool.admit()?, watch::channel(None));
    let progress = move |so_far: Answer| drop(sender.send_replace(Some(so_far)));
    // As a task, the search goes on and gives up its solver even if the answer is not being read.
    let mut task = tokio::task::JoinSet::new();
    task.spawn(async move { pool.search(&ticket, question, progress).await });
    let result = async move {
        task.join_next().await.expect("one task was spawned").map_err(Refusal::internal)?
    };
    Ok(stream::respond(updates, result))
}
