//! Launches the kernels of integral images.

mod deviation;
mod params;
mod tuning;

use super::kernel::Block;
use super::{Kernel, Launch, Stream, kernels};
use crate::error::Result;
use crate::job::integral::{Integrand, Job, Target};
use params::*;
use tuning::*;

const WARP: u32 = 32;

/// The sum of a row of more pixels may not fit in the 32 bits of a float's place.
const MOST_FLOAT_COLUMNS: u32 = 1 << 24;

impl From<Target> for Table {
    fn from(Target { image, integrand, start }: Target) -> Table {
        let start = match integrand {
            Integrand::Sums32s | Integrand::Squares32s => (start as i32 as u32).into(),
            Integrand::Sums32f => (start as f32).to_bits().into(),
            Integrand::Squares64f => start.to_bits(),
        };
        Table { image: image.into(), start, integrand }
    }
}

impl Launch for Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &Self::Kernels, stream: &Stream) -> Result<()> {
        let mut tables = [Table::default(); 2];
        for (table, &target) in tables.iter_mut().zip(self.targets.iter().flatten()) {
            *table = target.into();
        }
        let [width, height] = self.source.size().map(|side| side as u32);
        let table_count = self.targets.iter().flatten().count() as u32;
        let is_small = height <= MOST_DIRECT_ROWS
            && u64::from(width) * u64::from(height) <= MOST_DIRECT_PIXELS;
        let has_column_sums = height > BAND_ROWS && !is_small;
        let params = IntegralParams {
            source: self.source.into(),
            tables,
            has_squares: table_count == 2,
            has_column_sums,
        };
        let launch = |kernel: &Kernel, blocks: u32, threads: u32| {
            // SAFETY: all four kernels take `IntegralParams` and stay inside the images, which are
            // device memory by this function's contract.
            unsafe {
                kernel.on(stream)?.launch(stream, [blocks, 1, 1], Block::of(threads), &params)
            }
        };
        let fits = width <= MOST_FLOAT_COLUMNS || tables[0].integrand != Integrand::Sums32f;
        if fits && width > INTEGRAL_THREADS && height <= MOST_FLAT_ROWS.min(width / FLAT_RATIO) {
            launch(&kernels::rnpp_IntegralRows, height * table_count, INTEGRAL_THREADS)?;
            let blocks = (width + 1).div_ceil(STRIP_THREADS) * table_count;
            return launch(&kernels::rnpp_IntegralStrips, blocks, STRIP_THREADS);
        }
        if has_column_sums {
            launch(&kernels::rnpp_IntegralColumns, width.div_ceil(WARP), INTEGRAL_THREADS)?;
        }
        let blocks = height.div_ceil(BAND_ROWS) * table_count;
        launch(&kernels::rnpp_IntegralBands, blocks, INTEGRAL_THREADS)
    }
}
