//! Why a request gets no answer.

use std::fmt;

use axum::{
    Json,
    http::{Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use inarow::{api, notation::excerpt};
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

impl From<api::Refusal> for Refusal {
    fn from(refusal: api::Refusal) -> Refusal {
        match refusal {
            api::Refusal::Invalid(_) => Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, refusal),
            _ => Refusal::internal(refusal),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.cause }))).into_response()
    }
}
