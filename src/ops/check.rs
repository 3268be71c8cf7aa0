//! The checks on single arguments, and the view that a source becomes once it passes them.

use crate::abi::NppStatus::*;
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{Error, Result};

/// The most bytes that a source may hold or span: 128 TiB, all of a process's addresses.
const MAX_BYTES: u128 = 1 << 47;

/// A pointer as the caller passed it.
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub name: &'static str,
    pub address: usize,
    /// What the address must be a multiple of.
    pub alignment: usize,
}

impl Pointer {
    pub fn check_not_null(&self) -> Result<()> {
        if self.address == 0 {
            return Err(Error::new(NPP_NULL_POINTER_ERROR, format_args!("{} is null", self.name)));
        }
        Ok(())
    }

    pub fn check_aligned(&self) -> Result<()> {
        let Pointer { name, address, alignment } = *self;
        if !address.is_multiple_of(alignment) {
            let reason = format_args!("{name} is {address:#x}, not a multiple of {alignment}");
            return Err(Error::new(NPP_ALIGNMENT_ERROR, reason));
        }
        Ok(())
    }
}

/// A row step as the caller passed it.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub name: &'static str,
    pub bytes: i32,
}

impl Step {
    pub fn check(&self, row_bytes: usize, alignment: usize) -> Result<()> {
        let Step { name, bytes } = *self;
        let bottom_up = cfg!(negative_steps) && bytes < 0;
        if !bottom_up && i64::from(bytes) < row_bytes as i64 {
            let reason = format_args!("{name} is {bytes}, less than a row's {row_bytes} bytes");
            return Err(Error::new(NPP_STEP_ERROR, reason));
        }
        if !(bytes.unsigned_abs() as usize).is_multiple_of(alignment) {
            let reason = format_args!("{name} is {bytes}, not a multiple of {alignment}");
            return Err(Error::new(NPP_NOT_EVEN_STEP_ERROR, reason));
        }
        Ok(())
    }
}

/// A ROI's width and height, neither of them negative.
pub fn sides(NppiSize { width, height }: NppiSize) -> Result<(usize, usize)> {
    let negative = || Error::new(NPP_SIZE_ERROR, format_args!("oSizeROI is {width}x{height}"));
    usize::try_from(width).ok().zip(usize::try_from(height).ok()).ok_or_else(negative)
}

/// A length that is not negative.
#[allow(clippy::useless_conversion, reason = "RnppSize is int in some ABIs")]
pub fn length(length: RnppSize) -> Result<usize> {
    usize::try_from(length)
        .map_err(|_| Error::new(NPP_SIZE_ERROR, format_args!("the length is {length}")))
}

/// A source that is aligned, not empty and within the address space. A signal is an image of one
/// row, and so is an image without padding.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    pub origin: usize,
    /// Bytes from one row to the next.
    pub step: i32,
    pub width: usize,
    pub height: usize,
    pub pixel_bytes: usize,
}

impl Image {
    /// Refuses an image that is too large, and joins rows that lie end to end.
    pub fn addressable(self, name: &str) -> Result<Image> {
        let Image { origin, step, width, height, pixel_bytes } = self;
        let row_bytes = width as i128 * pixel_bytes as i128;
        let last_row = (height as i128 - 1) * i128::from(step);
        let (start, end) = (last_row.min(0), last_row.max(0) + row_bytes);
        let inside = |offset| usize::try_from(origin as i128 + offset).is_ok();
        let bytes = (end - start).max(row_bytes * height as i128) as u128;
        if bytes > MAX_BYTES || !inside(start) || !inside(end) {
            let reason = format_args!("{bytes} bytes at {name} are more than can be addressed");
            return Err(Error::new(NPP_SIZE_ERROR, reason));
        }
        let dense = i128::from(step) == row_bytes;
        Ok(if dense { Image { width: width * height, height: 1, ..self } } else { self })
    }
}
