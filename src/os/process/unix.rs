//! A child in a process group of its own, watched from one thread.
//!
//! Its input is a file and both its outputs are polled, so no order of reading and writing can
//! block us. The run ends when the child does, not when its pipes close: a grandchild may hold them.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Write},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use libc::pid_t;

use super::{Bounds, Ending, Run, memory};
use crate::os::{cleanup, files};

/// Deep enough for any recursive search, and less than the default memory limit, so that endless
/// recursion is a crash.
const STACK_BYTES: libc::rlim_t = 512 << 20;
/// How much of standard error is kept, and how much is read before the run counts as a flood.
const KEPT_ERROR_BYTES: usize = 16 << 10;
const MAX_ERROR_BYTES: u64 = 256 << 20;
/// How often the child's size is read. Its whole group is measured less often, being dearer.
const TICK: Duration = Duration::from_millis(2);
const TICKS_PER_GROUP_SIZE: u32 = 8;

/// Runs a command to its end or its bounds, copying its standard output to `output`.
pub(crate) fn run(
    command: &[OsString],
    input: Stdio,
    output: &mut dyn Write,
    bounds: Bounds,
) -> io::Result<Run> {
    let mut builder = Command::new(&command[0]);
    builder.args(&command[1..]).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
    // SAFETY: `confine` makes only system calls that are safe between `fork` and `exec`.
    unsafe { builder.process_group(0).pre_exec(confine) };
    let started = Instant::now();
    let (mut child, registration) = cleanup::guarded(
        || builder.spawn(),
        |child| {
            let group = child.id() as pid_t;
            move || kill_group(group)
        },
    )?;
    let group = child.id() as pid_t;
    let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let pipes = pipes.map(|pipe| pipe.map(File::from).inspect(files::widen_pipe));
    let mut watch =
        Watch { pipes, output, errors: Vec::new(), bytes: [0; 2], peak_bytes: 0, bounds };

    let stopped = watch.until_end(group, started);
    let time = started.elapsed();
    // Until it is reaped the child keeps its number, so this cannot hit a stranger.
    kill_group(group);
    drop(registration);
    let (ending, reported_bytes) = reap(group)?;
    let stopped = stopped?;
    while stopped.is_none() && !watch.is_flooded() && watch.pump(Duration::ZERO)? {}

    // The system's figure includes what the child inherited. It is taken only where it must be the
    // program's own, or is too small to matter; otherwise our samples stand.
    let is_own = reported_bytes > memory::most_inherited_bytes();
    let is_trusted = is_own || reported_bytes <= bounds.memory_bytes.min(4 << 20);
    let peak_bytes = watch.peak_bytes.max(if is_trusted { reported_bytes } else { 0 });
    let ending = match stopped {
        _ if peak_bytes > bounds.memory_bytes => Ending::OutOfMemory,
        Some(ending) => ending,
        None if watch.is_flooded() => Ending::TooMuchOutput,
        None => ending,
    };
    let mut errors = watch.errors;
    errors.drain(..errors.len().saturating_sub(KEPT_ERROR_BYTES));
    Ok(Run { ending, time, peak_bytes, errors })
}

/// Runs in the child. A limit that cannot be set stays as it was.
fn confine() -> io::Result<()> {
    // SAFETY: the calls take plain numbers, and pointers to a local value.
    unsafe {
        let mut stack = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        if libc::getrlimit(libc::RLIMIT_STACK, &mut stack) == 0 {
            stack.rlim_cur = STACK_BYTES.min(stack.rlim_max);
            libc::setrlimit(libc::RLIMIT_STACK, &stack);
        }
        // Shrinking crashes a program hundreds of times.
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        // If we are killed outright, there is no time to kill the group.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
    Ok(())
}

fn kill_group(leader: pid_t) {
    // SAFETY: `kill` takes plain numbers. The second call is for a leader that left its group.
    unsafe {
        libc::kill(-leader, libc::SIGKILL);
        libc::kill(leader, libc::SIGKILL);
    }
}

/// Whether the child has ended. It is left to be reaped.
fn has_ended(child: pid_t) -> bool {
    // SAFETY: `waitid` writes to a zeroed C struct, whose signal stays 0 while the child runs.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        libc::waitid(libc::P_PID, child as libc::id_t, &mut info, options) != 0
            || info.si_signo != 0
    }
}

/// How the child ended, and the system's figure for its peak size.
fn reap(child: pid_t) -> io::Result<(Ending, u64)> {
    // SAFETY: all zeros are a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to local values.
    while unsafe { libc::wait4(child, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let ending = if libc::WIFSIGNALED(status) {
        Ending::Signalled(libc::WTERMSIG(status))
    } else {
        Ending::Exited(libc::WEXITSTATUS(status))
    };
    Ok((ending, usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }))
}

pub(crate) fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal);
    name.map_or_else(|| format!("signal {signal}"), |name| format!("signal {signal}, {name}"))
}

struct Watch<'a> {
    /// Standard output and standard error, while they are open; and what has come from each.
    pipes: [Option<File>; 2],
    bytes: [u64; 2],
    output: &'a mut dyn Write,
    errors: Vec<u8>,
    peak_bytes: u64,
    bounds: Bounds,
}

impl Watch<'_> {
    /// The bound that the child passed, or `None` if it ended by itself.
    fn until_end(&mut self, child: pid_t, started: Instant) -> io::Result<Option<Ending>> {
        let (mut ticks, mut next_tick, mut nap) = (0, Duration::ZERO, Duration::from_micros(20));
        while !has_ended(child) {
            let elapsed = started.elapsed();
            if elapsed >= next_tick {
                (ticks, next_tick) = (ticks + 1, elapsed + TICK);
                let is_group_due = ticks % TICKS_PER_GROUP_SIZE == 0;
                let group_bytes = if is_group_due { memory::group_bytes(child) } else { 0 };
                self.peak_bytes = self.peak_bytes.max(memory::peak_bytes(child)).max(group_bytes);
            }
            if self.peak_bytes > self.bounds.memory_bytes {
                return Ok(Some(Ending::OutOfMemory));
            } else if self.is_flooded() {
                return Ok(Some(Ending::TooMuchOutput));
            } else if elapsed > self.bounds.time {
                return Ok(Some(Ending::OutOfTime));
            } else if self.pipes.iter().any(Option::is_some) {
                self.pump(TICK)?;
            } else {
                // Closed pipes nearly always mean that the end is microseconds away.
                std::thread::sleep(nap);
                nap = TICK.min(nap * 2);
            }
        }
        Ok(None)
    }

    fn is_flooded(&self) -> bool {
        self.bytes[0] > self.bounds.output_bytes || self.bytes[1] > MAX_ERROR_BYTES
    }

    /// Reads once from each pipe that is ready within `patience`. Returns whether one was.
    fn pump(&mut self, patience: Duration) -> io::Result<bool> {
        let mut polled = self.pipes.each_ref().map(|pipe| libc::pollfd {
            fd: pipe.as_ref().map_or(-1, File::as_raw_fd),
            events: libc::POLLIN,
            revents: 0,
        });
        // SAFETY: the pointer is to two entries, and `poll` skips a descriptor of -1.
        let ready = unsafe { libc::poll(polled.as_mut_ptr(), 2, patience.as_millis() as i32) };
        let mut buffer = [0; 64 << 10];
        for index in (0..2).filter(|&index| polled[index].revents != 0) {
            let Some(pipe) = &mut self.pipes[index] else { continue };
            let length = pipe.read(&mut buffer)?;
            self.bytes[index] += length as u64;
            match (length, index) {
                (0, _) => self.pipes[index] = None,
                (_, 0) => self.output.write_all(&buffer[..length])?,
                _ => {
                    self.errors.drain(..self.errors.len().saturating_sub(KEPT_ERROR_BYTES));
                    self.errors.extend_from_slice(&buffer[..length]);
                }
            }
        }
        Ok(ready != 0)
    }
}
