//! What lies where in the scratch. The pairs follow each other from its first aligned byte.

use super::definition::{OVERLAP, scale_count, size_at};
use super::params::*;
use rnpp_catalog::fidelity::{Fidelity, Metric};

pub const ALIGNMENT: usize = align_of::<f64>();

/// PSNR has a partial sum for each this many pixels, up to the most that a GPU has use for.
const PIXELS_PER_ERROR_SUM: usize = 4096;
const MOST_ERROR_SUMS: usize = 2048;

/// One scale of one pair. The offsets count bytes from the start of the pair's scratch.
#[derive(Clone, Copy, Default)]
pub struct Scale {
    pub size: [usize; 2],
    /// Where the blocks' partial sums start, which are doubles.
    pub sums: usize,
    /// How many partial sums each channel has room for.
    pub most_sums: usize,
    /// Where its dense planes of floats start: the first image's channels, then the second's. The
    /// first scale is the sources themselves, and has none.
    pub planes: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    scales: [Scale; MOST_SCALES],
    scale_count: usize,
    pub pair_bytes: usize,
}

impl Layout {
    /// For a size that the metric takes, and that can be addressed.
    pub(super) fn new(row: Fidelity, roi: [usize; 2]) -> Layout {
        let mut layout = Layout { scale_count: scale_count(row.metric), ..Layout::default() };
        for index in 0..layout.scale_count {
            let size @ [width, height] = size_at(index, roi);
            let most_sums = if row.metric == Metric::Psnr {
                (width * height).div_ceil(PIXELS_PER_ERROR_SUM).min(MOST_ERROR_SUMS)
            } else {
                // The rows without a window count too, so that the size is linear in the height.
                (width - OVERLAP).div_ceil(STRIP_COLUMNS as usize)
                    * height.div_ceil(STEP_ROWS as usize)
            };
            let sums = layout.pair_bytes;
            let planes = sums + row.channels * most_sums * size_of::<f64>();
            let samples = if index == 0 { 0 } else { 2 * row.channels * width * height };
            layout.scales[index] = Scale { size, sums, most_sums, planes };
            layout.pair_bytes = planes + samples * size_of::<f32>();
        }
        layout
    }

    /// The scales, finest first.
    pub fn scales(&self) -> &[Scale] {
        &self.scales[..self.scale_count]
    }

    /// The bytes that this many pairs need, at any alignment.
    pub fn bytes(&self, pairs: usize) -> usize {
        self.pair_bytes.saturating_mul(pairs).saturating_add(ALIGNMENT)
    }
}
