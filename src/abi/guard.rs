//! The one place where errors and panics become a status, and where calls are logged.

use super::log::{Level, log};
use super::{NppStatus, agreement, heap};
use crate::line::Line;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A refused or failed call. It is two words, so that a check which passes returns in registers.
#[derive(Debug)]
pub struct Error {
    status: NppStatus,
    /// It is kept only if the log will show it.
    reason: Option<Box<Line>>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(status: NppStatus, reason: impl fmt::Display) -> Error {
        Error::keeping(status, &reason)
    }

    #[inline(never)]
    fn keeping(status: NppStatus, reason: &dyn fmt::Display) -> Error {
        let reason = Level::Error.is_wanted().then(|| heap::try_box(Line::new(reason)));
        Error { status, reason: reason.flatten() }
    }
}

/// Runs the body of the export named `symbol`.
pub fn guard(symbol: &str, body: &mut dyn FnMut() -> Result<()>) -> NppStatus {
    let outcome = catch_unwind(AssertUnwindSafe(|| agreement::check().and_then(|()| body())))
        .unwrap_or_else(|_| Err(Error::new(NppStatus::NPP_ERROR, "a bug in rnpp (it panicked)")));
    match outcome {
        Ok(()) => {
            log(Level::Trace, format_args!("{symbol}: NPP_SUCCESS"));
            NppStatus::NPP_SUCCESS
        }
        Err(Error { status, reason }) => {
            let reason = reason.as_deref().map_or("there is no memory for the reason", Line::text);
            log(Level::Error, format_args!("{symbol}: {status:?} ({}): {reason}", status as i32));
            status
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard("test", &mut || panic!("on purpose")), NppStatus::NPP_ERROR);
    }
}
