//! The statistics of regions. The regions of a list tile one image, so the floor reads the same
//! pixels. `64x64 times 200` is 200 regions of that size, and `uneven` adds one as large as them all.

use super::{Timed, random_bytes};
use crate::shape::Shape;
use rnpp_catalog::Type;
use rnpp_catalog::regions::{self, List, Regions};
use rnpp_harness::call::{Buffer, Case, Piece};
use rnpp_harness::number;

const LISTS: &[&str] = &[
    "64x64 times 200",
    "64x64 times 200 roi",
    "16x16 times 100000 roi",
    "64x64 times 10000",
    "32x32 times 10000 uneven",
    "8192x8192 times 1",
];

pub fn functions() -> Vec<Timed> {
    let timed = |row: Regions| {
        let (usual, share) = match row.list {
            List::Roi => (&["1920x1080", "1920x1080 roi", "8192x8192"][..], 3),
            List::Rects | List::Batch => (LISTS, 0),
        };
        Timed { share, ..Timed::new(row.signature(), usual, move |shape| case(row, shape)) }
    };
    regions::rows().into_iter().map(timed).collect()
}

/// Returns the image's size, and each region's column, row, width and height.
fn mosaic(shape: &Shape, count: usize) -> ([usize; 2], Vec<[usize; 4]>) {
    let [wide, high] = shape.size;
    let across = (1..=count.isqrt()).rfind(|&it| count.is_multiple_of(it)).unwrap_or(1);
    let [width, height] = [across * wide, count / across * high];
    let mut rects: Vec<_> =
        (0..count).map(|nth| [nth % across * wide, nth / across * high, wide, high]).collect();
    if !shape.has("uneven") {
        return ([width, height], rects);
    }
    rects.insert(count / 2, [0, height, width, height]);
    ([width, 2 * height], rects)
}

fn case(row: Regions, shape: &Shape) -> Case {
    let (size, rects) = mosaic(shape, if row.list == List::Roi { 1 } else { shape.batch });
    let values: Vec<_> = random_bytes(100_003, 1).into_iter().map(f64::from).collect();
    let source =
        Buffer::source(row.element, row.channels, size, number::encode(row.element, &values));
    let results = Buffer::output(Type::F64, 1, [8 * row.channels * rects.len(), 1]);
    // The image is placed now, since the descriptors depend on its step.
    let case = shape
        .place(Case::default().with_image("Src", source))
        .with_int("pMask", 0)
        .with_int("nMaskStep", 0)
        .with_size("oSizeROI", size[0], size[1])
        .with_int("nRegions", rects.len() as i64)
        .with_buffer("pDeviceBuffer", Buffer::scratch(row.query()))
        .with_buffer("pStatistics", results);
    let source = case.buffer("pSrc");
    let entry = |&rect @ [x, y, width, height]: &[usize; 4]| match row.list {
        List::Batch => vec![
            Piece::Address("pSrc".into(), (y * source.pitch() + x * source.pixel_bytes()) as u64),
            Piece::ints(&[0, 0]),
            Piece::Step("pSrc".into()),
            Piece::ints(&[0, width as i32, height as i32]),
        ],
        List::Roi | List::Rects => vec![Piece::ints(&rect.map(|field| field as i32))],
    };
    let list = Buffer::list(rects.iter().flat_map(entry).collect());
    case.with_buffer("pRegions", list)
}
