//! CuPy.

use super::Hooks;
use crate::call::{Call, Object};
use crate::view::View;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

/// `_arrays/cupy.py` says what these are.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Cupy {
    ndarray: Py<PyAny>,
    alloc: Py<PyAny>,
    current_device: Py<PyAny>,
    current_stream: Py<PyAny>,
    export_options: Py<PyDict>,
}

fn pointer(owner: &Object) -> PyResult<usize> {
    owner.getattr(intern!(owner.py(), "ptr"))?.extract()
}

impl Hooks for Cupy {
    fn export<'py>(&self, _: &Bound<'py, PyType>, array: &Object<'py>) -> PyResult<Object<'py>> {
        let py = array.py();
        let dtype = array.getattr(intern!(py, "dtype"))?;
        if !dtype.getattr(intern!(py, "isnative"))?.is_truthy()? {
            let message = format!("a CuPy array of {dtype} is not in the GPU's byte order");
            return Err(PyTypeError::new_err(message));
        }
        array.call_method(intern!(py, "__dlpack__"), (), Some(self.export_options.bind(py)))
    }

    fn current_stream(&self, py: Python, device: i32) -> PyResult<usize> {
        // CuPy allocates on its current device, and has a current stream for each device.
        let current: i32 = self.current_device.call0(py)?.extract(py)?;
        if current != device {
            let message = format!("the array is on GPU {device}, but CuPy's device is {current}");
            return Err(PyValueError::new_err(message));
        }
        pointer(&self.current_stream.bind(py).call0()?)
    }

    fn empty<'py>(
        &self,
        call: &Bound<'py, Call>,
        shape: &Bound<'py, PyTuple>,
        dtype: &Bound<'py, PyString>,
    ) -> PyResult<(Object<'py>, View)> {
        let py = call.py();
        let array = self.ndarray.bind(py).call1((shape, dtype))?;
        let address = pointer(&array.getattr(intern!(py, "data"))?)?;
        let view = View::of_new(&array, address, call.get().device, shape, dtype)?;
        Ok((array, view))
    }

    fn scratch<'py>(
        &self,
        call: &Bound<'py, Call>,
        bytes: usize,
    ) -> PyResult<(Object<'py>, usize)> {
        let memory = self.alloc.bind(call.py()).call1((bytes,))?;
        pointer(&memory).map(|address| (memory, address))
    }
}
