//! PyTorch, on the host and on GPUs.

use super::{Hooks, empty_of_class, hold};
use crate::call::{Call, Object};
use crate::cuda::Event;
use crate::view::View;
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

/// `_arrays/torch.py` says what these are.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Torch {
    tensor: Py<PyType>,
    dtypes: Py<PyDict>,
    to_dlpack: Py<PyAny>,
    is_grad_enabled: Py<PyAny>,
    current_device: Py<PyAny>,
    raw_stream: Py<PyAny>,
    stream_of: Py<PyAny>,
    empty_strided: Option<Py<PyAny>>,
}

impl Torch {
    /// Whether the caching allocator manages the array. Memory that PyTorch only borrows, as after
    /// `from_dlpack`, cannot be resized.
    fn owns(&self, array: &Object) -> PyResult<bool> {
        let py = array.py();
        let storage = || array.call_method0(intern!(py, "untyped_storage"));
        Ok(array.is_instance(self.tensor.bind(py))?
            && storage()?.call_method0(intern!(py, "resizable"))?.is_truthy()?)
    }
}

impl Hooks for Torch {
    fn export<'py>(&self, _: &Bound<'py, PyType>, array: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, to_dlpack) = (array.py(), self.to_dlpack.bind(array.py()));
        if array.getattr(intern!(py, "requires_grad"))?.is_truthy()?
            && self.is_grad_enabled.call0(py)?.is_truthy(py)?
        {
            let message = "rnpp computes no gradients: use detach() or torch.no_grad()";
            return Err(PyValueError::new_err(message));
        }
        // A view may stand for the negatives of what its memory holds.
        if array.call_method0(intern!(py, "is_neg"))?.is_truthy()? {
            return to_dlpack.call1((array.call_method0("resolve_neg")?,));
        }
        to_dlpack.call1((array,))
    }

    fn current_stream(&self, py: Python, device: i32) -> PyResult<usize> {
        self.raw_stream.call1(py, (device,))?.extract(py)
    }

    fn empty<'py>(
        &self,
        call: &Bound<'py, Call>,
        shape: &Bound<'py, PyTuple>,
        dtype: &Bound<'py, PyString>,
    ) -> PyResult<(Object<'py>, View)> {
        let (py, device) = (call.py(), call.get().device);
        let current = || self.current_device.call0(py)?.extract::<i32>(py);
        let empty_strided = match (&self.empty_strided, device) {
            (Some(function), Some(device)) if current()? == device => function.bind(py),
            _ => return empty_of_class(self, call, shape, dtype),
        };
        let strides = View::packed_axes(shape)?.into_iter().map(|axis| axis.stride);
        let element = self.dtypes.bind(py).as_any().get_item(dtype)?;
        let array = empty_strided.call1((shape, PyTuple::new(py, strides)?, element))?;
        let address = array.call_method0(intern!(py, "data_ptr"))?.extract()?;
        let view = View::of_new(&array, address, device, shape, dtype)?;
        Ok((array, view))
    }

    /// The caching allocator reuses memory only in the order of the stream that allocated it, or
    /// within a graph's own pool. That covers the results, the scratch and any copies.
    fn protect<'py>(&self, call: &Bound<'py, Call>) -> PyResult<Option<Bound<'py, Event>>> {
        let (py, own) = (call.py(), call.get());
        let stream = self.stream_of.call1(py, (own.device, own.stream))?;
        let mut is_borrowed = false;
        for array in own.inputs.bind(py) {
            if self.owns(&array)? {
                array.call_method1(intern!(py, "record_stream"), (&stream,))?;
            } else {
                is_borrowed = true;
            }
        }
        let event = if is_borrowed { Event::record(call)? } else { None };
        if event.is_some() {
            hold(call, event.as_ref())?;
        }
        Ok(event)
    }
}
