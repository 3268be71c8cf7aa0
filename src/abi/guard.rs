//! The one place where errors and panics become a status, and where calls are logged.

use super::{NppStatus, agreement};
use once_cell::race::OnceBox;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fmt, io};

/// A refused or failed call: the status for the caller, and the reason for the log.
///
/// It is boxed so that a check which passes returns in a register.
#[derive(Debug)]
pub struct Error(Box<(NppStatus, String)>);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(status: NppStatus, reason: impl fmt::Display) -> Error {
        Error(Box::new((status, reason.to_string())))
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
        Err(Error(refusal)) => {
            let (status, reason) = *refusal;
            log(Level::Error, format_args!("{symbol}: {status:?} ({}): {reason}", status as i32));
            status
        }
    }
}

/// The values of `RNPP_LOG`. Each prints what those before it print.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Silent,
    Error,
    Trace,
}

#[inline]
fn log(level: Level, message: fmt::Arguments) {
    static WANTED: OnceBox<Level> = OnceBox::new();
    let wanted = WANTED.get_or_init(|| {
        Box::new(match env::var("RNPP_LOG").as_deref() {
            Ok("error") => Level::Error,
            Ok("trace") => Level::Trace,
            _ => Level::Silent,
        })
    });
    if level <= *wanted {
        say(message);
    }
}

pub(super) fn say(message: fmt::Arguments) {
    // One write keeps threads' lines apart. A closed stderr must not fail the call.
    let _ = io::stderr().write_all(format!("rnpp: {message}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard("test", &mut || panic!("on purpose")), NppStatus::NPP_ERROR);
    }
}
