//! Checks of individual arguments: pointers, steps and sizes.

use crate::error::{Error, Fault, Result};
use crate::job::{Image, Signal};
use crate::types::{NppiSize, RnppSize};
use rnpp_catalog::{Param, Type};

/// A pointer as the caller passed it.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub name: &'static str,
    pub address: usize,
    /// The required alignment in bytes, which is a power of two.
    pub alignment: usize,
}

impl Pointer {
    /// Checks that the pointer is not null and then that it is aligned, and returns its address.
    pub fn check(&self) -> Result<usize> {
        self.check_not_null()?;
        self.check_aligned().and(Ok(self.address))
    }

    #[inline]
    pub fn check_not_null(&self) -> Result<()> {
        if self.address == 0 {
            return Err(Error::new(Fault::NullPointer, format_args!("{} is null", self.name)));
        }
        Ok(())
    }

    #[inline]
    pub fn check_aligned(&self) -> Result<()> {
        let Pointer { name, address, alignment } = *self;
        if address & (alignment - 1) != 0 {
            return Err(Error::new(
                Fault::Alignment,
                format_args!("{name} is {address:#x}, not a multiple of {alignment}"),
            ));
        }
        Ok(())
    }
}

/// An image's pointer and step, or a signal's pointer, as the caller passed them.
#[derive(Clone, Copy)]
pub struct RawImage {
    pub pointer: Pointer,
    pub step_name: &'static str,
    pub step: i32,
    pixel_bytes: usize,
}

impl RawImage {
    pub fn new(param: &Param, address: usize, (step_name, step): (&'static str, i32)) -> RawImage {
        let element_bytes = param.number_type().map_or(1, Type::bytes);
        let pixel_bytes = element_bytes * param.channels;
        // NPP requires alignment to a whole pixel, except that three-channel images need only be
        // aligned to an element.
        let alignment = if param.channels == 3 { element_bytes } else { pixel_bytes };
        RawImage {
            pointer: Pointer { name: param.name, address, alignment },
            step_name,
            step,
            pixel_bytes,
        }
    }

    /// Checks for a null pointer, then the step, and then the alignment, which is NPP's order.
    pub fn check(&self, width: usize) -> Result<()> {
        let RawImage { pointer, step_name, step, .. } = *self;
        pointer.check_not_null()?;
        let row_bytes = width * self.pixel_bytes;
        let bottom_up = cfg!(negative_steps) && step < 0 && row_bytes <= i32::MAX as usize;
        if !bottom_up && i64::from(step) < row_bytes as i64 {
            return Err(Error::new(
                Fault::Step,
                format_args!("{step_name} is {step}, less than a row's {row_bytes} bytes"),
            ));
        }
        if step as usize & (pointer.alignment - 1) != 0 {
            return Err(Error::new(
                Fault::UnevenStep,
                format_args!("{step_name} is {step}, not a multiple of {}", pointer.alignment),
            ));
        }
        pointer.check_aligned()
    }

    /// Makes the [`Image`] view. `size` must not be empty, and [`RawImage::check`] must have
    /// passed.
    pub fn view(&self, size: [usize; 2]) -> Result<Image> {
        Image::new(self.pointer.address, self.step, self.pixel_bytes, size)
    }

    /// Runs [`RawImage::check`] and then [`RawImage::view`].
    pub fn checked(&self, size: [usize; 2]) -> Result<Image> {
        self.check(size[0])?;
        self.view(size)
    }

    pub fn signal(&self, length: usize) -> Result<Signal> {
        Signal::new(self.pointer.address, self.pixel_bytes, length)
    }

    /// Checks that this image's pointer is not null, and then checks the ROI. NPP starts with these
    /// two checks, on the first source of an image function. Returns `None` if the ROI is empty.
    pub fn then_size(&self, roi: NppiSize) -> Result<Option<[usize; 2]>> {
        self.pointer.check_not_null()?;
        sides(roi).map(|size| Some(size).filter(|size| !size.contains(&0)))
    }
}

/// Returns the ROI's width and height, or an error if either is negative.
pub fn sides(NppiSize { width, height }: NppiSize) -> Result<[usize; 2]> {
    if width < 0 || height < 0 {
        return Err(Error::new(Fault::Size, format_args!("oSizeROI is {width}x{height}")));
    }
    Ok([width as usize, height as usize])
}

/// Converts a signal's length to a `usize`, or returns an error if it is negative.
#[allow(clippy::useless_conversion, reason = "RnppSize is int in some ABIs")]
pub fn length(length: RnppSize) -> Result<usize> {
    usize::try_from(length)
        .map_err(|_| Error::new(Fault::Size, format_args!("the length is {length}")))
}

/// Rejects a signal of fewer than `least` elements.
pub fn at_least(length: usize, least: usize) -> Result<usize> {
    if length < least {
        return Err(Error::new(
            Fault::Size,
            format_args!("nLength is {length}, less than {least}"),
        ));
    }
    Ok(length)
}
