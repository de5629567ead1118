//! An answer that is sent again, whole, each time it improves.

use std::{convert::Infallible, time::Duration};

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::stream;
use serde::Serialize;
use serde_json::json;
use tokio::{sync::watch, time::sleep};

use super::refusal::Refusal;

/// The least time between two lines. What is found meanwhile goes into the next.
const PAUSE: Duration = Duration::from_millis(60);

#[derive(Serialize)]
struct Line<R> {
    #[serde(flatten)]
    report: R,
    done: bool,
}

/// Sends lines of JSON: the `report` of each of `updates`, then that of the result of `work`.
///
/// Only the latest update is kept, so a slow reader costs no memory and holds up no search. When
/// the reader goes, `work` is dropped.
pub fn respond<T, R>(
    updates: watch::Receiver<Option<T>>,
    work: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    report: impl Fn(&T) -> R + Send + 'static,
) -> Response
where
    T: Send + Sync + 'static,
    R: Serialize,
{
    let start = Some((Box::pin(work), updates, report));
    let lines = stream::unfold(start, |state| async {
        let (mut work, mut updates, report) = state?;
        let update = async {
            sleep(PAUSE).await;
            updates.changed().await
        };
        let (line, rest) = tokio::select! {
            biased;
            result = &mut work => match result {
                Ok(answer) => (json!(Line { report: report(&answer), done: true }), None),
                Err(refusal) => (json!({ "error": refusal.cause, "done": true }), None),
            },
            Ok(()) = update => {
                let latest = updates.borrow_and_update().as_ref().map(&report);
                (json!(Line { report: latest, done: false }), Some((work, updates, report)))
            }
        };
        Some((Ok::<_, Infallible>(format!("{line}\n")), rest))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
