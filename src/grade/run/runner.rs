//! Starts the program, and watches it until it ends or passes a limit.

use std::{
    ffi::OsString,
    io,
    os::unix::process::CommandExt,
    process::{Child, Command},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::{
    End, Feed, Limits, MAX_PROCESSES, Run,
    family::{self, Families, Family},
    pipes::Pipes,
};
use crate::cli::common::usage;

/// How often memory and processes are counted.
const TICK: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 10 } else { 100 });
/// How long after the program's exit its children may take to finish their output.
const GRACE: Duration = Duration::from_millis(50);

pub struct Runner {
    command: Vec<OsString>,
    limits: Limits,
    families: Families,
    /// The signal that asked the grader to stop, or 0.
    signal: Arc<AtomicUsize>,
}

impl Runner {
    pub fn new(command: Vec<OsString>, limits: Limits) -> anyhow::Result<Runner> {
        // Each run has its own process group, which the terminal's signals do not reach.
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        // SAFETY: the call only reads the limit. Children inherit it, so a hundred crashes do not
        // leave a hundred core files.
        unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
        Ok(Runner { command, limits, families: Families::new(), signal })
    }

    /// Runs the program once, for no longer than `patience` or the time limit.
    pub fn run(&self, feed: &Feed, patience: Duration) -> anyhow::Result<Run> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).process_group(0);
        let mut pipes = Pipes::attach(&mut command, feed)?;
        let began = Instant::now();
        let (mut child, family) = (self.families.start(command))
            .map_err(|error| usage(format!("cannot start {:?}: {error}", self.command[0])))?;

        let end = self.watch(&mut child, &family, &mut pipes, patience.min(self.limits.time));
        let took = began.elapsed();
        // This fails only if the child is gone. It may have left its group, so it is named itself.
        let _ = child.kill();
        child.wait()?;
        let survivors = family.kill();
        let end = end?;
        let never_read = pipes.input_is_untouched()?;
        let (stdout, stderr) = pipes.into_output();
        let left_children = survivors && matches!(end, End::Exited(_));
        Ok(Run { stdout, stderr, end, never_read, left_children, took })
    }

    fn watch(
        &self,
        child: &mut Child,
        family: &Family,
        pipes: &mut Pipes,
        time: Duration,
    ) -> io::Result<End> {
        let began = Instant::now();
        let (mut counted, mut exited) = (began, None);
        let mut nap = Duration::from_micros(20);
        loop {
            if pipes.are_closed() {
                // The pipes of an exiting process close a moment before it can be waited for.
                std::thread::sleep(nap);
                nap = TICK.min(2 * nap);
            }
            let is_last_look = exited.is_some_and(|at: Instant| at.elapsed() > GRACE);
            pipes.transfer(TICK)?;
            if self.signal.load(Ordering::Relaxed) != 0 {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if pipes.are_flooded() {
                return Ok(End::TooMuchOutput);
            }
            if pipes.have_answered() {
                return Ok(End::Answered);
            }
            if let Some(status) = child.try_wait()? {
                if pipes.are_closed() || is_last_look {
                    return Ok(End::Exited(status));
                }
                exited.get_or_insert_with(Instant::now);
            } else if began.elapsed() > time {
                return Ok(End::OutOfTime(time));
            }
            if counted.elapsed() >= TICK {
                let family::Usage { memory, processes } = family.usage();
                if memory > self.limits.memory {
                    return Ok(End::OutOfMemory(self.limits.memory));
                }
                if processes > MAX_PROCESSES {
                    return Ok(End::TooManyProcesses);
                }
                counted = Instant::now();
            }
        }
    }

    /// Ends whatever the runs left. If a signal asked the grader to stop, it now takes effect.
    pub fn finish(self) {
        self.families.kill_strays();
        if let signal @ 1.. = self.signal.load(Ordering::Relaxed) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}
