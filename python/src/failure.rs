//! Turns errors into exceptions.

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use rnpp::ErrorKind;
use rnpp::cudarc::driver::DriverError;

/// An exception, into which the errors of rnpp and of the driver convert.
pub struct Failure(PyErr);

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure(error)
    }
}

impl From<rnpp::Error> for Failure {
    fn from(error: rnpp::Error) -> Failure {
        let raise = match error.kind() {
            ErrorKind::InvalidArgument => PyValueError::new_err::<String>,
            ErrorKind::Unsupported => PyTypeError::new_err,
            ErrorKind::OutOfMemory => PyMemoryError::new_err,
            _ => PyRuntimeError::new_err,
        };
        Failure(raise(error.to_string()))
    }
}

impl From<DriverError> for Failure {
    fn from(error: DriverError) -> Failure {
        rnpp::Error::from(error).into()
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        failure.0
    }
}
