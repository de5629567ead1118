//! `inarow serve`: the page, and the JSON API that it draws from.

mod api;
mod assets;
mod connections;
mod guard;
mod pool;
mod refusal;
mod request;
mod stream;

use std::{
    io::{self, Write},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::anyhow;
use axum::{Router, middleware};
use tokio::net::TcpListener;

use self::{
    guard::{Hosts, Name},
    pool::Pool,
    refusal::Refusal,
};
use crate::cli::common::{Ending, SearchArgs};

const PORT: u16 = 4453;
/// The longest that one request may search unless told otherwise.
const TIME_LIMIT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |arg| arg.help(
    "The longest that one request may search [default: 30]"
)))]
pub struct Args {
    /// The port to listen on; 0 picks a free one [default: 4453]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the page in the browser. If the default port is in use, pick a free one
    #[arg(long)]
    open: bool,
    /// The address to listen on. Anyone who can reach it can use the page
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A name under which browsers may reach the server, beside localhost and its address. A
    /// proxy's name may have its port
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<Name>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> Ending {
    let pool = Pool::new(&args.search, args.search.time_limit.unwrap_or(TIME_LIMIT))?;
    let app = Router::new()
        .merge(assets::routes())
        .nest("/api", api::routes().with_state(Arc::new(pool)))
        .fallback(Refusal::no_route)
        .method_not_allowed_fallback(Refusal::wrong_method)
        .layer(middleware::from_fn_with_state(
            Hosts::new(args.host, args.allow_host),
            guard::check,
        ));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = match listen(SocketAddr::new(args.host, args.port.unwrap_or(PORT))).await {
            Err(_) if args.open && args.port.is_none() => listen((args.host, 0).into()).await?,
            listener => listener?,
        };
        let mut address = listener.local_addr()?;
        writeln!(io::stdout(), "http://{address}/")?;
        match address.ip() {
            IpAddr::V4(any) if any.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            IpAddr::V6(any) if any.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
            _ => {}
        }
        let task = match args.open.then(|| open::that_detached(format!("http://{address}/"))) {
            Some(Ok(())) => "It is opening in your browser.".into(),
            Some(Err(error)) => {
                format!("No browser could be started ({error}): open that address.")
            }
            None => "Open that address in a browser.".into(),
        };
        let _ = writeln!(io::stderr(), "{task} Ctrl-C stops the server.");
        connections::serve(listener, app).await
    })
}

async fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!(
            "port {} is already in use: choose another with --port, or let --port 0 pick one",
            address.port()
        ),
        _ => anyhow!("cannot listen on {address}: {error}"),
    })
}
