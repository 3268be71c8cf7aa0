//! Splits an image into bodies and edges, and shares them among blocks.

use super::params::{Cover, Place, VECTOR_BYTES, Walk};
use super::tuning::*;
use crate::ops::Image;
use std::ops::Range;

const THREADS: u64 = super::tuning::THREADS as u64;
const WARP: u64 = 32;

/// A lone row's body is folded to this many chunks a row, so that 32 bits count both ways.
const FOLD: u64 = 1 << 20;

/// The cover of `image`, and its count of blocks. The GPU holds `resident` blocks at once.
pub fn cover(image: &Image, resident: u32, most_blocks: u32) -> (Cover, u32) {
    let chunk_pixels = chunk_pixels(image.pixel_bytes);
    let chunk_bytes = chunk_pixels * image.pixel_bytes;
    // Where rows differ in alignment, each keeps room for the longest head. All rows then have
    // as many chunks and as many edge pixels as each other.
    let alike = image.height == 1 || image.step % VECTOR_BYTES as i32 == 0;
    let head = if alike { head_pixels(image.origin, image.pixel_bytes) } else { chunk_pixels - 1 };
    let has_edges = head != 0 || !image.width.is_multiple_of(chunk_pixels);
    let narrow = has_edges && image.width <= NARROW_PIXELS;
    let row_chunks =
        if narrow { 0 } else { (image.width.saturating_sub(head) / chunk_pixels) as u64 };
    let body_pixels = row_chunks * chunk_pixels as u64;
    let row_edges = image.width as u64 - body_pixels;

    let (rows, chunk_vectors) = (image.height as u64, (chunk_bytes / VECTOR_BYTES) as u64);
    let (chunks, edges) = (rows * row_chunks, rows * row_edges);
    let vectors = chunks * chunk_vectors;
    let limit = block_limit(vectors, edges, resident.into(), most_blocks.into());
    let body_blocks = vectors.div_ceil(THREADS * VECTORS_PER_THREAD).min(limit);
    let edge_blocks = edges.div_ceil(THREADS * EDGE_PIXELS_PER_THREAD).min(limit);
    // While there is room, edges get blocks of their own and do not wait behind a body.
    let blocks = (body_blocks + edge_blocks).min(limit);

    let (columns, step) = if rows == 1 {
        (FOLD, (FOLD as usize * chunk_bytes) as i32)
    } else {
        (row_chunks, image.step)
    };
    let chunks_in_flight = u64::from(VECTORS_IN_FLIGHT).div_ceil(chunk_vectors);
    let body = walk(0..body_blocks, chunks, columns, chunks_in_flight);
    let edges = walk(blocks - edge_blocks..blocks, edges, row_edges, EDGE_PIXELS_IN_FLIGHT.into());
    (Cover { origin: image.origin, body_pixels, step, body, edges }, blocks as u32)
}

/// One block for a small input, which spares the merge. Several waves of blocks for a large one,
/// so that faster multiprocessors take more of it.
fn block_limit(vectors: u64, edges: u64, resident: u64, most_blocks: u64) -> u64 {
    if vectors.max(edges) <= THREADS * LONE_BLOCK_LOADS_PER_THREAD {
        return 1;
    }
    let waves = vectors / (resident * THREADS * WAVE_VECTORS_PER_THREAD);
    (waves.min(most_blocks / resident).max(1) * resident).min(most_blocks)
}

fn walk(blocks: Range<u64>, items: u64, columns: u64, in_flight: u64) -> Walk {
    if blocks.is_empty() {
        return Walk::default();
    }
    let threads = (blocks.end - blocks.start) * THREADS;
    let round = threads * in_flight;
    // In a long walk warps drift apart, and memory is read twice where two of them share a line.
    // So a warp takes each round in one piece, once there is a whole round for every warp.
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

/// The fewest pixels that fill whole vectors.
fn chunk_pixels(pixel_bytes: usize) -> usize {
    (VECTOR_BYTES >> pixel_bytes.trailing_zeros()).max(1)
}

/// The pixels from `address` to the first one that starts a vector.
fn head_pixels(address: usize, pixel_bytes: usize) -> usize {
    (0..VECTOR_BYTES)
        .find(|pixels| (address + pixels * pixel_bytes).is_multiple_of(VECTOR_BYTES))
        .expect("a checked source has a pixel that starts a vector")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows and columns that a walk's threads visit, as in `cuda/reduce/walk.cuh`.
    fn visit(walk: &Walk, blocks: u32, in_flight: u32, mut each: impl FnMut(u32, usize)) {
        assert!(walk.first_block + walk.blocks <= blocks);
        let index = |place: Place| place.row * walk.columns + place.column;
        for thread in 0..walk.blocks * THREADS as u32 {
            let mut item = thread / 32 * walk.warp_spacing + thread % 32;
            for taken in 1.. {
                if item >= index(walk.end) {
                    break;
                }
                each(item / walk.columns, (item % walk.columns) as usize);
                item += index(if taken % in_flight == 0 {
                    walk.between_rounds
                } else {
                    walk.within_round
                });
            }
        }
    }

    /// The address of every pixel that the cover of `image` reads.
    fn pixels_read(image: &Image, most_blocks: u32) -> Vec<usize> {
        let (cover, blocks) = cover(image, most_blocks.div_ceil(3), most_blocks);
        assert!((1..=most_blocks).contains(&blocks));
        let (size, chunk) = (image.pixel_bytes, chunk_pixels(image.pixel_bytes));
        let start = |row| cover.origin.wrapping_add_signed(row as isize * cover.step as isize);
        let mut read = Vec::new();
        let in_flight = VECTORS_IN_FLIGHT.div_ceil((size * chunk / VECTOR_BYTES) as u32);
        visit(&cover.body, blocks, in_flight, |row, column| {
            let first = start(row) + (head_pixels(start(row), size) + column * chunk) * size;
            assert_eq!(first % VECTOR_BYTES, 0);
            read.extend((0..chunk).map(|pixel| first + pixel * size));
        });
        visit(&cover.edges, blocks, EDGE_PIXELS_IN_FLIGHT, |row, column| {
            let in_head = column < head_pixels(start(row), size);
            read.push(
                start(row) + (column + if in_head { 0 } else { cover.body_pixels as usize }) * size,
            );
        });
        read
    }

    #[test]
    fn every_pixel_is_read_once_and_nothing_else() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..600 {
            let pixel_bytes: usize = random.choice([1, 2, 3, 4, 6, 8, 12, 16]).unwrap();
            let unit = 1 << pixel_bytes.trailing_zeros();
            let (widest, tallest) =
                random.choice([(40, 3000), (700, 90), (99_000, 1), (30_000, 3)]).unwrap();
            let (width, height) = (random.usize(1..=widest), random.usize(1..=tallest));
            let step = (width * pixel_bytes + unit * random.usize(..17)) as isize;
            let step = if random.bool() { step } else { -step };
            let origin = (1 << 30) + unit * random.usize(..17);
            let image = Image { origin, step: step as i32, width, height, pixel_bytes };

            let row = |y| origin.wrapping_add_signed(y as isize * step);
            let mut wanted: Vec<_> = (0..height)
                .flat_map(|y| (0..width).map(move |x| row(y) + x * pixel_bytes))
                .collect();
            let mut read = pixels_read(&image, random.u32(1..40));
            wanted.sort_unstable();
            read.sort_unstable();
            assert!(read == wanted, "{image:?}");
        }
    }
}
