//! The checks on single arguments.

use crate::abi::NppStatus::*;
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{Error, Result};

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
        let bottom_up = cfg!(negative_steps) && bytes < 0 && row_bytes <= i32::MAX as usize;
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
