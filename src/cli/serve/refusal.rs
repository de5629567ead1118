//! Why a request gets no answer.

use std::fmt;

use axum::{
    Json,
    http::{Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use inarow::{notation::excerpt, play::PlayError};
use serde_json::json;

/// A status and its cause, sent as `{"error": cause}`.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl fmt::Display) -> Refusal {
        Refusal { status, cause: cause.to_string() }
    }

    /// A request that is well formed, but names no game, position or move.
    pub fn invalid(cause: impl fmt::Display) -> Refusal {
        Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub fn internal(cause: impl fmt::Display) -> Refusal {
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    pub async fn no_route(uri: Uri) -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, format!("there is nothing at {}", excerpt(uri.path())))
    }

    pub async fn wrong_method(method: Method) -> Refusal {
        Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}"))
    }
}

impl From<PlayError> for Refusal {
    fn from(error: PlayError) -> Refusal {
        match error {
            PlayError::Solve(_) => Refusal::internal(error),
            _ => Refusal::invalid(error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.cause }))).into_response()
    }
}
