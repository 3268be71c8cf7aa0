//! Launches the statistics of regions. `cuda/regions/schedule.cuh` says how the blocks share them.

mod params;
mod tuning;

use super::kernel::Block;
use super::params::VECTOR_BYTES;
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::regions::Job;
use params::{PIECE_BYTES, Phase, RegionsParams, Split};
use rnpp_catalog::Type;
use tuning::*;

/// The limit on the blocks of a grid times the channels.
const MOST_BLOCK_CHANNELS: usize = 2048;

const GROUPS_BYTES: usize = REGION_THREADS as usize * size_of::<u64>();
const SPLITS_BYTES: usize = MOST_BLOCK_CHANNELS * size_of::<Split>();

/// The scratch that every call needs, at any alignment. A block shares at most two regions with
/// others: its first and its last.
pub const SCRATCH_BYTES: usize =
    VECTOR_BYTES + GROUPS_BYTES + SPLITS_BYTES + MOST_BLOCK_CHANNELS * 2 * PIECE_BYTES;

impl Job {
    /// Roughly the number of tiles, if there is no list. Any number of blocks can read any region.
    fn tiles(&self) -> Option<usize> {
        let (image, chunk) = (self.regions.image, VECTOR_BYTES / self.element.bytes());
        let (width, height) = (image.width as usize, image.height as usize);
        let items = height * (width / chunk + width.min(chunk));
        let has_list = self.regions.rects != 0 || self.regions.descriptors != 0;
        (!has_list).then_some(items.div_ceil(TILE_ITEMS as usize))
    }
}

impl Launch for Job {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let (kernel, block) = (kernel.on(stream)?, Block::of(REGION_THREADS));
        let most = MOST_BLOCK_CHANNELS / self.channels;
        let most = most.min(kernel.resident_blocks(block) as usize);
        let (count, tiles) = (self.regions.count, self.tiles());
        let blocks = tiles.unwrap_or(most).clamp(1, most) as u32;
        let counter = if tiles.is_some() && blocks > 1 { stream.counter()? } else { None };
        let group_tiles = self.scratch.next_multiple_of(VECTOR_BYTES);
        let params = RegionsParams {
            regions: self.regions,
            results: self.results,
            group_tiles,
            splits: group_tiles + GROUPS_BYTES,
            pieces: group_tiles + GROUPS_BYTES + SPLITS_BYTES,
            group_size: count.div_ceil(REGION_THREADS),
            warp_items: (count.saturating_mul(REGION_THREADS) / blocks)
                .clamp(LEAST_WARP_ITEMS, MOST_WARP_ITEMS),
            bias: if self.element == Type::S16 { 0x8000_8000 } else { 0 },
            counter: counter.unwrap_or(0),
            phase: Phase::Read,
        };
        // SAFETY: the kernel stays inside the regions and their results, and the scratch has room
        // for this many blocks. The job's memory is device memory by this function's contract.
        let launch = |phase, blocks| unsafe {
            kernel.launch(stream, [blocks, 1, 1], block, &RegionsParams { phase, ..params })
        };
        if counter.is_some() {
            return launch(Phase::ReadAndMerge, blocks);
        }
        if params.group_size > 1 {
            launch(Phase::Count, REGION_THREADS)?;
        }
        launch(Phase::Read, blocks)?;
        if blocks > 1 { launch(Phase::Merge, blocks) } else { Ok(()) }
    }
}
