//! Images, masks and lists of regions.
//!
//! Every case has two images and a mask of one size, and keeps its rectangles as an argument that no
//! function takes. The descriptors of a batch are those rectangles, of both images by turns.

use crate::subject::{Purpose, images};
use fastrand::Rng;
use rnpp_catalog::regions::{List, Regions};
use rnpp_catalog::{Role, Type};
use rnpp_harness::call::{Argument, Buffer, Case, Piece, Placement};
use rnpp_harness::number;
use std::ops::Range;

const RECTS: &str = "rectangles";

/// The column, the row, the width and the height.
pub type Rect = [i32; 4];

/// What a function is to make of a rectangle.
pub struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// 0 for `pSrc`, and 1 for `pOther`.
    pub image: usize,
    pub is_masked: bool,
}

pub fn areas(row: Regions, case: &Case) -> Vec<Area> {
    let has_mask = matches!(case.arguments["pMask"], Argument::Value(Piece::Address(..)));
    let (roi, is_batch) = (case.ints("oSizeROI"), row.list == List::Batch);
    let area = |(index, rect): (usize, &[i32])| {
        let [columns, rows] = [0, 1].map(|axis| {
            let (start, length) = (i64::from(rect[axis]), i64::from(rect[axis + 2]).max(0));
            let within = |at: i64| at.clamp(0, roi[axis].into()) as usize;
            within(start)..within(start + length)
        });
        let is_masked = has_mask && !(is_batch && index % 3 == 1);
        Area { columns, rows, image: if is_batch { index % 2 } else { 0 }, is_masked }
    };
    case.ints(RECTS).chunks(4).enumerate().map(area).collect()
}

pub fn all(row: Regions, purpose: Purpose) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |size: [usize; 2], count: usize, longest: i32| {
        let turn = cases.len();
        cases.push(case(row, purpose, turn, size, rects(purpose, turn, size, count, longest)));
    };
    for size in images::sizes(purpose) {
        add(size, if size[0] * size[1] < 100_000 { 14 } else { 4 }, i32::MAX);
    }
    if matches!(purpose, Purpose::Host | Purpose::Gpu) {
        // Every kind of values, with and without a mask, in regions for a warp and for blocks.
        (0..2 * KINDS_OF_VALUES).for_each(|_| add([150, 121], 8, i32::MAX));
    }
    match (row.list, purpose) {
        (List::Roi, _) | (_, Purpose::Recorded) => {}
        // These take a launch to count their tiles. The second has several whole regions for a
        // block, and the third has large ones far apart, in groups of several windows.
        (_, Purpose::Gpu) => {
            for (count, longest) in [(257, 90), (3000, 150), (100_000, 5)] {
                add([613, 213], count, longest);
            }
        }
        _ => add([613, 213], 300, 40),
    }
    if matches!(purpose, Purpose::Host | Purpose::Gpu) && row.list != List::Batch {
        for [width, height] in [[0, 3], [8, 0]] {
            let name = format!("an empty ROI of {width}x{height}");
            cases.push(Case { name, ..cases[0].clone() }.with_size("oSizeROI", width, height));
        }
    }
    cases
}

/// The first is the whole image. Others are empty, lie outside it or reach past its sides.
fn rects(purpose: Purpose, turn: usize, size: [usize; 2], count: usize, longest: i32) -> Vec<Rect> {
    let (mut rng, [width, height]) = (Rng::with_seed(turn as u64), size.map(|side| side as i32));
    let mut rect = |index: usize| {
        let [x, y] = [width, height].map(|side| rng.i32(-2..side));
        let [wide, high] = [width, height].map(|side| rng.i32(1..=side.min(longest) + 2));
        // The far-rows test changes the steps of these cases, and could not move a descriptor down.
        let y = if purpose == Purpose::Sanitizer { y.min(0) } else { y };
        match index % 9973 {
            0 => [0, 0, width, height],
            2 => [x, y, 0, high],
            4 => [x, y, i32::MAX, i32::MAX],
            6 => [x, y, wide, -high],
            8 => [width, y, wide, high],
            10 => [i32::MIN, i32::MIN, i32::MIN, i32::MAX],
            12 => [i32::MAX, y, i32::MAX, high],
            _ => [x, y, wide, high],
        }
    };
    (0..count).map(&mut rect).collect()
}

/// It is odd, so each kind comes with and without a mask.
const KINDS_OF_VALUES: usize = 11;

fn values(element: Type, turn: usize, count: usize, rng: &mut Rng) -> Vec<u8> {
    let (least, greatest) = number::range(element);
    let is_float = element == Type::F32;
    let (low, high) = if is_float { (-300.0, 500.0) } else { (least, greatest + 1.0) };
    let value = |index: usize| {
        let (any, is_rare) = (low + rng.f64() * (high - low), rng.u16(..700) == 0);
        match turn % KINDS_OF_VALUES {
            // Every extreme is tied.
            1 => rng.u8(..3).into(),
            2 => greatest,
            3 => least,
            // The extremes are tied, but far apart.
            4 => f64::from(if is_rare { rng.u8(..2) * 200 } else { rng.u8(90..110) }),
            _ if !is_float => any,
            5 => 1e6 + any / 100.0,
            6 if is_rare || index == 0 => f64::NAN,
            7 if index < count / 2 => f64::NAN,
            7 => [f64::INFINITY, any][usize::from(!is_rare)],
            8 => any * 1e-30,
            9 if index < 4 => 1e12,
            10 => f64::NEG_INFINITY,
            _ => any,
        }
    };
    number::encode(element, &(0..count).map(value).collect::<Vec<_>>())
}

/// By turns it selects about half of the pixels, a few, and none.
fn mask(turn: usize, count: usize, rng: &mut Rng) -> Vec<u8> {
    let kept = [128, 200, 3, 128, 250, 128, 0][turn / 2 % 7];
    (0..count).map(|_| if rng.u8(..) < kept { 1 << rng.u8(..8) } else { 0 }).collect()
}

/// Those of even turns have a mask.
pub fn case(
    row: Regions,
    purpose: Purpose,
    turn: usize,
    size: [usize; 2],
    rects: Vec<Rect>,
) -> Case {
    let (mut rng, pixels) = (Rng::with_seed(turn as u64), size[0] * size[1]);
    let rects = if row.list == List::Roi { &rects[..1] } else { &rects[..] };
    let placement = |turn| {
        let usual = images::placement(turn, purpose);
        Placement { bottom_up: usual.bottom_up && row.list != List::Batch, ..usual }
    };
    let image = |turn, rng: &mut Rng| {
        let bytes = values(row.element, turn, pixels * row.channels, rng);
        Buffer::source(row.element, row.channels, size, bytes).placed(placement(turn))
    };
    // A batch has the buffers of the function that takes rectangles, but another list.
    let list = if row.list == List::Batch { List::Rects } else { row.list };
    let mut case = Case::new(format!("{} of {size:?}, turn {turn}", rects.len()))
        .with_ints(RECTS, rects.as_flattened())
        .with_int("nRegions", rects.len() as i64)
        .with_buffers(&Regions { list, ..row }.signature(), size, |param, _, buffer| {
            match param.role {
                Role::Source => image(turn, &mut rng),
                Role::Mask => {
                    buffer.holding(mask(turn, pixels, &mut rng)).placed(placement(turn / 4 + turn))
                }
                _ => buffer,
            }
        })
        .with_buffer("pOther", image(turn + 1, &mut rng));
    if turn % 2 == 1 {
        case = case.with_int("pMask", 0);
    }
    let pieces = match row.list {
        List::Roi => return case,
        List::Rects => vec![Piece::ints(rects.as_flattened())],
        List::Batch => areas(row, &case).iter().flat_map(|area| descriptor(&case, area)).collect(),
    };
    case.with_buffer("pRegions", Buffer::list(pieces))
}

/// The fields of an `RnppiRegion`.
pub fn descriptor(case: &Case, Area { columns, rows, image, is_masked }: &Area) -> [Piece; 5] {
    let corner = |name: &str| {
        let buffer = case.buffer(name);
        let offset = rows.start * buffer.pitch() + columns.start * buffer.pixel_bytes();
        Piece::Address(name.into(), offset as u64)
    };
    let source = ["pSrc", "pOther"][*image];
    [
        corner(source),
        if *is_masked { corner("pMask") } else { Piece::ints(&[0, 0]) },
        Piece::Step(source.into()),
        Piece::Step("pMask".into()),
        Piece::ints(&[columns.len() as i32, rows.len() as i32]),
    ]
}
