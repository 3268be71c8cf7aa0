//! Logging to stderr, which the `RNPP_LOG` environment variable controls.

use crate::line::Line;
use crate::platform;
use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::{fmt, io};

/// The values of `RNPP_LOG`. Each level also prints the messages of the levels before it.
#[derive(Clone, Copy)]
pub enum Level {
    Silent = 1,
    Error,
    Trace,
}

/// The level that `RNPP_LOG` selects, or 0 until the variable has been read.
static WANTED: AtomicU8 = AtomicU8::new(0);

impl Level {
    #[inline]
    fn is_wanted(self) -> bool {
        let wanted = WANTED.load(Relaxed);
        self as u8 <= if wanted == 0 { read_variable() as u8 } else { wanted }
    }
}

/// Reads and caches `RNPP_LOG`. Someone who sets an unknown value evidently wants a log, so it is
/// reported once and treated as `error`.
#[cold]
fn read_variable() -> Level {
    let value = platform::variable(c"RNPP_LOG");
    let known = match value.text() {
        "" => Some(Level::Silent),
        "error" => Some(Level::Error),
        "trace" => Some(Level::Trace),
        _ => None,
    };
    let level = known.unwrap_or(Level::Error);
    if WANTED.swap(level as u8, Relaxed) == 0 && known.is_none() {
        say(format_args!("RNPP_LOG is {:?}; use error or trace, or leave it unset", value.text()));
    }
    level
}

#[inline]
pub fn log(level: Level, message: fmt::Arguments) {
    if level.is_wanted() {
        say(message);
    }
}

#[cold]
pub fn say(message: fmt::Arguments) {
    // The line is written in one call, so that the lines of different threads do not interleave.
    // Errors are ignored, because a closed stderr must not make the NPP call fail.
    let _ = io::stderr().write_all(Line::new(format_args!("rnpp: {message}")).with_newline());
}
