//! Simulates the loop of `cuda/reduce/walk.cuh` on a plan, and checks every address that it visits.

use super::*;
use crate::gpu::reduce::params::{BodyWalk, EdgeWalk};
use crate::gpu::reduce::tuning::BYTES_IN_FLIGHT;
use fastrand::Rng;

/// Calls `each` with the row and the column of every chunk that a thread loads.
fn visit_bodies(walk: &BodyWalk, threads: u32, in_flight: u32, mut each: impl FnMut(usize, usize)) {
    for thread in 0..walk.blocks.count * threads {
        let (mut row, mut slot, mut last) = (thread / walk.slots, thread % walk.slots, None);
        while row <= walk.last_row {
            let start = slot + slot / 32 * walk.warp_gap;
            let end = if row == walk.last_row { walk.last_row_chunks } else { walk.row_chunks };
            let columns = (0..in_flight).map(|index| start + index * walk.spacing);
            for column in columns.filter(|&column| column < end.min(start + walk.reach)) {
                assert!(
                    last.replace((row, column)) < Some((row, column)),
                    "not in row-major order"
                );
                each(row as usize, column as usize);
            }
            (row, slot) = (row + walk.row_stride, slot + walk.slot_stride);
            if slot >= walk.slots {
                (row, slot) = (row + 1, slot - walk.slots);
            }
        }
    }
}

/// Calls `each` with the row and the column of every edge pixel, and the first row of its thread.
fn visit_edges(walk: &EdgeWalk, mut each: impl FnMut(usize, usize, usize)) {
    let slots = if walk.blocks.count == 0 { 0 } else { walk.spacing * walk.columns };
    for slot in 0..slots {
        let (top, column) = ((slot / walk.columns) as usize, (slot % walk.columns) as usize);
        for row in (top..walk.rows as usize).step_by(walk.spacing as usize) {
            each(row, column, top);
        }
    }
}

fn address(origin: usize, step: i32, row: usize, bytes: usize) -> usize {
    origin.wrapping_add_signed(row as isize * step as isize) + bytes
}

fn check(sources: &Sources, most_blocks: u32) {
    let (least_threads, least_vectors) = [(128, 1), (THREADS, 2)][most_blocks as usize % 2];
    let limits =
        Limits { resident: most_blocks.div_ceil(3), most_blocks, least_threads, least_vectors };
    let (cover, Grid { blocks, threads }) = fit(sources, limits);
    assert!((least_threads..=THREADS).contains(&threads) && threads.is_power_of_two());
    assert!((1..=most_blocks).contains(&blocks));
    assert!([cover.body.blocks, cover.edges.blocks].iter().all(|it| it.first + it.count <= blocks));
    let (size, width) = (sources.first.pixel_bytes, sources.first.width);
    let chunk = chunk_pixels(size);
    let images = [
        (Some(sources.first), cover.first),
        (sources.second, cover.second),
        (sources.mask, cover.mask),
    ];
    let images: Vec<_> =
        images.into_iter().filter_map(|(image, rows)| Some((image?, rows))).collect();
    let head = |row| {
        head_pixels(address(cover.first.origin, cover.first.step, row, 0), size)
            + cover.margin as usize
    };

    let mut reads = vec![0; width * sources.first.height];
    let mut read = |row: usize, x: usize, pixels: usize, is_chunk: bool| {
        let position = row * cover.row_pixels as usize + x;
        reads[position..position + pixels].iter_mut().for_each(|count| *count += 1);
        for (image, rows) in &images {
            let (start, bytes) = (
                address(rows.origin, rows.step, row, x * image.pixel_bytes),
                pixels * image.pixel_bytes,
            );
            let row_start = address(image.origin, image.step, position / width, 0);
            assert_eq!(start, row_start + position % width * image.pixel_bytes);
            if is_chunk && rows.aligned {
                assert_eq!(start % bytes.min(VECTOR_BYTES), 0);
            } else if is_chunk && image.pixel_bytes % WORD_BYTES != 0 {
                let words = start / WORD_BYTES * WORD_BYTES;
                assert!(
                    words >= row_start
                        && words + bytes + WORD_BYTES <= row_start + width * image.pixel_bytes
                );
            }
        }
    };
    assert!(cover.first.aligned);
    let chunk_bytes = chunk * images.iter().map(|(image, _)| image.pixel_bytes).sum::<usize>();
    visit_bodies(
        &cover.body,
        threads,
        BYTES_IN_FLIGHT.div_ceil(chunk_bytes as u32),
        |row, column| {
            read(row, head(row) + column * chunk, chunk, true);
        },
    );
    visit_edges(&cover.edges, |row, column, top| {
        read(
            row,
            column + if column < head(top) { 0 } else { cover.body_pixels as usize },
            1,
            false,
        );
    });
    assert!(reads.iter().all(|&count| count == 1), "{sources:?}");
}

#[test]
fn every_pixel_is_read_once_and_nothing_else() {
    let mut random = Rng::with_seed(1);
    for _ in 0..1500 {
        let size: usize = random.choice([1, 2, 3, 4, 6, 8, 12, 16]).unwrap();
        let (widest, tallest) =
            random.choice([(70, 900), (700, 40), (50_000, 1), (9000, 3)]).unwrap();
        let (width, height) = (random.usize(1..=widest), random.usize(1..=tallest));
        let (offset, padding, alike) = (random.usize(..17), random.usize(..17), random.bool());
        let (two, masked) = (random.bool(), random.bool() && chunk_pixels(size) >= WORD_BYTES);
        let mut image = |pixel_bytes: usize| {
            let unit = 1 << pixel_bytes.trailing_zeros();
            let mut spread =
                |pixels| if alike { pixels * pixel_bytes } else { unit * random.usize(..17) };
            let (origin, step) =
                ((1 << 30) + spread(offset), (width * pixel_bytes + spread(padding)) as i32);
            let step = if offset % 4 == 0 { -step } else { step };
            Image { origin, step, pixel_bytes, width, height }
        };
        let (first, second, mask) =
            (image(size), two.then(|| image(size)), masked.then(|| image(1)));
        check(&Sources { first, second, mask }, random.u32(1..40));
    }
}

#[test]
fn a_row_that_is_cut_into_several_is_covered() {
    let first = Image { origin: 4104, step: 0, pixel_bytes: 8, width: (5 << 20) + 77, height: 1 };
    check(&Sources { first, second: None, mask: None }, 300);
}
