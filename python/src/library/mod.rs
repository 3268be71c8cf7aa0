//! The steps of a call that depend on the array library.

mod cupy;
mod torch;

use crate::call::{Call, Object};
use crate::cuda::Event;
use crate::layout::Layout;
use crate::view::View;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

/// CUDA's number for the legacy default stream.
const LEGACY_STREAM: usize = 1;

/// By default, exporting and allocating are left to methods of the call's Python class.
pub trait Hooks: Send + Sync {
    /// The DLPack capsule of an array, for use on the library's current stream.
    fn export<'py>(
        &self,
        class: &Bound<'py, PyType>,
        array: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        class.call_method1(intern!(class.py(), "export"), (array,))
    }

    /// The `CUstream` for a call on a GPU.
    fn current_stream(&self, _: Python, _device: i32) -> PyResult<usize> {
        Ok(LEGACY_STREAM)
    }

    /// A new array on the call's device, and its view.
    fn empty<'py>(
        &self,
        call: &Bound<'py, Call>,
        shape: &Bound<'py, PyTuple>,
        dtype: &Bound<'py, PyString>,
    ) -> PyResult<(Object<'py>, View)> {
        empty_of_class(self, call, shape, dtype)
    }

    /// The owner of this many bytes on the call's GPU, and their address.
    fn scratch<'py>(
        &self,
        call: &Bound<'py, Call>,
        bytes: usize,
    ) -> PyResult<(Object<'py>, usize)> {
        let py = call.py();
        let (array, view) = self.empty(call, &PyTuple::new(py, [bytes])?, intern!(py, "uint8"))?;
        Ok((array, view.tensor.address))
    }

    /// Keeps the memory of a call on a GPU from being reused until its kernels have run. Returns the
    /// event that marks their end, if it needed one.
    fn protect<'py>(&self, call: &Bound<'py, Call>) -> PyResult<Option<Bound<'py, Event>>> {
        let event = Event::record(call)?;
        hold(call, event.as_ref())?;
        Ok(event)
    }

    /// What the caller gets for an array from `empty`, which has been written.
    fn deliver<'py>(
        &self,
        _: &Bound<'py, Call>,
        result: Object<'py>,
        _: &Bound<'py, PyTuple>,
        _: Option<Bound<'py, Event>>,
    ) -> PyResult<Object<'py>> {
        Ok(result)
    }
}

fn empty_of_class<'py>(
    hooks: &(impl Hooks + ?Sized),
    call: &Bound<'py, Call>,
    shape: &Bound<'py, PyTuple>,
    dtype: &Bound<'py, PyString>,
) -> PyResult<(Object<'py>, View)> {
    let array = call.call_method1(intern!(call.py(), "empty"), (shape, dtype))?;
    let view = View::new(hooks.export(&call.get_type(), &array)?.cast_into()?, Layout::Packed)?;
    Ok((array, view))
}

/// Keeps the call's memory until `event`, or for good if there is none.
fn hold(call: &Bound<Call>, event: Option<&Bound<Event>>) -> PyResult<()> {
    call.call_method1(intern!(call.py(), "hold"), (event, &call.get().memory)).map(drop)
}

/// NumPy and JAX, whose Python classes also deliver their results.
struct InPython;

impl Hooks for InPython {
    fn deliver<'py>(
        &self,
        call: &Bound<'py, Call>,
        result: Object<'py>,
        shape: &Bound<'py, PyTuple>,
        event: Option<Bound<'py, Event>>,
    ) -> PyResult<Object<'py>> {
        call.call_method1(intern!(call.py(), "deliver"), (result, shape, event))
    }
}

/// The class attribute `library` of a call.
#[pyclass(frozen)]
pub struct Library(Box<dyn Hooks>);

#[pymethods]
impl Library {
    #[new]
    fn new() -> Library {
        Library(Box::new(InPython))
    }

    #[staticmethod]
    fn torch(names: torch::Torch) -> Library {
        Library(Box::new(names))
    }

    #[staticmethod]
    fn cupy(names: cupy::Cupy) -> Library {
        Library(Box::new(names))
    }

    fn export<'py>(
        &self,
        class: &Bound<'py, PyType>,
        array: &Object<'py>,
    ) -> PyResult<Object<'py>> {
        self.0.export(class, array)
    }
}

impl Library {
    pub fn hooks(&self) -> &dyn Hooks {
        &*self.0
    }
}
