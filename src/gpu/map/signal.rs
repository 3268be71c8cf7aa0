//! Divides one row of elements among threads. [`SignalParams`] describes the division.

use super::params::{FIRST_CONSTANT_BIT, SignalParams};
use super::tuning::*;
use super::{Plan, WORD_BYTES, in_elements, pack_length};
use crate::gpu::kernel::{Block, Loaded};
use crate::job::Image;
use crate::job::map::{Job, MOST_OPERANDS, MOST_TARGETS};

const WARP: usize = 32;

pub fn plan(job: &Job, kernel: &Loaded) -> Plan<SignalParams> {
    let (target, pack) = (job.target(), pack_length(job));
    let start = |image: &Image| in_elements(image.origin, image);
    let (mut traits, mut overreads) = (0, false);
    for (place, image) in job.images.iter().enumerate() {
        if let Some(image) = image.filter(|it| (start(it) ^ start(&target)) & (pack - 1) != 0) {
            traits |= 1 << place;
            overreads |= image.pixel_bytes < WORD_BYTES;
        }
    }
    for (place, image) in job.operands().iter().enumerate() {
        traits |= u32::from(image.is_none()) << FIRST_CONSTANT_BIT << place;
    }

    // The margins keep the words that are read around a misaligned pack inside the row.
    let alignment = pack * LONE_ROW_ALIGNMENT;
    let (margin, end_margin) = if overreads { (alignment, WORD_BYTES) } else { (0, 0) };
    let (head, packs) = if target.width <= MOST_UNPACKED * kernel.multiprocessors as usize {
        (0, 0)
    } else {
        let head = margin + (start(&target).wrapping_neg() & (alignment - 1));
        (head, ((target.width - head - end_margin) >> pack.trailing_zeros()) / WARP * WARP)
    };
    let edges = target.width - packs * pack;
    let grid = Grid::new(job, kernel, packs, edges);

    let body = |image: Image| image.origin + head * image.pixel_bytes;
    let bodies: [_; MOST_OPERANDS + MOST_TARGETS] = job.images.map(|image| image.map_or(0, body));
    let [operands @ .., target, second_target] = bodies;
    let params = SignalParams {
        packs: packs as u64,
        edges: edges as u32,
        head: head as u32,
        traits,
        resident_packs: grid.resident_packs,
        operands,
        target,
        settings: job.settings,
        second_target,
        prefetching_blocks: grid.prefetching_blocks,
    };
    Plan { params, blocks: grid.blocks, threads: grid.threads }
}

/// The blocks of a launch. [`SignalParams`] explains the last two fields.
struct Grid {
    threads: u32,
    blocks: u32,
    resident_packs: u32,
    prefetching_blocks: u32,
}

impl Grid {
    fn new(job: &Job, kernel: &Loaded, packs: usize, edges: usize) -> Grid {
        // A row holds at most 1 TiB, so the number of blocks fits in a `u32`.
        let whole = |threads: u32| Grid {
            threads,
            blocks: (packs + edges).div_ceil(threads as usize) as u32,
            resident_packs: 0,
            prefetching_blocks: 0,
        };
        let full = whole(MAP_THREADS);
        if packs == 0 {
            return full;
        }
        if packs <= MOST_HALF_BLOCK_PACKS * kernel.multiprocessors as usize {
            return Grid { resident_packs: packs as u32, ..whole(MAP_THREADS / 2) };
        }
        let resident = kernel.resident_blocks(Block::of(MAP_THREADS));
        if full.blocks <= MOST_PLAIN_WAVES * resident {
            Grid { resident_packs: packs as u32, ..full }
        } else if footprint(job) <= kernel.cache_bytes as usize / 100 * MOST_CACHE_PERCENT {
            Grid { blocks: resident, ..full }
        } else {
            let prefetching_blocks =
                ((packs / MAP_THREADS as usize) as u32).saturating_sub(BLOCKS_AHEAD);
            Grid { prefetching_blocks, ..full }
        }
    }
}

/// The bytes that a job touches. A buffer that it has several times counts once.
fn footprint(job: &Job) -> usize {
    let images = || job.images.iter().flatten();
    let is_new = |&(index, image): &(usize, &Image)| {
        images().take(index).all(|earlier| earlier.origin != image.origin)
    };
    images().enumerate().filter(is_new).map(|(_, image)| image.width * image.pixel_bytes).sum()
}
