//! Simulates the loop of `cuda/reduce/walk.cuh` on a plan, and checks every address that it visits.

use super::*;
use fastrand::Rng;

fn visit(walk: &Walk, blocks: u32, in_flight: u32, mut each: impl FnMut(usize, usize)) {
    assert!(walk.first_block + walk.blocks <= blocks);
    let index = |place: Place| place.row * walk.columns + place.column;
    for thread in 0..walk.blocks * THREADS as u32 {
        let (mut item, mut taken) = (thread / 32 * walk.warp_spacing + thread % 32, 0);
        while item < index(walk.end) {
            each((item / walk.columns) as usize, (item % walk.columns) as usize);
            taken += 1;
            item +=
                index(if taken % in_flight == 0 { walk.between_rounds } else { walk.within_round });
        }
    }
}

fn address(origin: usize, step: i32, row: usize, bytes: usize) -> usize {
    origin.wrapping_add_signed(row as isize * step as isize) + bytes
}

fn check(sources: &Sources, most_blocks: u32) {
    let (cover, blocks) = cover(sources, most_blocks.div_ceil(3), most_blocks);
    assert!((1..=most_blocks).contains(&blocks));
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
    let chunk_bytes = chunk * sources.images().map(|image| image.pixel_bytes).sum::<usize>();
    visit(&cover.body, blocks, BYTES_IN_FLIGHT.div_ceil(chunk_bytes as u32), |row, column| {
        read(row, head(row) + column * chunk, chunk, true);
    });
    visit(&cover.edges, blocks, pixels_in_flight(sources), |row, column| {
        read(
            row,
            column + if column < head(row) { 0 } else { cover.body_pixels as usize },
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
fn a_row_that_folds_more_than_once_is_covered() {
    let first =
        Image { origin: 4104, step: 0, pixel_bytes: 8, width: 5 * FOLD as usize + 77, height: 1 };
    check(&Sources { first, second: None, mask: None }, 300);
}
