//! Reads the description of an array out of a DLPack capsule.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use std::ffi::c_void;
use std::slice;

const CPU: i32 = 1;
const CUDA: i32 = 2;
const CUDA_PINNED: i32 = 3;
const CUDA_MANAGED: i32 = 13;

/// NumPy's name for each type, with DLPack's code and its bits.
const TYPES: &[(&str, u8, u8)] = &[
    ("int8", 0, 8),
    ("int16", 0, 16),
    ("int32", 0, 32),
    ("int64", 0, 64),
    ("uint8", 1, 8),
    ("uint16", 1, 16),
    ("uint32", 1, 32),
    ("uint64", 1, 64),
    ("float16", 2, 16),
    ("float32", 2, 32),
    ("float64", 2, 64),
    ("bfloat16", 4, 16),
    ("complex64", 5, 64),
    ("complex128", 5, 128),
    ("bool", 6, 8),
];

/// `DLTensor`, with which an unversioned capsule's contents also start.
#[repr(C)]
struct RawTensor {
    data: *mut c_void,
    device_type: i32,
    device_id: i32,
    ndim: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

/// `DLManagedTensorVersioned`.
#[repr(C)]
struct Versioned {
    major: u32,
    minor: u32,
    manager: *mut c_void,
    deleter: *mut c_void,
    flags: u64,
    tensor: RawTensor,
}

/// An array that is not empty.
pub struct Tensor {
    pub address: usize,
    /// The GPU's ordinal. It is none on the host.
    pub device: Option<i32>,
    /// NumPy's name for the type of the elements.
    pub dtype: &'static str,
    pub element_bytes: usize,
    pub axes: Vec<Axis>,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub length: usize,
    /// In elements.
    pub stride: isize,
}

impl Tensor {
    pub fn new(
        address: usize,
        device: Option<i32>,
        dtype: &str,
        axes: Vec<Axis>,
    ) -> PyResult<Tensor> {
        let found = TYPES.iter().find(|it| it.0 == dtype);
        let &(dtype, _, bits) =
            found.ok_or_else(|| PyTypeError::new_err(format!("a result cannot be of {dtype}")))?;
        Ok(Tensor { address, device, dtype, element_bytes: usize::from(bits / 8), axes })
    }

    /// This does not consume the capsule, so the memory stays allocated for as long as that lives.
    pub fn of(capsule: &Bound<PyCapsule>) -> PyResult<Tensor> {
        let raw = if capsule.is_valid_checked(Some(c"dltensor_versioned")) {
            let versioned = capsule.pointer_checked(Some(c"dltensor_versioned"))?;
            // SAFETY: every version of DLPack starts this struct with its major version.
            let major = unsafe { versioned.cast::<u32>().read() };
            if major != 1 {
                return Err(PyTypeError::new_err(format!("DLPack {major} is not supported")));
            }
            // SAFETY: this is the struct's layout in version 1, and the capsule owns it.
            unsafe { &versioned.cast::<Versioned>().as_ref().tensor }
        } else {
            let managed = capsule.pointer_checked(Some(c"dltensor"))?;
            // SAFETY: a capsule of this name owns a struct that starts with the tensor.
            unsafe { managed.cast::<RawTensor>().as_ref() }
        };
        let device = match raw.device_type {
            CPU | CUDA_PINNED => None,
            CUDA | CUDA_MANAGED => Some(raw.device_id),
            _ => return Err(PyTypeError::new_err("the array is on neither the host nor CUDA")),
        };
        let list = |start: *const i64| match usize::try_from(raw.ndim) {
            // SAFETY: DLPack's shape, and its strides if there are any, have an entry for each axis.
            Ok(count) if !start.is_null() => unsafe { slice::from_raw_parts(start, count) },
            _ => &[],
        };
        let (shape, strides) = (list(raw.shape), list(raw.strides));
        if shape.iter().any(|&length| length < 1) {
            return Err(PyValueError::new_err(format!(
                "the array is empty: its shape is {shape:?}"
            )));
        }
        if raw.data.is_null() {
            return Err(PyTypeError::new_err("the array has no memory of its own"));
        }
        // An array without strides is packed in row-major order.
        let packed = |index: usize| shape[index + 1..].iter().product();
        let axis = |(index, &length): (usize, &i64)| Axis {
            length: length as usize,
            stride: strides.get(index).copied().unwrap_or_else(|| packed(index)) as isize,
        };
        Ok(Tensor {
            address: raw.data.expose_provenance() + raw.byte_offset as usize,
            device,
            dtype: raw.dtype(),
            element_bytes: usize::from(raw.bits).div_ceil(8).max(1),
            axes: shape.iter().enumerate().map(axis).collect(),
        })
    }
}

impl RawTensor {
    fn dtype(&self) -> &'static str {
        let found = TYPES.iter().find(|it| (it.1, it.2, 1) == (self.code, self.bits, self.lanes));
        found.map_or("this type", |it| it.0)
    }
}
