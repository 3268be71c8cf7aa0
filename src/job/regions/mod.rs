//! The job of the statistics of regions.

mod params;

use super::Image;
pub use params::*;
use rnpp_catalog::Type;

const _: () = assert!(size_of::<Region>() == size_of::<crate::types::RnppiRegion>());

pub struct Job {
    pub regions: Regions,
    pub channels: usize,
    pub element: Type,
    /// The address of an `RnppiStatistics` for each region and channel.
    pub results: usize,
    /// The address of scratch, at any alignment. The host backend does not use it.
    pub scratch: usize,
}

impl Regions {
    /// One region, which is all of `source`. Its sides fit an `i32`, and are also the mask's.
    pub fn whole(source: Image, mask: Option<Image>) -> Regions {
        let Image { origin: mask, step: mask_step, .. } = mask.unwrap_or_default();
        let [width, height] = source.size().map(|side| side as i32);
        let image =
            Region { origin: source.origin, mask, step: source.step, mask_step, width, height };
        Regions { image, count: 1, ..Regions::default() }
    }
}
