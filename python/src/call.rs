//! Runs an operation on the caller's stream, without the GIL.

use crate::cuda;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use rnpp::cudarc::driver::DriverError;
use rnpp::{ErrorKind, foreign};
use std::sync::OnceLock;

/// The stream of a call on a GPU.
pub type Place<'a> = Option<&'a foreign::Stream<'a>>;

/// The attributes of the Python class of this name.
#[derive(FromPyObject)]
pub struct Call {
    pub device: Option<i32>,
    pub stream: usize,
    /// It takes a number of bytes, and returns their address.
    scratch: Py<PyAny>,
}

impl Call {
    pub fn run(
        &self,
        py: Python,
        operation: impl FnOnce(Place) -> Result<(), Failure> + Send,
    ) -> PyResult<()> {
        let Some(device) = self.device else { return Ok(py.detach(|| operation(None))?) };
        let refusal = OnceLock::new();
        let allocate = |bytes: usize| {
            let address = Python::attach(|py| self.scratch.call1(py, (bytes.max(1),))?.extract(py));
            address.map_err(|error: PyErr| refusal.set(error)).ok()
        };
        let ran = py.detach(|| {
            let _context = cuda::enter(device)?;
            operation(Some(&foreign::Stream { handle: self.stream, device, allocate: &allocate }))
        });
        // The allocator's own exception says more, and is the one that its users catch.
        ran.map_err(|failure| refusal.into_inner().unwrap_or(failure.0))
    }
}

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
