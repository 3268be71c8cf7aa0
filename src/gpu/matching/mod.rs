//! Launches template matching.

mod params;
mod plan;
mod tuning;

use super::kernel::Block;
use super::params::Image;
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::matching::Job;
use params::MatchParams;
use plan::Shape;
use rnpp_catalog::matching::Measure;

/// The three kernels of one function, one for each [`Shape`].
pub struct Kernels {
    pub tall: &'static Kernel,
    pub short: &'static Kernel,
    pub single: &'static Kernel,
}

impl Launch for Job {
    type Kernels = Kernels;

    unsafe fn launch(&self, kernels: &Self::Kernels, stream: &Stream) -> Result<()> {
        let (row, channels) = (self.row, self.row.layout.channels());
        let [source, pattern, scores] =
            [self.source, self.template, self.scores].map(|image| Image {
                origin: image.origin,
                step: image.step,
                width: (image.width * channels) as u32,
                height: image.height as u32,
            });
        let (shape, tile_rows) =
            plan::shape(self, stream.driver.multiprocessors[stream.device as usize]);
        let kernel = match shape {
            Shape::Tall => kernels.tall,
            Shape::Short => kernels.short,
            Shape::Single => kernels.single,
        };
        let kernel = kernel.on(stream)?;
        let (grid, block) = if shape == Shape::Single {
            ([scores.width, scores.height, 1], Block::of(plan::single_threads(self)))
        } else {
            let block = Block::of(tuning::TILE_WIDTH);
            (plan::grid(self, tile_rows, kernel.resident_blocks(block)), block)
        };
        let params = MatchParams {
            source,
            pattern,
            scores,
            left: (row.border.margin(self.template.width) * channels) as u32,
            above: row.border.margin(self.template.height) as u32,
            channels: channels as u32,
            scored_channels: row.layout.results() as u32,
            columns: self.template.width as u32,
            tile_rows,
            area: self.area() as f64,
            per_pixel: 1.0 / self.area() as f64,
            most_exact_sum: self.most_exact_sum(),
            longest_sum: plan::longest_sum(self) as f32,
            normalised: row.measure != Measure::Products,
            writes_bytes: row.is_scaled(),
            byte_scale: self.byte_scale,
        };
        // SAFETY: the kernel stays inside the source, the template and the scores, which are device
        // memory by this function's contract.
        unsafe { kernel.launch(stream, grid, block, &params) }
    }
}
