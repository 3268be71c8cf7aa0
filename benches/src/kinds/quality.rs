//! The quality metrics, which compare a photograph with a slightly noisy copy of it.

use super::{Shapes, Timed};
use rnpp_catalog::Type;
use rnpp_catalog::quality::{self, Pairs, Quality};
use rnpp_harness::call::{Buffer, Case, Piece};
use rnpp_harness::photograph;

pub fn functions() -> Vec<Timed> {
    let timed = |row: Quality| {
        let cases = move |shapes| {
            if let Shapes::Only(size) = shapes {
                return vec![case(row, if row.pairs == Pairs::One { 1 } else { 2 }, size)];
            }
            let every_shape = shapes == Shapes::Every;
            let (usual, others): (&[_], &[_]) = match row.pairs {
                Pairs::One => {
                    (&[(1, [1920, 1080]), (1, [8192, 8192])], &[(1, [256, 256]), (1, [3840, 2160])])
                }
                _ => (&[(64, [256, 256]), (8, [1920, 1080])], &[(2, [8192, 8192])]),
            };
            let shapes = usual.iter().chain(others.iter().filter(|_| every_shape));
            shapes.map(|&(count, size)| case(row, count, size)).collect()
        };
        Timed::new(row.signature(), cases)
    };
    quality::rows().into_iter().map(timed).collect()
}

fn case(row: Quality, count: usize, size @ [width, height]: [usize; 2]) -> Case {
    let clean = photograph::region([0, 150], [width, 128], row.channels);
    let grain = |(at, byte): (usize, &u8)| byte ^ ((at * at / 7) as u8 & 7);
    let grainy = clean.iter().enumerate().map(grain).collect();
    let batch = if row.pairs == Pairs::One { String::new() } else { format!("{count} of ") };
    let mut case = Case::new(format!("{batch}{width}x{height}"))
        .with_size("oSizeROI", width, height)
        .with_size(row.roi(), width, height)
        .with_int("nBatchSize", count as i64)
        .with_buffer(&row.output(), Buffer::output(Type::F32, 1, [count * row.channels, 1]));
    // The images of a batch are stacked vertically in one buffer.
    for (name, pattern) in [("Src1", clean), ("Src2", grainy)] {
        let images = Buffer::source(Type::U8, row.channels, [width, count * height], pattern);
        let (pointer, bytes) = (format!("p{name}"), width * height * row.channels);
        let descriptor = |index| {
            let origin = Piece::Address(pointer.clone(), (index * bytes) as u64);
            [
                origin,
                Piece::Step(pointer.clone()),
                Piece::ints(&[size[0] as i32, size[1] as i32, 0]),
            ]
        };
        let list = Buffer::list((0..count).flat_map(descriptor).collect());
        case = case.with_image(name, images).with_buffer(&format!("{pointer}BatchList"), list);
    }
    let mut buffers = Vec::new();
    for index in 0..count {
        let name = if index == 0 { "pDeviceBuffer".into() } else { format!("scratch {index}") };
        case = case.with_buffer(&name, Buffer::scratch(row.query()));
        buffers.extend([Piece::address(&name), Piece::Size(name), Piece::ints(&[0])]);
    }
    case.with_buffer("pDeviceBufferList", Buffer::list(buffers))
}
