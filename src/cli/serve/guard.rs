//! Keeps other web sites from using the server through a visitor's browser.

use std::{net::IpAddr, str::FromStr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use inarow::notation::excerpt;

use super::refusal::Refusal;

/// The page may load and ask for nothing but what this server has, and may not be framed.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A name that `--allow-host` admits, on one port or on any.
#[derive(Clone)]
pub struct Name {
    host: String,
    port: Option<u16>,
}

impl FromStr for Name {
    type Err = &'static str;

    /// Reads `NAME`, `NAME:PORT` or an origin, whose scheme implies a port.
    fn from_str(text: &str) -> Result<Name, &'static str> {
        let uri =
            text.parse::<Uri>().ok().filter(|uri| !text.contains('@') && uri.path().len() <= 1);
        let name = uri.and_then(|uri| {
            let usual =
                [("http", 80), ("https", 443)].into_iter().find(|s| uri.scheme_str() == Some(s.0));
            let port = uri.port_u16().or(usual.map(|(_, port)| port));
            Some(Name { host: uri.host()?.to_ascii_lowercase(), port })
        });
        name.ok_or("give a name such as board.example, or board.example:8443")
    }
}

/// The names under which the server answers.
#[derive(Clone)]
pub struct Hosts {
    address: IpAddr,
    names: Arc<[Name]>,
}

impl Hosts {
    pub fn new(address: IpAddr, names: Vec<Name>) -> Hosts {
        Hosts { address, names: names.into() }
    }

    /// A foreign name may have been pointed at this machine by its owner; an address cannot be. The
    /// port is not compared, since a tunnel changes it.
    fn allow(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || self.names.iter().any(|allowed| allowed.host.eq_ignore_ascii_case(authority.host()))
            || name.parse::<IpAddr>().is_ok_and(|address| {
                address.is_loopback() || address == self.address || self.address.is_unspecified()
            })
    }

    /// A proxy may send its own address as the Host, and then only the Origin has the public name.
    fn allow_origin(&self, origin: &str) -> bool {
        origin.parse().is_ok_and(|Name { host, port }| {
            self.names
                .iter()
                .any(|name| name.host == host && (name.port.is_none() || name.port == port))
        })
    }

    fn admit(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let forbid = |cause| Err(Refusal::new(StatusCode::FORBIDDEN, cause));
        let host = text(header::HOST).unwrap_or_default();
        if !self.allow(&host) {
            let host = excerpt(&host);
            return forbid(format!("the Host {host:?} is foreign; --allow-host admits a name"));
        }
        let is_own = |origin: &str| {
            origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(&host))
        };
        match text(header::ORIGIN) {
            Some(origin) if !is_own(&origin) && !self.allow_origin(&origin) => {
                let origin = excerpt(&origin);
                forbid(format!("the Origin {origin:?} is foreign; --allow-host admits a name"))
            }
            _ => Ok(()),
        }
    }
}

/// Refuses a foreign Host or Origin, and marks every answer as being for this page alone.
pub async fn check(State(hosts): State<Hosts>, request: Request, next: Next) -> Response {
    let mut response = match hosts.admit(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
    ]);
    response
}
