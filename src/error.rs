//! Why a call was refused or failed.

use crate::line::Line;
use std::alloc::{self, Layout};
use std::fmt;

/// What went wrong. The C interface has a status for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NullPointer,
    /// A length, a side or a whole image is too small or too large.
    Size,
    /// A step is shorter than a row.
    Step,
    /// A step is not a multiple of the pixel or the element.
    UnevenStep,
    Alignment,
    /// The channel of interest does not exist.
    Channel,
    /// A bound or a ratio is outside its range.
    Range,
    /// A histogram has fewer than two levels.
    LevelCount,
    RoundMode,
    CrossingType,
    /// Any other argument has a value that the function does not take.
    BadArgument,
    /// A pointer to host memory is null, in libnppc.
    #[cfg_attr(not(feature = "standalone"), expect(dead_code))]
    HostPointer,
    OutOfMemory,
    /// The CUDA driver is missing or too old, or it returned an error.
    Driver,
    Other,
}

/// It is two words, so that a check which passes returns in registers.
#[derive(Debug)]
pub struct Error {
    pub fault: Fault,
    /// There is none if memory has run out.
    reason: Option<Box<Line>>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(fault: Fault, reason: impl fmt::Display) -> Error {
        Error::with_reason(fault, &reason)
    }

    #[inline(never)]
    fn with_reason(fault: Fault, reason: &dyn fmt::Display) -> Error {
        Error { fault, reason: try_box(Line::new(reason)) }
    }

    pub fn reason(&self) -> &str {
        self.reason.as_deref().map_or("there is no memory for the reason", Line::text)
    }
}

/// Like `Box::new`, which would abort the process if memory has run out.
pub fn try_box<T>(value: T) -> Option<Box<T>> {
    const { assert!(size_of::<T>() != 0) };
    // SAFETY: the layout is not empty. It is that of a T, so a box can own the memory.
    unsafe {
        let place = alloc::alloc(Layout::new::<T>()).cast::<T>();
        (!place.is_null()).then(|| {
            place.write(value);
            Box::from_raw(place)
        })
    }
}
