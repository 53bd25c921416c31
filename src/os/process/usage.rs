//! Resident sizes, from Linux's `/proc`. Where there is none they are all 0, and a program's size
//! is known only once it has ended.

use std::{fmt::Display, fs};

fn status_bytes(process: impl Display, key: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"));
    kibibytes.and_then(|number| number.trim().parse::<u64>().ok()).unwrap_or(0) << 10
}

/// The most that a process has held since it last started a program.
pub(super) fn peak_bytes(process: libc::pid_t) -> u64 {
    status_bytes(process, "VmHWM:")
}

/// The most that a child of ours can have held between the fork and starting its program: all that
/// we ever held, and any of our code that it ran. The system may map code a megabyte at a time.
pub(super) fn most_inherited_bytes() -> u64 {
    ["VmHWM:", "VmExe:", "VmLib:"].into_iter().map(|key| status_bytes("self", key)).sum()
}

/// What all the members of a process group hold now.
pub(super) fn group_bytes(group: libc::pid_t) -> u64 {
    // SAFETY: `sysconf` only reads a constant of the system.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let pages = |entry: fs::DirEntry| {
        let process: libc::pid_t = entry.file_name().to_str()?.parse().ok()?;
        // SAFETY: `getpgid` takes any number, and changes nothing.
        (unsafe { libc::getpgid(process) } == group).then_some(())?;
        let sizes = fs::read_to_string(entry.path().join("statm")).ok()?;
        sizes.split(' ').nth(1)?.parse::<u64>().ok()
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(pages).sum::<u64>()
        * page_bytes
}
