//! Launches the kernels of integral images.

mod params;
mod tuning;

use super::kernel::Block;
use super::{Kernel, Stream, kernels};
use crate::abi::Result;
use crate::ops::Plane;
use crate::ops::integral::{Deviations, Job};
pub use params::Integrand;
use params::*;
use tuning::*;

fn image(plane: Plane) -> Rows {
    Rows { origin: plane.origin, step: plane.step.into() }
}

/// # Safety
/// The GPU can use the job's planes.
pub unsafe fn integrate(stream: &Stream, job: &Job) -> Result<()> {
    let mut tables = [Table::default(); 2];
    for (table, &(plane, target)) in tables.iter_mut().zip(job.outputs.iter().flatten()) {
        *table = Table { image: image(plane), start: target.start, integrand: target.integrand };
    }
    let (width, height, table_count) =
        (job.width as u32, job.height as u32, job.outputs.iter().flatten().count() as u32);
    let params = IntegralParams { source: image(job.source), width, height, tables, table_count };
    let (columns, bands) =
        (kernels::rnpp_IntegralColumns.on(stream)?, kernels::rnpp_IntegralBands.on(stream)?);
    let (block, grid) = (Block::of(INTEGRAL_THREADS), |pieces: u32| [pieces * table_count, 1, 1]);
    // SAFETY: the kernels stay inside the planes, which the caller vouches for.
    unsafe {
        if height > BAND_ROWS {
            columns.launch(stream, grid(width.div_ceil(STRIP_COLUMNS)), block, &params)?;
        }
        bands.launch(stream, grid(height.div_ceil(BAND_ROWS)), block, &params)
    }
}

/// # Safety
/// The GPU can use the job's planes, and `kernel` is for their types.
pub unsafe fn deviations(stream: &Stream, kernel: &Kernel, job: &Deviations) -> Result<()> {
    let (width, height) = (job.width as u32, job.height as u32);
    let count = job.window[0] as f64 * job.window[1] as f64;
    let params = DeviationParams {
        sums: image(job.sums),
        squares: image(job.squares),
        output: image(job.output),
        width,
        height,
        across: job.window[0] as u32,
        down: job.window[1] as u32,
        count,
        share: 1.0 / count,
        scale: 2f64.powi(-job.scale_factor.clamp(-126, 126)),
        blocks_in_row: width.div_ceil(DEVIATION_COLUMNS),
    };
    // An output holds at most 2^38 pixels, so the blocks can be counted.
    let grid = [params.blocks_in_row * height.div_ceil(DEVIATION_ROWS), 1, 1];
    // SAFETY: the kernel stays inside the planes, which the caller vouches for.
    unsafe { kernel.on(stream)?.launch(stream, grid, Block::of(DEVIATION_COLUMNS), &params) }
}
