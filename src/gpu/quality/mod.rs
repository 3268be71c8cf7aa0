//! Launches the quality metrics. A single pair of images is run as a batch of one.

pub(super) mod bands;
mod errors;
mod params;
mod similarity;
mod tuning;

use super::Launch;
use super::Stream;
use super::params::Image;
use crate::error::Result;
use crate::job::quality::{Job, Pairs, definition};
use params::{Batch, Scratch};
use rnpp_catalog::quality::Metric;
use std::ptr::null;

impl Launch for Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &Self::Kernels, stream: &Stream) -> Result<()> {
        // SAFETY: both callees have the same contract as this function.
        unsafe {
            match self.measure.metric {
                Metric::Mse | Metric::Psnr => errors::run(stream, self),
                _ => similarity::run(stream, self),
            }
        }
    }
}

impl Batch {
    fn of(job: &Job) -> Batch {
        let [width, height] = job.roi.map(|side| side as u32);
        let sized = Image { width, height, ..Image::default() };
        let mut batch = Batch {
            images: [sized; 2],
            scratch: Scratch::default(),
            image_lists: [null(); 2],
            scratch_list: null(),
            count: 1,
            own_sizes: false,
            channels: job.measure.channels as u32,
            metric: job.measure.metric,
            first_factor: definition::first_factor(job.measure.metric, job.roi) as u32,
            scores: job.scores,
        };
        match job.pairs {
            Pairs::One { images, scratch } => {
                batch.images = images.map(|it| Image { origin: it.origin, step: it.step, ..sized });
                batch.scratch.origin = scratch;
            }
            Pairs::Listed(lists) => {
                batch.image_lists = lists.images.map(<*const _>::cast);
                batch.scratch_list = lists.buffers.cast();
                (batch.count, batch.own_sizes) = (lists.count as u32, lists.own_sizes);
            }
        }
        batch
    }

    fn grid(&self, blocks: u32) -> [u32; 3] {
        grid_of_pairs(blocks, self.count)
    }
}

/// Returns a grid with `blocks` blocks along x for each pair. The pairs are laid out along y, and
/// also along z if there are more than the 65,535 that y allows.
pub(super) fn grid_of_pairs(blocks: u32, pairs: u32) -> [u32; 3] {
    let layers = pairs.div_ceil(u16::MAX.into());
    [blocks, pairs.div_ceil(layers), layers]
}
