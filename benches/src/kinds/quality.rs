//! The quality metrics, which compare a photograph with a slightly noisy copy of it.

use super::Timed;
use crate::shape::Shape;
use rnpp_catalog::Type;
use rnpp_catalog::quality::{self, Metric, Pairs, Quality};
use rnpp_harness::call::{Buffer, Case, Piece};
use rnpp_harness::photograph;

/// The usual shapes of one pair, and of a batch.
pub const FRAMES: [&str; 2] = ["1920x1080", "8192x8192"];
pub const BATCHES: [&str; 2] = ["256x256 times 64", "1920x1080 times 8"];

/// The smallest of these is the smallest that five scales allow.
pub const EXTRA: &[&str] =
    &["176x176", "201x191 roi", "641x479", "1279x719 roi", "180x5000", "8191x180"];

/// The metrics of one scale also take smaller and thinner images.
const SINGLE_SCALE: [&str; 4] = ["16x16", "64x64", "16x8191", "8192x16"];

pub fn functions() -> Vec<Timed> {
    let timed = |row: Quality| {
        let mut usual = Vec::from(if row.pairs == Pairs::One { FRAMES } else { BATCHES });
        if !matches!(row.metric, Metric::MsSsim | Metric::WmsSsim) {
            usual.extend(SINGLE_SCALE);
        }
        Timed { extra: EXTRA, ..Timed::new(row.signature(), &usual, move |shape| case(row, shape)) }
    };
    quality::rows().into_iter().map(timed).collect()
}

/// The bytes of some rows of the two images.
pub fn patterns(&Shape { size: [width, height], .. }: &Shape, channels: usize) -> [Vec<u8>; 2] {
    let clean = photograph::region([0, 150], [width, height.min(128)], channels);
    let grain = |(at, byte): (usize, &u8)| byte ^ ((at * at / 7) as u8 & 7);
    let grainy = clean.iter().enumerate().map(grain).collect();
    [clean, grainy]
}

/// A batch of `count` pairs like this one, whose images are stacked vertically in two buffers.
pub fn stacked(shape: &Shape, count: usize, pair: [Buffer; 2]) -> Case {
    let [width, height] = shape.size;
    let mut case = Case::default().with_int("nBatchSize", count as i64);
    for (name, image) in ["Src1", "Src2"].into_iter().zip(pair) {
        case = shape.place(case.with_image(name, Buffer { height: count * height, ..image }));
        let pointer = format!("p{name}");
        let bytes = case.buffer(&pointer).pitch() * height;
        let descriptor = |index| {
            let origin = Piece::Address(pointer.clone(), (index * bytes) as u64);
            [origin, Piece::Step(pointer.clone()), Piece::ints(&[width as i32, height as i32, 0])]
        };
        let list = Buffer::list((0..count).flat_map(descriptor).collect());
        case = case.with_buffer(&format!("{pointer}BatchList"), list);
    }
    case
}

fn case(row: Quality, shape: &Shape) -> Case {
    let [width, height] = shape.size;
    let count = if row.pairs == Pairs::One { 1 } else { shape.batch };
    let image = |pattern| Buffer::source(Type::U8, row.channels, shape.size, pattern);
    let mut case = stacked(shape, count, patterns(shape, row.channels).map(image))
        .with_size("oSizeROI", width, height)
        .with_size(row.roi(), width, height)
        .with_buffer(&row.output(), Buffer::output(Type::F32, 1, [count * row.channels, 1]));
    let mut buffers = Vec::new();
    for index in 0..count {
        let name = if index == 0 { "pDeviceBuffer".into() } else { format!("scratch {index}") };
        case = case.with_buffer(&name, Buffer::scratch(row.query()));
        buffers.extend([Piece::address(&name), Piece::Size(name), Piece::ints(&[0])]);
    }
    case.with_buffer("pDeviceBufferList", Buffer::list(buffers))
}
