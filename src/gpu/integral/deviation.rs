//! Launches `nppiRectStdDev`.

use super::params::{DeviationParams, InDoubles};
use super::tuning::*;
use crate::error::Result;
use crate::gpu::kernel::Block;
use crate::gpu::{Kernel, Launch, Stream};
use crate::job::integral::Deviations;

impl Launch for Deviations {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let [width, height] = self.output.size().map(|side| side as u32);
        let [across, down] = self.window.map(|side| side as u32);
        let count = u64::from(across) * u64::from(down);
        let share = 1.0 / count as f64;
        let columns = width.next_power_of_two().clamp(LEAST_DEVIATION_COLUMNS, DEVIATION_THREADS);
        let is_large = u64::from(width) * u64::from(height) >= LEAST_CHAINED_PIXELS;
        let chains = if is_large { height / CHAIN_LENGTH / down * down } else { 0 };
        let params = DeviationParams {
            sums: self.sums.into(),
            squares: self.squares.into(),
            output: self.output.into(),
            across,
            down,
            column_bits: columns.ilog2(),
            chains,
            count: if count < 1 << 30 { count as u32 } else { 0 },
            share: [share as f32, (share - f64::from(share as f32)) as f32],
            square_bits: 60u32.saturating_sub(count.ilog2()).min(f64::MANTISSA_DIGITS),
            scale: 2f64.powi(-self.scale_factor.clamp(-126, 126)) as f32,
            in_doubles: InDoubles { count: count as f64, share },
        };
        // The rows of blocks are laid out along y, and also along z if they are too many.
        let rows = (height - chains * (CHAIN_LENGTH - 1)).div_ceil(DEVIATION_THREADS / columns);
        let layers = rows.div_ceil(u16::MAX.into());
        let grid = [width.div_ceil(columns), rows.div_ceil(layers), layers];
        // SAFETY: the argument checks sized both integrals to include every rectangle's corners,
        // and the images are device memory by this function's contract.
        unsafe { kernel.on(stream)?.launch(stream, grid, Block::of(DEVIATION_THREADS), &params) }
    }
}
