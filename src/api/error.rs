//! The error type of the Rust API.

use crate::error::Fault;
use cudarc::driver::DriverError;
use std::fmt;

/// Why an operation failed. One that is refused for its arguments has written nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A size, a stride, a range or the place of a buffer does not suit the operation.
    InvalidArgument,
    /// The operation does not exist for this element type and number of channels, or its stream
    /// is being captured in a graph.
    Unsupported,
    /// There was no memory for the operation's scratch.
    OutOfMemory,
    /// The CUDA driver is too old, or it returned an error.
    Cuda,
}

/// The result of an operation.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[cold]
    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error { kind, message: message.to_string() }
    }

    pub(super) fn of_job(error: crate::error::Error) -> Error {
        let kind = match error.fault {
            Fault::OutOfMemory => ErrorKind::OutOfMemory,
            Fault::Driver => ErrorKind::Cuda,
            _ => ErrorKind::InvalidArgument,
        };
        Error::new(kind, error.reason())
    }
}

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Error {
        let is_memory = error.0 == cudarc::driver::sys::CUresult::CUDA_ERROR_OUT_OF_MEMORY;
        Error::new(if is_memory { ErrorKind::OutOfMemory } else { ErrorKind::Cuda }, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an [`ErrorKind::InvalidArgument`] with this message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            let kind = $crate::api::ErrorKind::InvalidArgument;
            return Err($crate::api::Error::new(kind, format_args!($($message)*)));
        }
    };
}
pub(super) use require;
