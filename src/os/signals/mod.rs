//! Ending tidily on Ctrl-C, on any other signal that ends us, and when a mapped file is cut short.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;
