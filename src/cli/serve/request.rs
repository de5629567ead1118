//! The body that every question to the API has.

use std::time::Duration;

use axum::{
    Json,
    extract::{FromRequest, Request},
    http::StatusCode,
};
use serde_json::value::RawValue;

use super::refusal::Refusal;

/// The most bytes of a request's body.
pub const MAX_BYTES: usize = 64 << 10;
/// The same where it may hold a file, in Base64.
pub const MAX_BYTES_WITH_FILE: usize = inarow::api::MAX_FILE_BYTES / 2 * 3;
/// How long a body may take to arrive.
const UPLOAD_TIME: Duration = Duration::from_secs(10);

/// A body that is JSON, and was sent as such.
pub struct JsonText(pub Box<RawValue>);

impl<S: Sync + Send> FromRequest<S> for JsonText {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<JsonText, Refusal> {
        match tokio::time::timeout(UPLOAD_TIME, Json::from_request(request, state)).await {
            Ok(Ok(Json(text))) => Ok(JsonText(text)),
            Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Refusal::new(
                error.status(),
                format!(
                    "the request is past the limit of {MAX_BYTES} bytes, or {MAX_BYTES_WITH_FILE} with a file"
                ),
            )),
            Ok(Err(error)) => Err(Refusal::new(error.status(), error.body_text())),
            Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive")),
        }
    }
}
