//! One call of a function: its arrays, its stream and the memory that it allocates.
//!
//! These are the steps that every call takes. Written in Python, they took as long as the launch.

use crate::cuda;
use crate::failure::Failure;
use crate::layout::Layout;
use crate::library::{Hooks, Library};
use crate::view::View;
use pyo3::exceptions::PyRuntimeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple, PyType};
use rnpp::foreign;
use std::sync::OnceLock;

pub type Object<'py> = Bound<'py, PyAny>;

/// The stream of a call on a GPU.
pub type Place<'a> = Option<&'a foreign::Stream<'a>>;

/// The base of the Python class of this name.
#[pyclass(frozen, subclass)]
pub struct Call {
    library: Py<Library>,
    /// The view of the first array.
    #[pyo3(get)]
    source: Py<View>,
    #[pyo3(get)]
    pub device: Option<i32>,
    /// The `CUstream`, on a GPU.
    #[pyo3(get)]
    pub stream: usize,
    /// The caller's arrays.
    #[pyo3(get)]
    pub inputs: Py<PyList>,
    /// The owners of all memory that the kernels use.
    #[pyo3(get)]
    pub memory: Py<PyList>,
}

#[pymethods]
impl Call {
    #[new]
    #[classmethod]
    fn new(class: &Bound<PyType>, first: &Object, layout: Layout) -> PyResult<Call> {
        let py = class.py();
        let library: Py<Library> = class.getattr(intern!(py, "library"))?.extract()?;
        let hooks = library.get().hooks();
        let source =
            match hooks.export(class, first).and_then(|it| View::new(it.cast_into()?, layout)) {
                Ok(view) if view.fits() => Py::new(py, view)?,
                // This makes a copy, or else says why the array cannot be read.
                _ => class.call_method1("view", (first, layout))?.extract()?,
            };
        let device = source.get().tensor.device;
        if device.is_some() && !cfg!(feature = "cuda") {
            let message = "this rnpp was built without nvcc, so it takes no GPU arrays";
            return Err(PyRuntimeError::new_err(message));
        }
        Ok(Call {
            stream: device.map_or(Ok(0), |device| hooks.current_stream(py, device))?,
            inputs: PyList::new(py, [first])?.unbind(),
            memory: PyList::new(py, [&source])?.unbind(),
            library,
            source,
            device,
        })
    }

    /// A new array on the call's device, and its view.
    fn allocate<'py>(
        call: &Bound<'py, Call>,
        shape: &Bound<'py, PyTuple>,
        dtype: &Bound<'py, PyString>,
    ) -> PyResult<(Object<'py>, Bound<'py, View>)> {
        let (array, view) = call.get().hooks().empty(call, shape, dtype)?;
        let view = Bound::new(call.py(), view)?;
        call.get().memory.bind(call.py()).append(&view)?;
        Ok((array, view))
    }

    /// Calls a native function on the first array, the arguments and a new result.
    #[pyo3(signature = (operation, shape, dtype, *arguments))]
    fn run<'py>(
        call: &Bound<'py, Call>,
        operation: &Object<'py>,
        shape: &Bound<'py, PyTuple>,
        dtype: &Bound<'py, PyString>,
        arguments: &Bound<'py, PyTuple>,
    ) -> PyResult<Object<'py>> {
        let (py, hooks) = (call.py(), call.get().hooks());
        let result = Call::allocate(call, shape, dtype).and_then(|(result, view)| {
            let mut all = Vec::with_capacity(arguments.len() + 3);
            all.extend([call.as_any(), call.get().source.bind(py).as_any()].map(Object::clone));
            all.extend(arguments.iter().chain([view.into_any()]));
            operation.call1(PyTuple::new(py, all)?).map(|_| result)
        });
        // After a failure too, some work may be queued.
        let event = if call.get().device.is_some() { hooks.protect(call)? } else { None };
        hooks.deliver(call, result?, shape, event)
    }
}

impl Call {
    fn hooks(&self) -> &dyn Hooks {
        self.library.get().hooks()
    }
}

/// Runs an operation on the call's stream, without the GIL.
pub fn enqueue(
    call: &Bound<Call>,
    operation: impl FnOnce(Place) -> Result<(), Failure> + Send,
) -> PyResult<()> {
    let (py, own, call) = (call.py(), call.get(), call.as_unbound());
    let Some(device) = own.device else { return Ok(py.detach(|| operation(None))?) };
    let refusal = OnceLock::new();
    let allocate = |bytes: usize| {
        let address = Python::attach(|py| {
            let (owner, address) = own.hooks().scratch(call.bind(py), bytes.max(1))?;
            own.memory.bind(py).append(owner).map(|()| address)
        });
        address.map_err(|error| refusal.set(error)).ok()
    };
    let ran = py.detach(|| {
        let _context = cuda::enter(device)?;
        operation(Some(&foreign::Stream { handle: own.stream, device, allocate: &allocate }))
    });
    // The allocator's own exception says more, and is the one that its users catch.
    ran.map_err(|failure| refusal.into_inner().unwrap_or(failure.into()))
}
