//! Launches template matching.

pub(super) mod cost;
pub(super) mod params;
pub(super) mod plan;
pub(super) mod tuning;

use super::kernel::{Block, Loaded};
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::matching::Job;
use params::{Area, MatchParams};
use plan::Shape;
use rnpp_catalog::matching::Measure;

/// The kernels of one function, one for each [`Shape`].
pub struct Kernels {
    pub point: &'static Kernel,
    pub column: &'static Kernel,
    pub tall: &'static Kernel,
    pub short: &'static Kernel,
    pub single: &'static Kernel,
    /// Doubles have none.
    pub tensor: Option<&'static Kernel>,
}

impl Kernels {
    /// Chooses the job's kernel, and loads it.
    fn choose(&self, job: &Job, stream: &Stream) -> Result<(Shape, &Loaded)> {
        let multiprocessors = stream.driver.multiprocessors[stream.device as usize];
        let mut shape = plan::shape(job, multiprocessors, self.tensor.is_some());
        if let (Shape::Tensor(_), Some(tensor)) = (shape, self.tensor) {
            let tensor = tensor.on(stream)?;
            if plan::tensor_block(job).shared_bytes <= tensor.most_shared_bytes {
                return Ok((shape, tensor));
            }
            shape = plan::shape(job, multiprocessors, false);
        }
        let kernel = match shape {
            Shape::Point => self.point,
            Shape::Column => self.column,
            Shape::Tall => self.tall,
            Shape::Short => self.short,
            Shape::Single => self.single,
            Shape::Tensor(_) => unreachable!("it was not among the choices"),
        };
        Ok((shape, kernel.on(stream)?))
    }
}

pub(super) fn params(job: &Job) -> MatchParams {
    let (row, channels) = (job.row, job.row.layout.channels());
    let [source, pattern, scores] =
        [job.source, job.template, job.scores].map(|image| super::params::Image {
            origin: image.origin,
            step: image.step,
            width: (image.width * channels) as u32,
            height: image.height as u32,
        });
    let (area, most_exact_sum) = (job.area() as f64, job.most_exact_sum());
    MatchParams {
        source,
        pattern,
        scores,
        left: (row.border.margin(job.template.width) * channels) as u32,
        above: row.border.margin(job.template.height) as u32,
        channels: channels as u32,
        scored_channels: row.layout.results() as u32,
        columns: job.template.width as u32,
        tile_rows: 0,
        tile_columns: 0,
        width_bits: plan::width_bits(job),
        pixels: job.area() as u64,
        doubles: Area { area, per_pixel: 1.0 / area, most_exact_sum },
        floats: Area {
            area: area as f32,
            per_pixel: (1.0 / area) as f32,
            most_exact_sum: most_exact_sum as f32,
        },
        longest_sum: plan::longest_sum(job) as f32,
        normalised: row.measure != Measure::Products,
        writes_bytes: row.is_scaled(),
        mends: false,
        byte_scale: job.byte_scale,
    }
}

impl Launch for Job {
    type Kernels = Kernels;

    unsafe fn launch(&self, kernels: &Self::Kernels, stream: &Stream) -> Result<()> {
        let ((shape, kernel), mut params) = (kernels.choose(self, stream)?, params(self));
        let tiled = Block::of(tuning::TILE_WIDTH);
        let (grid, block) = match shape {
            Shape::Point | Shape::Column => {
                (plan::direct_grid(self, shape), Block::of(tuning::DIRECT_THREADS))
            }
            Shape::Tall | Shape::Short => {
                params.tile_rows = plan::tile_rows(self, shape);
                (plan::grid(self, params.tile_rows, kernel.resident_blocks(tiled)), tiled)
            }
            Shape::Single => {
                let block = Block::of(plan::single_threads(self));
                ([params.scores.width, params.scores.height, 1], block)
            }
            Shape::Tensor(tile) => {
                [params.tile_columns, params.tile_rows] = tile;
                (plan::tensor_grid(self, tile), plan::tensor_block(self))
            }
        };
        // The tall kernel scores the windows of floats that the tensor kernel has marked. It is
        // loaded before either launch, so that a failure to load it writes nothing.
        let marks = matches!(shape, Shape::Tensor(_)) && self.row.element.is_float();
        let mender = marks.then(|| kernels.tall.on(stream)).transpose()?;
        // SAFETY: the kernel stays inside the source, the template and the scores, which are device
        // memory by this function's contract.
        unsafe { kernel.launch(stream, grid, block, &params)? };

        let Some(mender) = mender else { return Ok(()) };
        (params.tile_rows, params.mends) = (plan::tile_rows(self, Shape::Tall), true);
        let [across, down] = plan::tiles(self, params.tile_rows);
        // SAFETY: this kernel stays inside the same three images.
        unsafe { mender.launch(stream, [across, down, 1], tiled, &params) }
    }
}
