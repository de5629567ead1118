//! Takes over the terminal, and gives it back however the program ends.

use std::{
    io::{self, Write},
    panic,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use crossterm::{
    cursor::{Hide, Show},
    execute,
    terminal::{
        DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
        disable_raw_mode, enable_raw_mode,
    },
};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static IS_BLANK: AtomicBool = AtomicBool::new(false);

/// The terminal in raw mode and on its second screen, until this is dropped.
pub struct Terminal(());

impl Terminal {
    pub fn take() -> io::Result<Terminal> {
        // A panic's message is written before anything is dropped, and must not be wiped.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            give_back(&mut io::stdout());
            report(info);
        }));
        #[cfg(unix)]
        watch_signals()?;
        let terminal = Terminal(());
        take_over(&mut io::stdout())?;
        Ok(terminal)
    }

    /// Whether the screen has been wiped since the last call.
    pub fn was_wiped(&self) -> bool {
        IS_BLANK.swap(false, Relaxed)
    }

    /// Does what Ctrl-Z does outside raw mode.
    pub fn suspend(&self) -> io::Result<()> {
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back(&mut io::stdout());
    }
}

fn take_over(out: &mut impl Write) -> io::Result<()> {
    IS_TAKEN.store(true, Relaxed);
    IS_BLANK.store(true, Relaxed);
    enable_raw_mode()?;
    execute!(out, EnterAlternateScreen, DisableLineWrap, Hide)
}

/// Returns whether the terminal was taken. Errors are ignored: it may be gone.
fn give_back(out: &mut impl Write) -> bool {
    let was_taken = IS_TAKEN.swap(false, Relaxed);
    if was_taken {
        let _ = execute!(out, Show, EnableLineWrap, LeaveAlternateScreen);
        let _ = disable_raw_mode();
    }
    was_taken
}

/// Gives the terminal back before a signal ends or stops the process.
#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::{consts::signal::*, iterator::Signals, low_level::emulate_default_handler};

    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // The lock keeps the game from drawing meanwhile.
            let mut out = io::stdout().lock();
            let was_taken = give_back(&mut out);
            let _ = emulate_default_handler(signal);
            if was_taken {
                let _ = take_over(&mut out);
            }
        }
    })?;
    Ok(())
}
