//! Launches the standard SSIM, MS-SSIM and PSNR. A single pair is run as a batch of one.

mod params;
mod tuning;

use super::kernel::Block;
use super::quality::bands::{Work, best_band};
use super::quality::grid_of_pairs;
use super::{Kernel, Launch, Stream, kernels};
use crate::error::Result;
use crate::job::fidelity::definition::{EXPONENTS, OVERLAP, WINDOW, constants};
use crate::job::fidelity::{Job, MOST_SCALES, Pairs, STEP_ROWS, STRIP_COLUMNS};
use params::{Params, Scale};
use rnpp_catalog::fidelity::Metric;
use std::ptr::null;
use tuning::*;

const WARP: u32 = 32;

impl Launch for Job {
    /// The kernel that writes the partial sums: of squared errors, or of the windows' terms.
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let (mut params, summing) = (Params::of(self), kernel.on(stream)?);
        let finish = kernels::rnpp_fidelity_finish.on(stream)?;
        let block = Block::of(if params.is_psnr { ERROR_THREADS } else { SCORE_THREADS });
        let resident = summing.resident_blocks(block);
        let blocks = if params.is_psnr {
            let most = self.layout.scales()[0].most_sums as u32;
            params.scales[0].blocks = (resident / params.pairs).clamp(1, most);
            params.scales[0].blocks
        } else {
            params.plan_bands(resident)
        };
        let grid = |blocks| grid_of_pairs(blocks, params.pairs);
        // SAFETY: every kernel takes `Params`, and the job's memory is device memory by this
        // function's contract. No scale has more blocks than the layout has room for sums.
        unsafe {
            if self.row.metric == Metric::MsSsim {
                let halve = kernels::rnpp_fidelity_halve.on(stream)?;
                let blocks = params.halving_blocks();
                halve.launch(stream, grid(blocks), Block::of(HALVE_THREADS), &params)?;
            }
            summing.launch(stream, grid(blocks), block, &params)?;
            let warp_for_each_scale = Block::of(WARP * params.scale_count);
            finish.launch(stream, grid(params.channels), warp_for_each_scale, &params)
        }
    }
}

impl Params {
    /// All but the division of the scales among blocks.
    fn of(job: &Job) -> Params {
        let (images, lists) = match job.pairs {
            Pairs::One(images) => (images.map(Into::into), [null(); 2]),
            Pairs::Listed(lists, _) => (Default::default(), lists.map(<*const _>::cast)),
        };
        let mut scales = [Scale::default(); MOST_SCALES];
        for ((scale, own), exponent) in scales.iter_mut().zip(job.layout.scales()).zip(EXPONENTS) {
            let [width, height] = own.size.map(|side| side as u32);
            *scale =
                Scale { width, height, exponent, sums: own.sums, planes: own.planes, ..*scale };
        }
        let exponent_bits = f32::INFINITY.to_bits();
        let gain = 1.0 / f32::from_bits(job.data_range.to_bits() & exponent_bits);
        let range = job.data_range * gain;
        Params {
            images,
            lists,
            map: job.map.unwrap_or_default().into(),
            scores: job.scores,
            scratch: job.aligned_scratch(),
            pair_bytes: job.layout.pair_bytes,
            scales,
            scale_count: job.layout.scales().len() as u32,
            pairs: job.pair_count(),
            channels: job.row.channels as u32,
            element_bytes: job.row.element.bytes() as u32,
            band_rows: 0,
            gain,
            range,
            constants: constants(range.into()).map(|constant| 2.0 * constant as f32),
            window: WINDOW.map(|weight| weight as f32),
            is_psnr: job.row.metric == Metric::Psnr,
        }
    }

    /// Cuts the scales into strips and bands, and returns the number of scoring blocks for a pair.
    fn plan_bands(&mut self, resident_blocks: u32) -> u32 {
        let scales = &mut self.scales[..self.scale_count as usize];
        let mut works = [Work::default(); MOST_SCALES];
        for (scale, work) in scales.iter_mut().zip(&mut works) {
            scale.strips = (scale.width - OVERLAP as u32).div_ceil(STRIP_COLUMNS);
            work.columns = u64::from(scale.strips * self.channels) * u64::from(self.pairs);
            work.steps = (scale.height - OVERLAP as u32).div_ceil(STEP_ROWS);
        }
        let works = &works[..scales.len()];
        let steps = best_band(works, SCORE_START_STEPS, resident_blocks, MOST_SCORE_STEPS);
        self.band_rows = steps * STEP_ROWS;
        scales.iter_mut().zip(works).fold(0, |first_block, (scale, work)| {
            scale.first_block = first_block;
            scale.blocks = scale.strips * work.steps.div_ceil(steps);
            first_block + scale.blocks * self.channels
        })
    }

    /// Each takes a strip of one channel of one image, under one row of the last scale.
    fn halving_blocks(&self) -> u32 {
        let last = self.scales[MOST_SCALES - 1];
        let strips = (last.width << (MOST_SCALES - 2)).div_ceil(HALVE_THREADS);
        2 * self.channels * strips * last.height
    }
}
