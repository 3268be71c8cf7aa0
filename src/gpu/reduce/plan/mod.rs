//! Divides the sources of a reduction among blocks.
//!
//! A chunk is the fewest pixels that fill whole 16-byte vectors. Each row has a body of whole
//! chunks, which starts at an aligned pixel of the first source and is read with vector loads. The
//! edge pixels before and after the body are read one by one. The pixels before a row's first
//! aligned pixel are called its head.

mod tuning;
mod walks;

use super::params::{Cover, Rows};
use super::tuning::THREADS;
use crate::gpu::params::VECTOR_BYTES;
use crate::job::{Image, Sources};
use tuning::{NARROW_PIXELS, TINY_PIXELS};
use walks::{Items, WARP};
pub use walks::{LEAST_THREADS, Limits};

const WORD_BYTES: usize = 4;

/// The shape of a launch.
#[derive(Clone, Copy)]
pub struct Grid {
    pub blocks: u32,
    pub threads: u32,
}

/// Like [`fit`], for a kernel whose blocks all have [`THREADS`] threads and cost much to start or to
/// finish. Returns the number of blocks.
pub fn cover(sources: &Sources, resident: u32, most_blocks: u32) -> (Cover, u32) {
    let limits = Limits { resident, most_blocks, least_threads: THREADS, least_vectors: 2 };
    let (cover, grid) = fit(sources, limits);
    (cover, grid.blocks)
}

/// Returns the grid for sources that are one short row, which has a thread for each pixel and at
/// least a warp for each channel.
pub fn tiny(sources: &Sources, channels: u32) -> Option<Grid> {
    let Image { width, height, .. } = sources.first;
    let threads = || (width as u32).max(WARP * channels).next_power_of_two();
    (height == 1 && width <= TINY_PIXELS).then(|| Grid { blocks: 1, threads: threads() })
}

/// Returns the plan by which blocks traverse `sources`, and the grid to launch.
pub fn fit(sources: &Sources, limits: Limits) -> (Cover, Grid) {
    let first @ Image { width, height, .. } = sources.first;
    let chunk_pixels = chunk_pixels(first.pixel_bytes);
    let (mut pixel_bytes, mut overreaches) = (first.pixel_bytes, false);
    let mut rows_of = |image: &Option<Image>| {
        let Some(image) = image else { return Rows::default() };
        let aligned = is_aligned(image, &first);
        pixel_bytes += image.pixel_bytes;
        overreaches |= !aligned && !image.pixel_bytes.is_multiple_of(WORD_BYTES);
        Rows { origin: image.origin, step: image.step, aligned }
    };
    let (second, mask) = (rows_of(&sources.second), rows_of(&sources.mask));
    // An image whose chunks are misaligned is loaded as whole 32-bit words, which can reach a
    // little past either end of a chunk. The body then leaves a margin at both ends of the row.
    let (margin, tail) = if overreaches { (chunk_pixels, WORD_BYTES) } else { (0, 0) };
    // If the rows differ in alignment, each one reserves room for the longest possible head. All
    // rows then have the same number of chunks and the same number of edge pixels.
    let alike = height == 1 || first.step % VECTOR_BYTES as i32 == 0;
    let reserved = margin
        + tail
        + if alike { head_pixels(first.origin, first.pixel_bytes) } else { chunk_pixels - 1 };
    let pixels = width * height;
    let has_edges = reserved != 0 || width & (chunk_pixels - 1) != 0;
    let narrow = has_edges && (width <= NARROW_PIXELS || pixels <= TINY_PIXELS);
    let body_pixels = if narrow { 0 } else { width.saturating_sub(reserved) & !(chunk_pixels - 1) };
    let items = Items {
        pixels: pixels as u64,
        rows: height as u64,
        row_chunks: (body_pixels >> chunk_pixels.trailing_zeros()) as u64,
        chunk_bytes: (chunk_pixels * pixel_bytes) as u32,
        row_edges: (width - body_pixels) as u32,
        period: if alike || body_pixels == 0 {
            1
        } else {
            VECTOR_BYTES as u32 >> first.step.trailing_zeros()
        },
    };
    let (body, edges, grid) = items.walks(limits);
    let mut cover = Cover {
        first: Rows { origin: first.origin, step: first.step, aligned: true },
        body,
        edges,
        row_pixels: width as u32,
        margin: margin as u32,
        second,
        mask,
        body_pixels: body_pixels as u64,
    };
    if height == 1 {
        cover.row_pixels = body.row_chunks * chunk_pixels as u32;
        let step = |image: Image| (cover.row_pixels as usize * image.pixel_bytes) as i32;
        [cover.first.step, cover.second.step, cover.mask.step] =
            [Some(first), sources.second, sources.mask].map(|image| image.map_or(0, step));
    }
    (cover, grid)
}

/// Whether every chunk of `image` is aligned for the widest load that the chunk's size allows.
fn is_aligned(image: &Image, first: &Image) -> bool {
    let load_bytes = (chunk_pixels(first.pixel_bytes) * image.pixel_bytes).min(VECTOR_BYTES);
    // A row's address and the length of its head are both linear in the row index (modulo the
    // alignment), so if the first two rows are aligned, all rows are.
    (0..first.height.min(2)).all(|row| {
        let head = head_pixels(first.row(row), first.pixel_bytes);
        image.row(row).wrapping_add(head * image.pixel_bytes) & (load_bytes - 1) == 0
    })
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
