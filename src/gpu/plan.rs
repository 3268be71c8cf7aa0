//! Splits an image into bodies and edges, and shares them among blocks.

use super::params::{Cover, VECTOR_BYTES, Walk};
use super::tuning::*;
use crate::ops::Image;

const THREADS: u64 = REDUCE_THREADS as u64;

/// The cover of `image`, and how many blocks it has: at most `most_blocks`.
pub fn cover(image: &Image, most_blocks: u32) -> (Cover, u32) {
    let chunk_pixels = chunk_pixels(image.pixel_bytes);
    let chunk_bytes = chunk_pixels * image.pixel_bytes;
    // Where rows differ in alignment, each keeps room for the longest head. All rows then have
    // as many chunks and as many edge pixels as each other.
    let alike = image.height == 1 || image.step % VECTOR_BYTES as i32 == 0;
    let head = if alike { head_pixels(image.origin, image.pixel_bytes) } else { chunk_pixels - 1 };
    let row_chunks = (image.width.saturating_sub(head) / chunk_pixels) as u64;
    let body_pixels = row_chunks * chunk_pixels as u64;
    let row_edges = image.width as u64 - body_pixels;

    let rows = image.height as u64;
    let (vectors, edges) =
        (rows * row_chunks * (chunk_bytes / VECTOR_BYTES) as u64, rows * row_edges);
    let small = vectors.max(edges) <= THREADS * LONE_BLOCK_LOADS_PER_THREAD;
    let limit = if small { 1 } else { u64::from(most_blocks) };
    let body_blocks = vectors.div_ceil(THREADS * VECTORS_PER_THREAD).min(limit);
    let edge_blocks = edges.div_ceil(THREADS * EDGE_PIXELS_PER_THREAD).min(limit);
    // While there is room, edges get blocks of their own and do not wait behind a body.
    let blocks = (body_blocks + edge_blocks).min(limit);

    let mut cover = Cover {
        origin: image.origin,
        body_pixels,
        step: image.step,
        body: Walk::default(),
        edges: walk(blocks - edge_blocks, edge_blocks, row_edges, rows),
    };
    if rows == 1 && body_blocks > 0 {
        // Fold the row to one chunk a thread, so that 32 bits count any length's rows and columns.
        let threads = body_blocks * THREADS;
        cover.step = (threads * chunk_bytes as u64) as i32;
        cover.body = walk(0, body_blocks, threads, row_chunks / threads);
        cover.body.longer_columns = (row_chunks % threads) as u32;
    } else {
        cover.body = walk(0, body_blocks, row_chunks, rows);
    }
    (cover, blocks as u32)
}

fn walk(first_block: u64, blocks: u64, columns: u64, rows: u64) -> Walk {
    if blocks == 0 {
        return Walk::default();
    }
    let threads = blocks * THREADS;
    Walk {
        first_block: first_block as u32,
        blocks: blocks as u32,
        columns: columns as u32,
        rows: rows as u32,
        longer_columns: 0,
        row_advance: (threads / columns) as u32,
        column_advance: (threads % columns) as u32,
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
    fn visit(walk: &Walk, blocks: u32, mut each: impl FnMut(u32, usize)) {
        assert!(walk.first_block + walk.blocks <= blocks);
        for thread in 0..walk.blocks * REDUCE_THREADS {
            let (mut row, mut column) = (thread / walk.columns, thread % walk.columns);
            let rows = walk.rows + u32::from(column < walk.longer_columns);
            while row < rows {
                each(row, column as usize);
                column += walk.column_advance;
                row += walk.row_advance + column / walk.columns;
                column %= walk.columns;
            }
        }
    }

    /// The address of every pixel that the cover of `image` reads.
    fn pixels_read(image: &Image, most_blocks: u32) -> Vec<usize> {
        let (cover, blocks) = cover(image, most_blocks);
        assert!((1..=most_blocks).contains(&blocks));
        let (size, chunk) = (image.pixel_bytes, chunk_pixels(image.pixel_bytes));
        let start = |row| cover.origin.wrapping_add_signed(row as isize * cover.step as isize);
        let mut read = Vec::new();
        visit(&cover.body, blocks, |row, column| {
            let first = start(row) + (head_pixels(start(row), size) + column * chunk) * size;
            assert_eq!(first % VECTOR_BYTES, 0);
            read.extend((0..chunk).map(|pixel| first + pixel * size));
        });
        visit(&cover.edges, blocks, |row, column| {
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

    #[test]
    fn the_longest_signal_fits_the_row_counter_of_the_smallest_gpu() {
        let image = Image { origin: 16, step: 0, width: 1 << 44, height: 1, pixel_bytes: 1 };
        let body = cover(&image, REDUCE_BLOCKS_PER_SM).0.body;
        assert!(body.rows <= i32::MAX as u32);
        assert_eq!(u64::from(body.rows) * u64::from(body.columns) * 16, 1 << 44);
    }
}
