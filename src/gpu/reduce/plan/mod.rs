//! Divides the sources of a reduction among blocks.
//!
//! A chunk is the fewest pixels that fill whole 16-byte vectors. Each row has a body of whole
//! chunks, which starts at an aligned pixel of the first source and is read with vector loads. The
//! edge pixels before and after the body are read one by one. The pixels before a row's first
//! aligned pixel are called its head.

use super::params::{Cover, Place, Rows, Walk};
use super::tuning::*;
use crate::gpu::params::VECTOR_BYTES;
use crate::job::{Image, Sources};
use std::ops::Range;

const THREADS: u64 = super::tuning::THREADS as u64;
const WARP: u64 = 32;
const WORD_BYTES: usize = 4;

/// The body of a single-row input is reshaped into rows of this many chunks, so that both the row
/// index and the column index fit in 32 bits.
const FOLD: u64 = 1 << 20;

/// Returns the plan by which blocks traverse `sources`, and the number of blocks to launch, which
/// is at most `most_blocks`. `resident` is the number of blocks that the GPU can hold at once.
pub fn cover(sources: &Sources, resident: u32, most_blocks: u32) -> (Cover, u32) {
    let first @ Image { width, height, .. } = sources.first;
    let chunk_pixels = chunk_pixels(first.pixel_bytes);
    // An image whose chunks are misaligned is loaded as whole 32-bit words, which can reach a
    // little past either end of a chunk. The body then leaves a margin at both ends of the row.
    let overreaches = |image: Image| {
        !is_aligned(&image, sources) && !image.pixel_bytes.is_multiple_of(WORD_BYTES)
    };
    let (margin, tail) =
        if sources.images().any(overreaches) { (chunk_pixels, WORD_BYTES) } else { (0, 0) };
    // If the rows differ in alignment, each one reserves room for the longest possible head. All
    // rows then have the same number of chunks and the same number of edge pixels.
    let alike = height == 1 || first.step % VECTOR_BYTES as i32 == 0;
    let reserved = margin
        + tail
        + if alike { head_pixels(first.origin, first.pixel_bytes) } else { chunk_pixels - 1 };
    let narrow = width <= NARROW_PIXELS && (reserved != 0 || !width.is_multiple_of(chunk_pixels));
    let row_chunks =
        if narrow { 0 } else { (width.saturating_sub(reserved) / chunk_pixels) as u64 };
    let body_pixels = row_chunks * chunk_pixels as u64;
    let row_edges = width as u64 - body_pixels;

    let chunk_bytes =
        (chunk_pixels * sources.images().map(|image| image.pixel_bytes).sum::<usize>()) as u64;
    let (chunks, edges) = (height as u64 * row_chunks, height as u64 * row_edges);
    let vectors = chunks * chunk_bytes / VECTOR_BYTES as u64;
    let (body_blocks, edge_blocks) =
        share_blocks(chunks, vectors, edges, resident.into(), most_blocks.into());

    let (columns, row_pixels) =
        if height == 1 { (FOLD, FOLD as usize * chunk_pixels) } else { (row_chunks, width) };
    let rows = |image: Image| Rows {
        origin: image.origin,
        step: if height == 1 { (row_pixels * image.pixel_bytes) as i32 } else { image.step },
        aligned: is_aligned(&image, sources),
    };
    let cover = Cover {
        first: rows(first),
        second: sources.second.map(rows).unwrap_or_default(),
        mask: sources.mask.map(rows).unwrap_or_default(),
        body_pixels,
        row_pixels: row_pixels as u32,
        margin: margin as u32,
        body: walk(
            body_blocks.clone(),
            chunks,
            columns,
            u64::from(BYTES_IN_FLIGHT).div_ceil(chunk_bytes),
        ),
        edges: walk(edge_blocks, edges, row_edges, pixels_in_flight(sources).into()),
    };
    (cover, body_blocks.end.max(1) as u32)
}

fn pixels_in_flight(sources: &Sources) -> u32 {
    let is_light = sources.images().count() == 1 && sources.first.pixel_bytes.is_power_of_two();
    if is_light { LIGHT_PIXELS_IN_FLIGHT } else { EDGE_PIXELS_IN_FLIGHT }
}

/// Whether every chunk of `image` is aligned for the widest load that the chunk's size allows.
fn is_aligned(image: &Image, sources: &Sources) -> bool {
    let first = &sources.first;
    let load_bytes = (chunk_pixels(first.pixel_bytes) * image.pixel_bytes).min(VECTOR_BYTES);
    // A row's address and the length of its head are both linear in the row index (modulo the
    // alignment), so if the first two rows are aligned, all rows are.
    (0..sources.first.height.min(2) as isize).all(|row| {
        let start = |image: &Image| image.origin.wrapping_add_signed(row * image.step as isize);
        let head = head_pixels(start(first), first.pixel_bytes);
        start(image).wrapping_add(head * image.pixel_bytes).is_multiple_of(load_bytes)
    })
}

/// Returns the range of block indices that read the bodies, and the range that read the edges. The
/// edge blocks have the lower indices.
fn share_blocks(
    chunks: u64,
    vectors: u64,
    edges: u64,
    resident: u64,
    most: u64,
) -> (Range<u64>, Range<u64>) {
    let for_bodies = vectors.div_ceil(VECTORS_PER_THREAD).min(chunks).div_ceil(THREADS);
    let for_edges = edges.div_ceil(THREADS * EDGE_PIXELS_PER_THREAD);
    if most == 1 || vectors.max(edges) <= THREADS * LONE_BLOCK_LOADS_PER_THREAD {
        // A single block reads both the bodies and the edges, so no merge between blocks is needed.
        return (0..for_bodies.min(1), 0..for_edges.min(1));
    }
    // A large input gets several waves of blocks, which balances the load: faster multiprocessors
    // run more of them.
    let per_thread = vectors / (resident * THREADS);
    let limit = ((per_thread / WAVE_VECTORS_PER_THREAD).min(most / resident).max(1) * resident)
        .clamp(2, most);
    let (bodies, edges) = if per_thread >= LONG_BODY_VECTORS_PER_THREAD && for_edges <= resident / 2
    {
        (limit.min(most - for_edges), for_edges)
    } else {
        let share = (limit * EDGE_WEIGHT * edges).div_ceil(EDGE_WEIGHT * edges + vectors);
        let edges = for_edges.min(share).min(limit - for_bodies.min(1));
        (for_bodies.min(limit - edges), edges)
    };
    (edges..edges + bodies, 0..edges)
}

fn walk(blocks: Range<u64>, items: u64, columns: u64, in_flight: u64) -> Walk {
    if blocks.is_empty() {
        return Walk::default();
    }
    let threads = (blocks.end - blocks.start) * THREADS;
    let round = threads * in_flight;
    // A round is the `in_flight` loads that a thread issues together. In a long loop the warps
    // drift apart, and a cache line that two of them share is then fetched twice. So if there is a
    // whole round of items for every warp, each warp takes a contiguous range of items in each
    // round.
    let (warp_spacing, within_round) =
        if items >= round { (WARP * in_flight, WARP) } else { (WARP, threads) };
    let place = |items| Place { row: (items / columns) as u32, column: (items % columns) as u32 };
    Walk {
        first_block: blocks.start as u32,
        blocks: (blocks.end - blocks.start) as u32,
        warp_spacing: warp_spacing as u32,
        columns: columns as u32,
        end: place(items),
        within_round: place(within_round),
        between_rounds: place(round - within_round * (in_flight - 1)),
    }
}

/// Returns the number of pixels in a chunk, which is the fewest that fill whole vectors.
fn chunk_pixels(pixel_bytes: usize) -> usize {
    (VECTOR_BYTES >> pixel_bytes.trailing_zeros()).max(1)
}

/// Returns the number of pixels from `address` to the first pixel that is aligned to a vector. A
/// pixel's size is a power of two times 1 or 3. In the second case, multiplying by 11 divides by 3,
/// because 11 is the inverse of 3 modulo 16.
fn head_pixels(address: usize, pixel_bytes: usize) -> usize {
    let units = (address.wrapping_neg() % VECTOR_BYTES) >> pixel_bytes.trailing_zeros();
    (units * if pixel_bytes.is_power_of_two() { 1 } else { 11 }) & (chunk_pixels(pixel_bytes) - 1)
}

#[cfg(test)]
mod tests;
