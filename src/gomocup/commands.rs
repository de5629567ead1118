//! Reads the manager's lines on a thread of their own, so that a search can be ended.

use std::{
    io::{self, BufRead, Read},
    mem, process,
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::{Duration, Instant},
};

use crate::search::Monitor;

/// The longest line. The rest of a longer one is dropped.
const MAX_LINE: u64 = 4096;
/// The most lines that are read ahead.
const BACKLOG: usize = 1024;
/// An `END` that follows the line before it within this time is a script's, which still wants its
/// answers. They get as long again.
const GRACE: Duration = Duration::from_millis(250);

/// A line that is not blank, and the monitor that stops the search for it.
pub type Command = io::Result<(String, Monitor)>;

/// The lines of standard input, up to `END`.
pub fn of_stdin() -> io::Result<Receiver<Command>> {
    let (sender, commands) = mpsc::sync_channel(BACKLOG);
    thread::Builder::new().spawn(move || {
        if let Err(error) = forward(io::stdin().lock(), &sender) {
            let _ = sender.send(Err(error));
        }
    })?;
    Ok(commands)
}

fn forward(mut input: impl BufRead, sender: &SyncSender<Command>) -> io::Result<()> {
    let (mut monitor, mut latest) = (Monitor::new(), Instant::now());
    loop {
        let mut bytes = Vec::new();
        match input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? {
            0 => return Ok(()),
            _ if bytes.ends_with(b"\n") => {}
            _ => _ = input.skip_until(b'\n')?,
        }
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim();
        let Some(name) = line.split_whitespace().next() else { continue };
        if ["STOP", "YXSTOP"].iter().any(|stop| stop.eq_ignore_ascii_case(name)) {
            mem::take(&mut monitor).cancel();
            continue;
        }
        let is_end = name.eq_ignore_ascii_case("END");
        if is_end && latest.elapsed() > GRACE {
            // The protocol wants no more output, and there is nothing to save.
            process::exit(0);
        }
        let _ = sender.send(Ok((line.into(), monitor.clone())));
        latest = Instant::now();
        if is_end {
            thread::sleep(GRACE);
            monitor.cancel();
            return Ok(());
        }
    }
}
