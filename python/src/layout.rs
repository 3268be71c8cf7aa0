//! Finds the rows in which the kernels can read an array without a copy.

use crate::dlpack::{Axis, Tensor};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// What an operation needs of the arrangement of an array.
#[pyclass(frozen, from_py_object, rename_all = "UPPERCASE")]
#[derive(Clone, Copy)]
pub enum Layout {
    /// Any shape, whose elements may be visited in any order.
    Unordered,
    /// (H, W) or (H, W, C), with packed rows.
    Image,
    /// Any shape, without gaps and in row-major order.
    Packed,
}

/// Rows of packed, aligned elements.
#[derive(Clone, Copy)]
pub struct Rows {
    pub address: usize,
    /// The pixels in a row.
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    /// The elements from one row to the next.
    pub stride: usize,
}

impl Rows {
    /// The elements from the first to the last.
    pub fn span(&self) -> usize {
        (self.height - 1) * self.stride + self.width * self.channels
    }
}

impl Layout {
    /// The array's rows, or none if it must be copied first.
    pub fn rows(self, tensor: &Tensor) -> PyResult<Option<Rows>> {
        let rows = match (self, &tensor.axes[..]) {
            (Layout::Image, &[y, x]) => image(tensor, y, x, Axis { length: 1, stride: 1 }),
            (Layout::Image, &[y, x, channel]) => image(tensor, y, x, channel),
            (Layout::Image, axes) => {
                let count = axes.len();
                let message = format!("an image is (H, W) or (H, W, C), not {count}-dimensional");
                return Err(PyValueError::new_err(message));
            }
            (Layout::Packed, axes) => merged(tensor.address, axes).filter(|rows| rows.height == 1),
            (Layout::Unordered, _) => unordered(tensor),
        };
        let bytes = tensor.element_bytes;
        Ok(rows.filter(|rows| {
            let step_fits = rows.stride.saturating_mul(bytes) <= i32::MAX as usize;
            rows.address % bytes == 0 && (rows.height == 1 || step_fits)
        }))
    }
}

/// The stride of an axis of one element means nothing.
fn has_stride(axis: Axis, stride: usize) -> bool {
    axis.length == 1 || usize::try_from(axis.stride) == Ok(stride)
}

/// The stride of rows of `row` elements along `y`, if they ascend and do not overlap.
fn row_stride(y: Axis, row: usize) -> Option<usize> {
    if y.length == 1 { Some(row) } else { usize::try_from(y.stride).ok().filter(|&it| it >= row) }
}

fn image(tensor: &Tensor, y: Axis, x: Axis, channel: Axis) -> Option<Rows> {
    let (address, channels) = (tensor.address, channel.length);
    let stride = row_stride(y, x.length.checked_mul(channels)?)?;
    // The kernels load a pixel of four channels as one vector.
    let splits_pixels = channels == 4
        && tensor.device.is_some()
        && (address % (4 * tensor.element_bytes) != 0 || stride % 4 != 0);
    (has_stride(channel, 1) && has_stride(x, channels) && !splits_pixels).then_some(Rows {
        address,
        width: x.length,
        height: y.length,
        channels,
        stride,
    })
}

/// Undoes transpositions and reversals.
fn unordered(tensor: &Tensor) -> Option<Rows> {
    let (mut address, mut axes) = (tensor.address, tensor.axes.clone());
    for axis in axes.iter_mut().filter(|axis| axis.stride < 0 && axis.length > 1) {
        address -= (axis.length - 1) * axis.stride.unsigned_abs() * tensor.element_bytes;
        axis.stride = -axis.stride;
    }
    axes.sort_by_key(|axis| std::cmp::Reverse(axis.stride));
    merged(address, &axes)
}

/// Joins the inner axes into a row, and the others into a column.
fn merged(address: usize, axes: &[Axis]) -> Option<Rows> {
    let mut outwards = axes.iter().rev().filter(|axis| axis.length > 1).peekable();
    let mut width = 1;
    while let Some(axis) = outwards.next_if(|&&axis| has_stride(axis, width)) {
        width *= axis.length;
    }
    let mut rows = Rows { address, width, height: 1, channels: 1, stride: width };
    if let Some(&&y) = outwards.peek() {
        // With gaps between its columns, every element would be a row.
        rows.stride = row_stride(y, width).filter(|_| width > 1)?;
    }
    for &axis in outwards {
        has_stride(axis, rows.stride.checked_mul(rows.height)?).then_some(())?;
        rows.height *= axis.length;
    }
    Some(rows)
}
