//! Divides the rows of an elementwise function among threads.
//!
//! A pack is as many consecutive elements as fill a 16-byte vector of the function's widest type.
//! Each row has a body of whole packs, which starts at an aligned element of the destination, and a
//! few edge elements before and after it. Every pack and every edge element gets its own thread.

use super::params::*;
use super::tuning::{LONE_ROW_ALIGNMENT, MAP_THREADS};
use crate::gpu::params::VECTOR_BYTES;
use crate::job::Image;
use crate::job::map::{Job, MOST_OPERANDS, MOST_TARGETS};

const WORD_BYTES: usize = 4;

/// Returns the kernel's parameter and the number of blocks to launch.
pub fn plan(job: &Job) -> (MapParams, u32) {
    let target = job.target();
    let lone = target.height == 1;
    let widest = job.images.iter().flatten().map(|image| image.pixel_bytes).fold(1, usize::max);
    // Element sizes are powers of two, so a shift can replace a division, which would add
    // measurably to the time of a small call.
    let pack = VECTOR_BYTES >> widest.trailing_zeros();
    let alignment = pack * if lone { LONE_ROW_ALIGNMENT } else { 1 };

    // Addresses and steps are counted in elements here, so that the alignments of images of
    // different types can be compared.
    let origin = |image: &Image| image.origin >> image.pixel_bytes.trailing_zeros();
    let step = |image: &Image| {
        if lone { 0 } else { (image.step >> image.pixel_bytes.trailing_zeros()) as usize }
    };
    let mut lines = [Lines::default(); MOST_OPERANDS + MOST_TARGETS];
    let mut overreads = false;
    for (place, image) in job.images.iter().enumerate() {
        let Some(image) = image else { continue };
        let skew = (origin(image) ^ origin(&target)) | (step(image) ^ step(&target));
        let access = if skew & (pack - 1) == 0 { Access::Aligned } else { Access::Piecewise };
        lines[place] = Lines { origin: image.origin, step: image.step, access };
        overreads |=
            place < MOST_OPERANDS && image.pixel_bytes < WORD_BYTES && access == Access::Piecewise;
    }

    // A misaligned source of 8-bit or 16-bit elements is loaded as whole 32-bit words, which reach
    // past both ends of a pack. The margins keep those words inside the row.
    let (margin, end_margin) = if overreads { (alignment, WORD_BYTES) } else { (0, 0) };
    let alike = step(&target) & (alignment - 1) == 0;
    let longest_head = (alignment - 1) & if alike { origin(&target).wrapping_neg() } else { !0 };
    let packs =
        target.width.saturating_sub(longest_head + margin + end_margin) >> pack.trailing_zeros();

    let items = |columns: usize| Items {
        count: (columns * target.height) as u64,
        columns: columns as u64,
        reciprocal: if lone { 0 } else { u64::MAX / columns.max(1) as u64 },
    };
    // An image holds at most 1 TiB, and a row has only a few edge elements, so the numbers of
    // blocks fit in a `u32`.
    let blocks = |items: Items| items.count.div_ceil(MAP_THREADS.into()) as u32;
    let edges = items(target.width - packs * pack);
    let cover = MapCover {
        packs: items(packs),
        edges,
        edge_blocks: blocks(edges),
        full_blocks: (items(packs).count / u64::from(MAP_THREADS)) as u32,
        alignment_mask: if alike { 0 } else { (alignment * target.pixel_bytes - 1) as u32 },
        margin: (margin + if alike { longest_head } else { 0 }) as u32,
    };
    let [operands @ .., first, second] = lines;
    let params = MapParams { cover, operands, targets: [first, second], settings: job.settings };
    (params, cover.edge_blocks + blocks(cover.packs))
}
