//! Launches the kernels of SSIM and its multi-scale forms. They downsample the images to each
//! scale, score each scale, and combine the partial sums into the final scores.

use super::bands::{Work, best_band};
use super::params::*;
use super::tuning::*;
use crate::error::Result;
use crate::gpu::kernel::Block;
use crate::gpu::{Stream, kernels};
use crate::job::quality::definition::{self, EXPONENTS, LOW_PASS};
use crate::job::quality::scratch;
use crate::job::quality::{Job, STEP_ROWS, STRIP_COLUMNS};
use rnpp_catalog::quality::Metric;
use std::array;
use std::ops::Range;

const WARP: u32 = 32;

/// The width and the height of a scale.
type Size = [u32; 2];

/// # Safety
/// As for [`crate::gpu::Launch::launch`].
pub unsafe fn run(stream: &Stream, job: &Job) -> Result<()> {
    let (batch, count) = (Batch::of(job), definition::scale_count(job.measure.metric));
    let (mut sizes, mut rows) = ([[0; 2]; MOST_SCALES], [0; MOST_SCALES]);
    for (size, scale) in sizes.iter_mut().zip(scratch::scales(job.measure, job.roi)) {
        *size = scale.size.map(|side| side as u32);
    }
    // SAFETY: the job's memory is device memory by this function's contract. Each kernel stays
    // inside the sources, the scores and the scales' regions of scratch, and reads from scratch
    // only what an earlier kernel wrote.
    unsafe {
        // The scales from this one on are computed first, and then scored in one launch.
        let mut first = 0;
        match batch.metric {
            Metric::Ssim if batch.first_factor > 1 => shrink(stream, batch, sizes[0])?,
            Metric::MsSsim => (0..)
                .zip(&sizes[1..])
                .try_for_each(|(from, &to)| low_pass(stream, batch, from, to))?,
            Metric::WmsSsim => {
                // The launch that scores a large scale also writes the next, which saves a pass.
                while first + 1 < count && is_large(&batch, sizes[first]) {
                    rows[first] = score(stream, batch, &sizes, first..first + 1)?;
                    first += 1;
                }
                if first + 1 < count {
                    halve(stream, batch, first as u32, sizes[first + 1])?;
                }
            }
            _ => {}
        }
        rows[first..].fill(score(stream, batch, &sizes, first..count)?);
        let block = Block::of(WARP * count as u32);
        let params = CombineParams { batch, rows, exponents: EXPONENTS };
        kernels::rnpp_combine.on(stream)?.launch(stream, batch.grid(batch.channels), block, &params)
    }
}

fn is_large(batch: &Batch, [width, height]: Size) -> bool {
    let samples = u64::from(width) * u64::from(height) * u64::from(batch.channels);
    samples.saturating_mul(batch.count.into()) > MOST_JOINT_SAMPLES
}

unsafe fn halve(stream: &Stream, batch: Batch, from: u32, [width, height]: Size) -> Result<()> {
    // The first row and the first column of blocks start before the border.
    let strips = (width + HALVE_ROWS - 1).div_ceil(HALVE_THREADS);
    let bands = (height + HALVE_ROWS - 1).div_ceil(HALVE_ROWS);
    let (params, grid) = (
        HalveParams { batch, scale: from, strips },
        batch.grid(2 * batch.channels * strips * bands),
    );
    // SAFETY: the kernel takes `HalveParams`, and the batch is device memory by the contract of
    // `run`, the only caller.
    unsafe {
        kernels::rnpp_halve.on(stream)?.launch(stream, grid, Block::of(HALVE_THREADS), &params)
    }
}

unsafe fn shrink(stream: &Stream, batch: Batch, [width, height]: Size) -> Result<()> {
    // The width of a strip is limited in two ways. Each output sample needs a thread. Each thread
    // also loads one word of a source row, and two threads are set aside for the partial words at
    // the strip's ends.
    let by_words = 4 * (SHRINK_THREADS - 2) / batch.first_factor;
    let columns = (by_words.min(SHRINK_THREADS) / batch.channels).max(1);
    let (kernel, block) = (kernels::rnpp_shrink.on(stream)?, Block::of(SHRINK_THREADS));
    let strips = width.div_ceil(columns);
    let work = Work { columns: u64::from(2 * strips) * u64::from(batch.count), steps: height };
    let most_rows = SHRINK_SOURCE_ROWS / batch.first_factor;
    let rows = best_band(&[work], 1, kernel.resident_blocks(block), most_rows);
    let params = ShrinkParams { batch, tiling: Tiling { strips, rows }, columns };
    let grid = batch.grid(2 * strips * height.div_ceil(rows));
    // SAFETY: the kernel takes `ShrinkParams`, and the batch is device memory by the contract of
    // `run`, the only caller.
    unsafe { kernel.launch(stream, grid, block, &params) }
}

unsafe fn low_pass(stream: &Stream, batch: Batch, from: u32, [width, height]: Size) -> Result<()> {
    let pixels = batch.images[0].width as usize * batch.images[0].height as usize;
    let kernel = match (pixels <= MOST_EXACT_PIXELS, from) {
        (true, 0) => &kernels::rnpp_exact_low_pass_8u,
        (true, _) => &kernels::rnpp_exact_low_pass_32f,
        (false, 0) => &kernels::rnpp_quick_low_pass_8u,
        (false, _) => &kernels::rnpp_quick_low_pass_32f,
    };
    let (kernel, block) = (kernel.on(stream)?, Block::of(LOW_PASS_THREADS));
    let strips = width.div_ceil(LOW_PASS_THREADS / WARP * LOW_PASS_COLUMNS);
    let work = Work { columns: (2 * strips).into(), steps: height };
    let rows = best_band(&[work], 4, kernel.resident_blocks(block), MOST_LOW_PASS_ROWS);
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

/// Scores these scales in one launch, and returns the rows in a band.
unsafe fn score(
    stream: &Stream,
    batch: Batch,
    sizes: &[Size; MOST_SCALES],
    scales: Range<usize>,
) -> Result<u32> {
    let (kernel, block) = (kernels::rnpp_score.on(stream)?, Block::of(SCORE_THREADS));
    let margin = definition::margin(batch.metric) as u32;
    let (mut works, mut strips) = ([Work::default(); MOST_SCALES], [0; MOST_SCALES]);
    for index in scales.clone() {
        let [width, height] = sizes[index].map(|side| side - 2 * margin);
        strips[index] = width.div_ceil(STRIP_COLUMNS);
        let columns = u64::from(batch.channels * strips[index]) * u64::from(batch.count);
        works[index] = Work { columns, steps: height.div_ceil(STEP_ROWS) };
    }
    let halves = scales.end < definition::scale_count(batch.metric);
    let steps = best_band(&works[scales], 1, kernel.resident_blocks(block), MOST_SCORE_STEPS);
    let mut blocks = 0;
    let ends = array::from_fn(|index| {
        blocks += batch.channels * strips[index] * works[index].steps.div_ceil(steps);
        blocks
    });
    let (rows, window) = (STEP_ROWS * steps, definition::window(batch.metric));
    let params = ScoreParams { batch, ends, strips, rows, halves, window, exponents: EXPONENTS };
    // SAFETY: the kernel takes `ScoreParams`, and the batch is device memory by the contract of
    // `run`, the only caller.
    unsafe { kernel.launch(stream, batch.grid(blocks), block, &params).and(Ok(rows)) }
}
