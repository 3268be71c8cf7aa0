//! What lies where in a pair's scratch. `cuda/quality/scales.cuh` finds the same places.

use super::definition::{first_factor, scale_count, shrunk};
use super::params::*;
use rnpp_catalog::quality::Measure;

/// The images at one scale. Its scratch holds the blocks' sums, and then its planes.
#[derive(Clone, Copy)]
pub struct Scale {
    pub size: [usize; 2],
    /// Where its planes of floats start: the first image's channels, then the second's. Each row
    /// is whole vectors. A scale that is the sources themselves has none.
    pub planes: Option<usize>,
    end: usize,
}

/// The scales, finest first, with offsets from the first aligned byte of scratch.
pub fn scales(measure: Measure, sources: [usize; 2]) -> impl Iterator<Item = Scale> {
    let (mut size, mut end) = (sources, 0);
    (0..scale_count(measure.metric)).map(move |index| {
        let factor = if index == 0 { first_factor(measure.metric, sources) } else { 2 };
        size = size.map(|side| shrunk(side, factor));
        let [width, height] = size;
        let tiles = width.div_ceil(STRIP_COLUMNS as usize) * height.div_ceil(STEP_ROWS as usize);
        end += (measure.channels * tiles * size_of::<Sums>()).next_multiple_of(SCRATCH_ALIGNMENT);
        let planes = (factor > 1).then_some(end);
        let step = (width * size_of::<f32>()).next_multiple_of(SCRATCH_ALIGNMENT);
        end += planes.map_or(0, |_| 2 * measure.channels * step * height);
        Scale { size, planes, end }
    })
}

/// For a size that can be addressed.
pub fn bytes(measure: Measure, size: [usize; 2]) -> usize {
    let of_errors = || most_error_blocks(size) * size_of::<Sums>();
    scales(measure, size).last().map_or_else(of_errors, |last| last.end) + SCRATCH_ALIGNMENT
}

/// How many blocks of the errors' kernel have a place for their sums.
pub fn most_error_blocks([width, height]: [usize; 2]) -> usize {
    (width * height).div_ceil(ERROR_BLOCK_PIXELS as usize).min(MOST_ERROR_BLOCKS as usize)
}
