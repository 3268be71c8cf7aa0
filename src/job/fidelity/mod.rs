//! The job of the standard SSIM, MS-SSIM and PSNR.

pub mod definition;
mod params;
pub mod scratch;

use super::quality::{check_addressable, check_sides};
use super::{Image, Signal};
use crate::error::{Error, Fault, Result};
use crate::types::NppiImageDescriptor;
pub use params::*;
use rnpp_catalog::fidelity::Fidelity;
use scratch::Layout;

pub enum Pairs {
    One([Image; 2]),
    /// Two lists of at least one descriptor. Only the backend can read them.
    Listed([*const NppiImageDescriptor; 2], u32),
}

pub struct Job {
    pub row: Fidelity,
    pub pairs: Pairs,
    /// From [`layout`]. Its first scale has the size of the ROI.
    pub layout: Layout,
    /// It has passed [`check_data_range`].
    pub data_range: f32,
    /// A float for each channel of each window. Only SSIM of one pair may have it.
    pub map: Option<Image>,
    /// A float for each channel of each pair.
    pub scores: *mut f32,
    pub scratch: usize,
}

impl Job {
    pub fn pair_count(&self) -> u32 {
        if let Pairs::Listed(_, count) = self.pairs { count } else { 1 }
    }

    /// Where the first pair's scratch starts.
    pub fn aligned_scratch(&self) -> usize {
        self.scratch.wrapping_add(self.scratch.wrapping_neg() % scratch::ALIGNMENT)
    }
}

/// Lays out the scratch. It refuses an ROI that is too small for the metric, and images or scratch
/// that are too large to be addressed.
pub fn layout(row: Fidelity, roi: [usize; 2], pairs: usize) -> Result<Layout> {
    check_sides(definition::least_side(row.metric), roi.map(|side| side as i64))?;
    check_addressable(row.pixel_bytes(), roi)?;
    let layout = Layout::new(row, roi);
    Signal::new(0, 1, layout.bytes(pairs)).and(Ok(layout))
}

pub fn check_data_range(range: f32) -> Result<f32> {
    if !(f32::MIN_POSITIVE..=f32::MAX).contains(&range) {
        return Err(Error::new(
            Fault::Range,
            format_args!("the data range is {range:e}, which is not a positive normal number"),
        ));
    }
    Ok(range)
}
