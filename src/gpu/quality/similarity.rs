//! Launches the kernels of SSIM and its multi-scale forms. They downsample the images to each
//! scale, score each scale, and combine the partial sums into the final scores.

use super::params::*;
use super::tuning::*;
use crate::error::Result;
use crate::gpu::kernel::Block;
use crate::gpu::{Stream, kernels};
use crate::job::quality::definition::{self, EXPONENTS, LOW_PASS};
use crate::job::quality::scratch::{self, Scale};
use crate::job::quality::{Job, STEP_ROWS, STRIP_COLUMNS};
use rnpp_catalog::quality::Metric;
use std::array;

const WARP: u32 = 32;

/// # Safety
/// As for [`crate::gpu::Launch::launch`].
pub unsafe fn run(stream: &Stream, job: &Job) -> Result<()> {
    let (batch, mut tilings) = (Batch::of(job), [Tiling::default(); MOST_SCALES]);
    let scales = || (0..).zip(scratch::scales(job.measure, job.roi));
    // SAFETY: the job's memory is device memory by this function's contract. Each kernel stays
    // inside the sources, the scores and the scales' regions of scratch, and reads from scratch
    // only what an earlier kernel wrote.
    unsafe {
        // WMSSSIM needs no downsampling launch, because the kernel that scores one scale also
        // writes the next.
        for (index, scale) in scales() {
            match batch.metric {
                Metric::Ssim if batch.first_factor > 1 => shrink(stream, batch, scale)?,
                Metric::MsSsim if index > 0 => low_pass(stream, batch, index - 1, scale)?,
                _ => {}
            }
        }
        for (index, scale) in scales() {
            tilings[index as usize] = score(stream, batch, index, scale)?;
        }
        let block = Block::of(WARP * definition::scale_count(batch.metric) as u32);
        let params = CombineParams { batch, tilings, exponents: EXPONENTS };
        kernels::rnpp_combine.on(stream)?.launch(stream, batch.grid(batch.channels), block, &params)
    }
}

unsafe fn shrink(stream: &Stream, batch: Batch, to: Scale) -> Result<()> {
    let [width, height] = to.size.map(|side| side as u32);
    // The width of a strip is limited in two ways. Each output sample needs a thread. Each thread
    // also loads one word of a source row, and two threads are set aside for the partial words at
    // the strip's ends.
    let by_words = 4 * (SHRINK_THREADS - 2) / batch.first_factor;
    let columns = (by_words.min(SHRINK_THREADS) / batch.channels).max(1);
    let (kernel, block) = (kernels::rnpp_shrink.on(stream)?, Block::of(SHRINK_THREADS));
    let strips = width.div_ceil(columns);
    let work = Work {
        columns: u64::from(2 * strips) * u64::from(batch.count),
        steps: height,
        start_cost: 1,
    };
    let rows =
        work.best_band(kernel.resident_blocks(block), SHRINK_SOURCE_ROWS / batch.first_factor);
    let params = ShrinkParams { batch, tiling: Tiling { strips, rows }, columns };
    let grid = batch.grid(2 * strips * height.div_ceil(rows));
    // SAFETY: the kernel takes `ShrinkParams`, and the batch is device memory by the contract of
    // `run`, the only caller.
    unsafe { kernel.launch(stream, grid, block, &params) }
}

unsafe fn low_pass(stream: &Stream, batch: Batch, from: u32, to: Scale) -> Result<()> {
    let pixels = batch.images[0].width as usize * batch.images[0].height as usize;
    let kernel = match (pixels <= MOST_EXACT_PIXELS, from) {
        (true, 0) => &kernels::rnpp_exact_low_pass_8u,
        (true, _) => &kernels::rnpp_exact_low_pass_32f,
        (false, 0) => &kernels::rnpp_quick_low_pass_8u,
        (false, _) => &kernels::rnpp_quick_low_pass_32f,
    };
    let (kernel, block) = (kernel.on(stream)?, Block::of(LOW_PASS_THREADS));
    let [width, height] = to.size.map(|side| side as u32);
    let strips = width.div_ceil(LOW_PASS_THREADS / WARP * LOW_PASS_COLUMNS);
    let work = Work { columns: (2 * strips).into(), steps: height, start_cost: 4 };
    let rows = work.best_band(kernel.resident_blocks(block), MOST_LOW_PASS_ROWS);
    let params =
        LowPassParams { batch, scale: from, tiling: Tiling { strips, rows }, filter: filter() };
    let grid = batch.grid(2 * strips * height.div_ceil(rows));
    // SAFETY: all four kernels take `LowPassParams`, and the batch is device memory by the contract
    // of `run`, the only caller.
    unsafe { kernel.launch(stream, grid, block, &params) }
}

fn filter() -> LowPass {
    let of_both_sides = |half: [f64; 5]| 2.0 * half.iter().sum::<f64>() - half[4];
    let rows = LOW_PASS.map(|row| of_both_sides(row.map(f64::from)));
    let total = of_both_sides(rows);
    LowPass {
        weights: LOW_PASS,
        surplus: (total - 1.0) as f32,
        shares: array::from_fn(|distance| (rows[4 - distance] / total) as f32),
        tails: array::from_fn(|distance| (rows[..4 - distance].iter().sum::<f64>() / total) as f32),
    }
}

unsafe fn score(stream: &Stream, batch: Batch, index: u32, scale: Scale) -> Result<Tiling> {
    let kernel =
        if scale.planes.is_none() { &kernels::rnpp_score_8u } else { &kernels::rnpp_score_32f };
    let (kernel, block) = (kernel.on(stream)?, Block::of(SCORE_THREADS));
    let margin = definition::margin(batch.metric);
    let [width, height] = scale.size.map(|side| (side - 2 * margin) as u32);
    let strips = width.div_ceil(STRIP_COLUMNS);
    let columns = u64::from(batch.channels * strips) * u64::from(batch.count);
    let work = Work { columns, steps: height.div_ceil(STEP_ROWS), start_cost: 1 };
    let rows = STEP_ROWS * work.best_band(kernel.resident_blocks(block), MOST_SCORE_STEPS);
    let params = ScoreParams {
        batch,
        scale: index,
        is_last: index as usize + 1 == definition::scale_count(batch.metric),
        tiling: Tiling { strips, rows },
        window: definition::window(batch.metric),
        exponent: EXPONENTS[index as usize],
    };
    let grid = batch.grid(batch.channels * strips * height.div_ceil(rows));
    // SAFETY: both kernels take `ScoreParams`, and the batch is device memory by the contract of
    // `run`, the only caller.
    unsafe { kernel.launch(stream, grid, block, &params)? };
    Ok(params.tiling)
}

/// A cost model for a kernel whose blocks move down vertical strips of an image. There are
/// `columns` strips of `steps` steps each. Each strip is cut into bands of consecutive steps, and
/// one block processes each band.
struct Work {
    columns: u64,
    steps: u32,
    /// The cost of starting a block, measured in steps.
    start_cost: u32,
}

impl Work {
    /// Returns the number of steps per band, from 1 to `most`, that minimises the estimated run
    /// time. The estimate is the number of waves of blocks times the cost of one block.
    fn best_band(&self, resident_blocks: u32, most: u32) -> u32 {
        let duration = |band: &u32| {
            let blocks = self.columns.saturating_mul(self.steps.div_ceil(*band).into());
            blocks.div_ceil(resident_blocks.into()).saturating_mul((band + self.start_cost).into())
        };
        (1..=most.min(self.steps)).min_by_key(duration).unwrap_or(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_fill_whole_waves() {
        let band = |columns, steps| Work { columns, steps, start_cost: 1 }.best_band(264, 32);
        assert_eq!(band(2, 32), 1, "a small image is spread as widely as it can be");
        assert_eq!(band(8, 135), 5, "1920x1080 takes one wave");
        assert_eq!(band(264, 64), 32, "a full GPU starts as few bands as it may");
    }
}
