//! Launches the kernels of integral images and of `nppiRectStdDev`.

mod params;
mod tuning;

use super::kernel::Block;
use super::{Kernel, Launch, Stream, kernels};
use crate::error::Result;
use crate::job::integral::{Deviations, Job};
use params::*;
use tuning::*;

impl Launch for Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &Self::Kernels, stream: &Stream) -> Result<()> {
        let mut tables = [Table::default(); 2];
        for (table, target) in tables.iter_mut().zip(self.targets.iter().flatten()) {
            *table = Table {
                image: target.image.into(),
                start: target.start,
                integrand: target.integrand,
            };
        }
        let [width, height] = self.source.size().map(|side| side as u32);
        let table_count = self.targets.iter().flatten().count() as u32;
        let params = IntegralParams { source: self.source.into(), tables, table_count };
        let (columns, bands) =
            (kernels::rnpp_IntegralColumns.on(stream)?, kernels::rnpp_IntegralBands.on(stream)?);
        let (block, grid) =
            (Block::of(INTEGRAL_THREADS), |pieces: u32| [pieces * table_count, 1, 1]);
        // SAFETY: both kernels take `IntegralParams` and stay inside the images, which are device
        // memory by this function's contract.
        unsafe {
            if height > BAND_ROWS {
                columns.launch(stream, grid(width.div_ceil(STRIP_COLUMNS)), block, &params)?;
            }
            bands.launch(stream, grid(height.div_ceil(BAND_ROWS)), block, &params)
        }
    }
}

impl Launch for Deviations {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let [width, height] = self.output.size().map(|side| side as u32);
        let count = self.window[0] as f64 * self.window[1] as f64;
        let params = DeviationParams {
            sums: self.sums.into(),
            squares: self.squares.into(),
            output: self.output.into(),
            across: self.window[0] as u32,
            down: self.window[1] as u32,
            count,
            share: 1.0 / count,
            scale: 2f64.powi(-self.scale_factor.clamp(-126, 126)),
            blocks_in_row: width.div_ceil(DEVIATION_COLUMNS),
        };
        // An output has at most 2^38 pixels, so the number of blocks fits in a `u32`.
        let grid = [params.blocks_in_row * height.div_ceil(DEVIATION_ROWS), 1, 1];
        // SAFETY: the argument checks sized both integrals to include every rectangle's corners,
        // and the images are device memory by this function's contract.
        unsafe { kernel.on(stream)?.launch(stream, grid, Block::of(DEVIATION_COLUMNS), &params) }
    }
}
