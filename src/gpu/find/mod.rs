//! Launches the search for a template: the windows are ranked, and then the best are selected.

mod params;
mod plan;
mod tuning;

use super::kernel::{Block, Loaded};
use super::matching::plan::{single_threads, tensor_block};
use super::matching::tuning::TILE_WIDTH;
use super::{Kernel, Launch, Stream, kernels, matching};
use crate::error::{Error, Fault, Result};
use crate::job;
use crate::job::find::Job;
use params::{RankParams, Ranks, SelectParams};
use plan::Shape;
use rnpp_catalog::find::Measure;
use tuning::{CELLS_THREADS, SELECT_THREADS};

/// The kernels that rank the windows of one function, one for each [`Shape`].
pub struct Kernels {
    pub tiles: &'static Kernel,
    pub single: &'static Kernel,
    pub tensor: &'static Kernel,
}

/// A launch that ranks windows.
struct Pass<'a> {
    kernel: &'a Loaded,
    grid: [u32; 3],
    block: Block,
    /// The width and the height of a block's tile, in windows.
    tile: [u32; 2],
}

impl Kernels {
    /// Plans the launches that rank the windows, and loads their kernels. The second launch ranks
    /// the windows of floats that the tensor kernel has marked.
    fn passes(
        &self,
        job: &Job,
        sums: &job::matching::Job,
        stream: &Stream,
    ) -> Result<(Pass<'_>, Option<Pass<'_>>)> {
        let multiprocessors = stream.driver.multiprocessors[stream.device as usize];
        let mut shape = plan::shape(sums, multiprocessors, true);
        if matches!(shape, Some(Shape::Tensor(_)))
            && tensor_block(sums).shared_bytes > self.tensor.on(stream)?.most_shared_bytes
        {
            shape = plan::shape(sums, multiprocessors, false);
        }
        let tiles = || {
            let (kernel, block) = (self.tiles.on(stream)?, Block::of(TILE_WIDTH));
            let grid = plan::tiles_grid(sums, job.windows, kernel.resident_blocks(block));
            Ok(Pass { kernel, grid, block, tile: plan::tile(sums) })
        };
        match shape {
            Some(Shape::Tiles) => Ok((tiles()?, None)),
            Some(Shape::Single) => {
                let grid = [job.windows.width as u32, job.windows.height as u32, 1];
                let block = Block::of(single_threads(sums));
                Ok((Pass { kernel: self.single.on(stream)?, grid, block, tile: [1, 1] }, None))
            }
            Some(Shape::Tensor(tile)) => {
                let (grid, block) = (plan::tensor_grid(job.windows, tile), tensor_block(sums));
                let mends = job.row.element.is_float().then(tiles).transpose()?;
                Ok((Pass { kernel: self.tensor.on(stream)?, grid, block, tile }, mends))
            }
            None => Err(Error::new(Fault::Size, "the template is too large for this GPU")),
        }
    }
}

impl Launch for Job {
    type Kernels = Kernels;

    unsafe fn launch(&self, kernels: &Kernels, stream: &Stream) -> Result<()> {
        let windows = self.windows;
        let sums = self.as_matching([0, 0], [windows.width, windows.height]);
        // Every kernel is loaded before the first launch, so that a failure writes nothing.
        let (first, mends) = kernels.passes(self, &sums, stream)?;
        let cells = (self.count > 1).then(|| kernels::rnpp_find_cells.on(stream)).transpose()?;
        let select = kernels::rnpp_find_select.on(stream)?;

        let (width, height) = (windows.width as u32, windows.height as u32);
        let ranks = Ranks { origin: self.ranks(), keys: self.keys(), width, height };
        let is_distance = self.row.measure == Measure::Distance;
        let mut params = RankParams { sums: matching::params(&sums), ranks };
        params.sums.normalised = !is_distance;
        let mut key_count = 0;
        for Pass { kernel, grid, block, tile } in [first].into_iter().chain(mends) {
            [params.sums.tile_columns, params.sums.tile_rows] = tile;
            // SAFETY: the kernel reads the source and the template, and writes a rank for each window
            // and a key for each block. The plan keeps those within the scratch.
            unsafe { kernel.launch(stream, grid, block, &params)? };
            (params.sums.mends, key_count) = (true, grid[0] * grid[1]);
        }

        let mut params = SelectParams {
            ranks,
            matches: self.matches,
            key_count,
            count: self.count,
            separation: self.separation,
            least_rank: self.least_rank,
            is_distance,
        };
        if let Some(cells) = cells {
            params.key_count = windows.cells().iter().product::<usize>() as u32;
            let grid = [params.key_count.div_ceil(CELLS_THREADS / 32), 1, 1];
            // SAFETY: the kernel reads the ranks, and scratch has room for the key of each cell.
            unsafe { cells.launch(stream, grid, Block::of(CELLS_THREADS), &params)? };
        }
        // SAFETY: the kernel stays within the ranks, the keys and the `count` matches.
        unsafe { select.launch(stream, [1, 1, 1], Block::of(SELECT_THREADS), &params) }
    }
}
