//! What depends on the operating system. Each module has a plain fallback, or says that it has none.

pub(crate) mod cleanup;
pub(crate) mod files;
pub(crate) mod machine;
pub(crate) mod mapping;
#[cfg(feature = "cli")]
pub(crate) mod process;
pub(crate) mod signals;
