//! An array of any library, as the Rust API's signals and images.

use crate::call::{Object, Place};
use crate::dlpack::{Axis, Tensor};
use crate::failure::Failure;
use crate::layout::{Layout, Rows};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyString, PyTuple};
use rnpp::{Element, Image, ImageMut, Signal, SignalMut, foreign};

/// An exported array. It keeps the memory allocated.
#[pyclass(frozen)]
pub struct View {
    pub tensor: Tensor,
    rows: Option<Rows>,
    _owner: Py<PyAny>,
}

#[pymethods]
impl View {
    #[new]
    pub fn new(capsule: Bound<PyCapsule>, layout: Layout) -> PyResult<View> {
        let tensor = Tensor::of(&capsule)?;
        Ok(View { rows: layout.rows(&tensor)?, tensor, _owner: capsule.into_any().unbind() })
    }

    /// Whether it has the layout that was asked for.
    #[getter]
    pub fn fits(&self) -> bool {
        self.rows.is_some()
    }

    #[getter]
    fn device(&self) -> Option<i32> {
        self.tensor.device
    }

    #[getter]
    fn dtype(&self) -> &'static str {
        self.tensor.dtype
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.tensor.axes.iter().map(|axis| axis.length))
    }
}

impl View {
    /// The view of a packed array that has just been allocated at `address`. It needs no export.
    pub fn of_new(
        array: &Object,
        address: usize,
        device: Option<i32>,
        shape: &Bound<PyTuple>,
        dtype: &Bound<PyString>,
    ) -> PyResult<View> {
        let tensor = Tensor::new(address, device, dtype.to_str()?, View::packed_axes(shape)?)?;
        Ok(View { rows: Layout::Packed.rows(&tensor)?, tensor, _owner: array.clone().unbind() })
    }

    /// The axes of an array without gaps, in row-major order.
    pub fn packed_axes(shape: &Bound<PyTuple>) -> PyResult<Vec<Axis>> {
        let (mut axes, mut stride) = (vec![Axis { length: 0, stride: 0 }; shape.len()], 1_isize);
        for (axis, length) in axes.iter_mut().zip(shape).rev() {
            *axis = Axis { length: length.extract()?, stride };
            stride = stride.saturating_mul(axis.length as isize);
        }
        Ok(axes)
    }

    pub fn rows(&self) -> PyResult<Rows> {
        self.rows.ok_or_else(|| PyValueError::new_err("the array's strides are not supported"))
    }

    /// The address of the rows, and how many `T`s their span holds.
    pub fn extent<T>(&self, device: Option<i32>) -> PyResult<(usize, usize)> {
        let rows = self.rows()?;
        if self.tensor.device != device || rows.address % align_of::<T>() != 0 {
            return Err(PyValueError::new_err("an array is misaligned, or on another device"));
        }
        Ok((rows.address, rows.span() * self.tensor.element_bytes / size_of::<T>()))
    }

    /// The memory from the first element to the last. `T` is a number, or a struct of numbers.
    pub fn signal<'a, T>(&'a self, place: Place<'a>) -> PyResult<Signal<'a, T>> {
        let (address, length) = self.extent::<T>(place.map(|stream| stream.device))?;
        // SAFETY: the memory is aligned, at `place` and within the array. Its owner keeps it
        // allocated during the call, and on a GPU `Hooks::protect` does until the kernels have run.
        Ok(unsafe { foreign::signal(address, length, place) })
    }

    /// The same for a result.
    pub fn signal_mut<'a, T>(&'a self, place: Place<'a>) -> PyResult<SignalMut<'a, T>> {
        let (address, length) = self.extent::<T>(place.map(|stream| stream.device))?;
        // SAFETY: as in `signal`. A result is allocated for its call, so nothing else overlaps it.
        Ok(unsafe { foreign::signal_mut(address, length, place) })
    }

    /// With one channel, this takes all of the array's channels as columns.
    pub fn image<'a, T: Element, const C: usize>(
        &'a self,
        place: Place<'a>,
    ) -> Result<Image<'a, T, C>, Failure> {
        let Rows { width, height, channels, stride, .. } = self.rows()?;
        Ok(Image::with_stride(self.signal(place)?, width * channels / C, height, stride)?)
    }

    /// A packed result of one channel.
    pub fn image_mut<'a, T: Element>(
        &'a self,
        place: Place<'a>,
    ) -> Result<ImageMut<'a, T>, Failure> {
        let height = self.tensor.axes.first().map_or(1, |axis| axis.length);
        Ok(ImageMut::new(self.signal_mut(place)?, self.rows()?.width / height, height)?)
    }

    /// An unordered array. As a signal, one without gaps may be longer than the row of an image.
    pub fn elements<'a, T: Element>(&'a self, place: Place<'a>) -> Result<Image<'a, T>, Failure> {
        if self.rows()?.height == 1 { Ok(self.signal(place)?.into()) } else { self.image(place) }
    }
}
