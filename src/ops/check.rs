//! The checks on single arguments.

use super::Plane;
use crate::abi::NppStatus::*;
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{Error, Result};

/// A pointer as the caller passed it.
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub name: &'static str,
    pub address: usize,
    /// What the address must be a multiple of: a power of two.
    pub alignment: usize,
}

impl Pointer {
    /// One that must be aligned to a `T`.
    pub fn new<T>(name: &'static str, pointer: *const T) -> Pointer {
        Pointer { name, address: pointer as usize, alignment: align_of::<T>() }
    }

    /// One that may have any alignment.
    pub fn of_bytes<T>(name: &'static str, pointer: *const T) -> Pointer {
        Pointer::new(name, pointer.cast::<u8>())
    }

    /// Checks that it is not null, and then that it is aligned.
    pub fn check(&self) -> Result<()> {
        self.check_not_null()?;
        self.check_aligned()
    }

    #[inline]
    pub fn check_not_null(&self) -> Result<()> {
        if self.address == 0 {
            return Err(Error::new(NPP_NULL_POINTER_ERROR, format_args!("{} is null", self.name)));
        }
        Ok(())
    }

    #[inline]
    pub fn check_aligned(&self) -> Result<()> {
        let Pointer { name, address, alignment } = *self;
        if address & (alignment - 1) != 0 {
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
        if bytes as usize & (alignment - 1) != 0 {
            let reason = format_args!("{name} is {bytes}, not a multiple of {alignment}");
            return Err(Error::new(NPP_NOT_EVEN_STEP_ERROR, reason));
        }
        Ok(())
    }
}

/// An image's pointer and step as the caller passed them.
#[derive(Clone, Copy, Default)]
pub struct RawPlane {
    pub pointer: Pointer,
    pub step: Step,
    pub pixel_bytes: usize,
}

impl RawPlane {
    #[inline(never)]
    pub fn new<T>(
        name: &'static str,
        pixels: *const T,
        step_name: &'static str,
        step: i32,
        channels: usize,
    ) -> RawPlane {
        let pixel_bytes = size_of::<T>() * channels;
        // NPP wants pixels aligned whole, but those of three channels only to the element.
        let alignment = if channels == 3 { size_of::<T>() } else { pixel_bytes };
        RawPlane {
            pointer: Pointer { name, address: pixels as usize, alignment },
            step: Step { name: step_name, bytes: step },
            pixel_bytes,
        }
    }

    /// Checks the pointer, the step and the alignment, in NPP's order.
    pub fn check(&self, width: usize) -> Result<()> {
        self.pointer.check_not_null()?;
        self.step.check(width * self.pixel_bytes, self.pointer.alignment)?;
        self.pointer.check_aligned()
    }

    /// The view of a plane that is not empty, if it passes [`RawPlane::check`] and can be addressed.
    pub fn checked(&self, width: usize, height: usize) -> Result<Plane> {
        self.check(width)?;
        self.view().addressable(width, height)
    }

    pub fn view(&self) -> Plane {
        Plane { origin: self.pointer.address, step: self.step.bytes, pixel_bytes: self.pixel_bytes }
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
