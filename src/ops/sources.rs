//! The view that a call's sources become once they pass their checks.

use crate::abi::{Error, NppStatus, Result};

/// The most bytes that a source may hold or span: 1 TiB. Up to there, 64 bits hold a block's sum.
const MAX_BYTES: usize = 1 << 40;

/// An image or a signal, aligned as NPP demands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    pub origin: usize,
    /// Bytes from one row to the next.
    pub step: i32,
    pub pixel_bytes: usize,
}

impl Plane {
    /// Refuses a plane that is too large, or that leaves the address space. It has at least a row.
    #[inline]
    pub fn addressable(self, width: usize, height: usize) -> Result<Plane> {
        let row_bytes = width.saturating_mul(self.pixel_bytes);
        let to_last_row = (height - 1).saturating_mul(self.step.unsigned_abs() as usize);
        let span = to_last_row.saturating_add(row_bytes);
        let bytes = span.max(row_bytes.saturating_mul(height));
        let start = self.origin.checked_sub(if self.step < 0 { to_last_row } else { 0 });
        if bytes > MAX_BYTES || start.and_then(|start| start.checked_add(span)).is_none() {
            return Err(too_large(self.origin, bytes));
        }
        Ok(self)
    }

    /// The address of row `y`.
    pub fn row(&self, y: usize) -> usize {
        self.origin.wrapping_add_signed(y as isize * self.step as isize)
    }

    /// The first `count` elements of row `y`.
    ///
    /// # Safety
    /// They are host memory that holds `T`s, and nothing writes to them meanwhile.
    pub unsafe fn elements<'a, T>(&self, y: usize, count: usize) -> &'a [T] {
        // SAFETY: the plane is aligned, and the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts(self.row(y) as *const T, count) }
    }
}

#[cold]
fn too_large(origin: usize, bytes: usize) -> Error {
    let reason = format_args!("{bytes} bytes at {origin:#x} are more than can be addressed");
    Error::new(NppStatus::NPP_SIZE_ERROR, reason)
}

/// Planes of one size, within the address space. A signal is an image of one row, and so is an
/// image without padding.
#[derive(Clone, Copy, Debug)]
pub struct Sources {
    pub first: Plane,
    pub second: Option<Plane>,
    pub mask: Option<Plane>,
    pub width: usize,
    pub height: usize,
}

impl Sources {
    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        [Some(self.first), self.second, self.mask].into_iter().flatten()
    }

    /// Refuses planes that are too large, and joins rows that lie end to end.
    pub fn addressable(self) -> Result<Sources> {
        let (width, height) = joined(self.planes(), self.width, self.height)?;
        Ok(Sources { width, height, ..self })
    }
}

/// The size of planes that can be addressed: one long row, if all their rows lie end to end.
pub fn joined(
    planes: impl Iterator<Item = Plane>,
    width: usize,
    height: usize,
) -> Result<(usize, usize)> {
    let mut dense = true;
    for plane in planes {
        plane.addressable(width, height)?;
        dense &= i64::from(plane.step) == (width * plane.pixel_bytes) as i64;
    }
    Ok(if dense { (width * height, 1) } else { (width, height) })
}
