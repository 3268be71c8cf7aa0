//! Launches template matching.

mod params;
mod plan;
mod tuning;

use super::kernel::Block;
use super::params::Image;
use super::{Kernel, Stream};
use crate::abi::Result;
use crate::ops::matching::Job;
use params::MatchParams;
use plan::Shape;
use rnpp_catalog::matching::Measure;

/// A function's kernel of each [`Shape`].
pub struct Kernels {
    pub tall: &'static Kernel,
    pub short: &'static Kernel,
    pub single: &'static Kernel,
}

/// Enqueues `job` on `stream`.
///
/// # Safety
/// The GPU can use the job's images, and the kernels are those for its row.
pub unsafe fn launch(stream: &Stream, kernels: &Kernels, job: &Job) -> Result<()> {
    let (row, channels) = (job.row, job.row.layout.channels());
    let [source, pattern, scores] = [job.source, job.template, job.scores].map(|image| Image {
        origin: image.plane.origin,
        step: image.plane.step,
        width: (image.width * channels) as u32,
        height: image.height as u32,
    });
    let (shape, tile_rows) =
        plan::shape(job, stream.driver.multiprocessors[stream.device as usize]);
    let kernel = match shape {
        Shape::Tall => kernels.tall,
        Shape::Short => kernels.short,
        Shape::Single => kernels.single,
    };
    let kernel = kernel.on(stream)?;
    let (grid, block) = if shape == Shape::Single {
        ([scores.width, scores.height, 1], Block::of(plan::single_threads(job)))
    } else {
        let block = Block::of(tuning::TILE_WIDTH);
        (plan::grid(job, tile_rows, kernel.resident_blocks(block)), block)
    };
    let params = MatchParams {
        source,
        pattern,
        scores,
        left: (row.extent.margin(job.template.width) * channels) as u32,
        above: row.extent.margin(job.template.height) as u32,
        channels: channels as u32,
        scored_channels: row.layout.results() as u32,
        columns: job.template.width as u32,
        tile_rows,
        area: job.area() as f64,
        per_pixel: 1.0 / job.area() as f64,
        most_exact_sum: job.most_exact_sum(),
        longest_sum: plan::longest_sum(job) as f32,
        normalised: row.measure != Measure::Products,
        writes_bytes: row.is_scaled(),
        byte_scale: job.byte_scale,
    };
    // SAFETY: the kernel stays inside the three images, and the caller vouches for them.
    unsafe { kernel.launch(stream, grid, block, &params) }
}
