//! Divides the rows of an image among threads. [`RowsParams`] describes the division.

use super::params::{Items, Lines, RowsParams};
use super::tuning::*;
use super::{Plan, WORD_BYTES, in_elements, pack_length};
use crate::gpu::kernel::Loaded;
use crate::job::Image;
use crate::job::map::Job;

pub fn plan(job: &Job, kernel: &Loaded) -> Plan<RowsParams> {
    let (target, pack) = (job.target(), pack_length(job));
    let start = |image: &Image| in_elements(image.origin, image);
    let step = |image: &Image| in_elements(image.step as usize, image);
    let skew = |image: &Image| {
        ((start(image) ^ start(&target)) | (step(image) ^ step(&target))) & (pack - 1)
    };
    let lines =
        |image: Image| Lines { origin: image.origin, step: image.step, skew: skew(&image) as u32 };

    // The margins keep the words that are read around a misaligned pack inside the row.
    let overreads = |image: &Image| image.pixel_bytes < WORD_BYTES && skew(image) != 0;
    let overreads = job.operands().iter().flatten().any(overreads);
    let (margin, end_margin) = if overreads { (pack, WORD_BYTES) } else { (0, 0) };
    let alike = step(&target) & (pack - 1) == 0;
    let longest_head = (pack - 1) & if alike { start(&target).wrapping_neg() } else { !0 };
    let mut packs =
        target.width.saturating_sub(longest_head + margin + end_margin) >> pack.trailing_zeros();
    let (elements, has_edges) = (target.width * target.height, packs * pack != target.width);
    let is_short = elements <= MOST_UNPACKED * kernel.multiprocessors as usize;
    let is_stacked = !is_short && has_edges && target.width <= MOST_STACKED_WIDTH;
    if is_short || is_stacked {
        packs = 0;
    }

    let items = |columns: usize, rows: usize| Items {
        count: (columns * rows) as u64,
        reciprocal: u64::MAX / columns.max(1) as u64,
        columns: columns as u32,
    };
    let stacks = target.height.div_ceil(STACKED_ROWS as usize);
    let edges = items(target.width - packs * pack, if is_stacked { stacks } else { target.height });
    let packs = items(packs, target.height);
    // A multiprocessor takes a cycle for each row that a warp touches, so a small grid is spread
    // over all multiprocessors in small blocks.
    let is_spread =
        |threads: &u32| u64::from(threads * kernel.multiprocessors) >= edges.count + packs.count;
    let threads = [32, 64, 128].into_iter().find(is_spread).unwrap_or(MAP_THREADS);
    // An image holds at most 1 TiB, and a row has only a few edge elements, so the numbers of
    // blocks fit in a `u32`.
    let [edge_blocks, pack_blocks] =
        [&edges, &packs].map(|items| items.count.div_ceil(threads.into()) as u32);
    let params = RowsParams {
        edge_blocks,
        last_row: target.height as u32 - 1,
        is_stacked,
        alignment_mask: if alike { 0 } else { (pack * target.pixel_bytes - 1) as u32 },
        margin: (margin + if alike { longest_head } else { 0 }) as u32,
        packs,
        edges,
        operands: [0, 1].map(|index| job.images[index].map(lines).unwrap_or_default()),
        target: lines(target),
    };
    Plan { params, blocks: edge_blocks + pack_blocks, threads }
}
