//! The job of an image quality metric.

pub mod definition;
mod params;
pub mod scratch;

use super::Image;
use crate::error::{Error, Fault, Result};
use crate::types::{NppiBufferDescriptor, NppiImageDescriptor};
pub use params::*;
use rnpp_catalog::quality::{Measure, Metric};

/// A batch's descriptors. Only the backend can read them.
#[derive(Clone, Copy)]
pub struct Lists {
    pub images: [*const NppiImageDescriptor; 2],
    pub buffers: *const NppiBufferDescriptor,
    pub count: i32,
    /// Whether each pair has the size of its first image, up to the ROI.
    pub own_sizes: bool,
}

pub enum Pairs {
    One { images: [Image; 2], scratch: usize },
    Listed(Lists),
}

pub struct Job {
    pub measure: Measure,
    pub pairs: Pairs,
    /// Not empty.
    pub roi: [usize; 2],
    /// A float for each channel of each pair.
    pub scores: *mut f32,
}

/// Refuses an image that is too small for the metric's scales.
pub fn check_least_side(metric: Metric, size: [i64; 2]) -> Result<()> {
    check_sides(definition::least_side(metric), size)
}

pub fn check_sides(least: usize, [width, height]: [i64; 2]) -> Result<()> {
    if width.min(height) < least as i64 {
        return Err(Error::new(
            Fault::Size,
            format_args!("the ROI is {width}x{height}, but the metric needs sides of {least}"),
        ));
    }
    Ok(())
}

/// Refuses a size that no image can have, whatever its address and step: one with a row of 2^31
/// bytes or more, or with more than 1 TiB in all.
pub fn check_addressable(pixel_bytes: usize, [width, height]: [usize; 2]) -> Result<()> {
    let step = i32::try_from(width * pixel_bytes).map_err(|_| {
        Error::new(Fault::Size, format_args!("no step spans a row of {width} pixels"))
    })?;
    Image::new(0, step, pixel_bytes, [width, height.max(1)]).map(drop)
}
