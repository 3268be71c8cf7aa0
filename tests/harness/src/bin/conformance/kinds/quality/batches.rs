//! What only a batch can get wrong: its descriptors, and its length.

use super::cases::{self, Size, image_descriptor};
use super::scenes::Scene::Noise;
use super::{BETWEEN_BACKENDS, near};
use crate::world::{Backend, World};
use crate::{Needs, Suite};
use anyhow::Result;
use rnpp_catalog::Type;
use rnpp_catalog::quality::{Pairs, Quality};
use rnpp_harness::call::{Buffer, Callable, Case, Contents, Piece, Values};

/// The pieces of each descriptor, in the lists of images and in that of buffers.
pub const PIECES: usize = 3;

pub fn add_tests(suite: &mut Suite, row: Quality) {
    let name = row.signature().name;
    suite.add_for_backends(&format!("descriptors::{name}"), move |on| descriptors(on, row));
    suite.add(format!("gpu::long_batch::{name}"), Needs::Gpu, move |world| long(world, row));
}

pub fn pieces(case: &Case, list: &str) -> Vec<Piece> {
    let Contents::Pieces(pieces) = &case.buffer(list).contents else { panic!("{list} is no list") };
    pieces.clone()
}

/// A bad descriptor makes its own pair's scores NaN. Sizes that a function does not read change nothing.
fn descriptors(on: &mut Backend, row: Quality) -> Result<()> {
    let (signature, good) = (row.signature(), cases::of_pairs(row, &[(Noise, [130, 70]); 3], 2));
    let scores = on.outputs(&signature, &good)?[0].reals();
    let (null, size) = (|| Piece::Bytes(vec![0; 8]), |[w, h]: [i32; 2]| Piece::ints(&[w, h, 0]));
    let mut changes = vec![
        ("pSrc1BatchList", 0, null(), true),
        ("pSrc2BatchList", 0, null(), true),
        ("pDeviceBufferList", 0, null(), true),
        ("pSrc2BatchList", 2, size([0, 0]), false),
        ("pDeviceBufferList", 1, Piece::ints(&[0]), false),
    ];
    for sides in [[0, 70], [130, 0], [-1, 70], [130, i32::MIN], [131, 70], [130, 71]] {
        changes.push(("pSrc1BatchList", 2, size(sides), row.pairs == Pairs::Advanced));
    }
    for (list, field, piece, is_bad) in changes {
        let (mut changed, mut right) = (pieces(&good, list), scores.clone());
        changed[PIECES + field] = piece;
        if is_bad {
            right[row.channels..2 * row.channels].fill(f64::NAN);
        }
        let got = on.outputs(&signature, &good.clone().with_buffer(list, Buffer::list(changed)))?;
        near(row, &got, &[Values::of_reals(Type::F32, &right)], 0.0)?;
    }
    Ok(())
}

/// Lengths around those at which a pair's blocks, and the grid's shape, change. Each pair starts at
/// one of a few columns of the same two images.
fn long(world: &World, row: Quality) -> Result<()> {
    const STARTS: usize = 7;
    let (mut gpu, mut host) = (world.on_gpu()?, world.on_host());
    let batch = |count: usize, [width, height]: Size| -> Result<Case> {
        let mut case = cases::of_pairs(row, &[(Noise, [width + STARTS, height])], 0)
            .with_int("nBatchSize", count as i64)
            .with_buffers(&row.signature(), [width, height], |_, _, scores| scores);
        for image in ["pSrc1", "pSrc2"] {
            let descriptor = |index| {
                let origin = Piece::Address(image.into(), (index % STARTS * row.channels) as u64);
                image_descriptor(origin, Piece::Step(image.into()), [width, height])
            };
            let list = Buffer::list((0..count).flat_map(descriptor).collect());
            case = case.with_buffer(&format!("{image}BatchList"), list);
        }
        let bytes = Callable::scratch_bytes(&world.host, &row.query(), &case, &Default::default())?;
        let descriptor = |index| {
            [
                Piece::Address("pDeviceBuffer".into(), (index * bytes) as u64),
                Piece::ints(&[bytes as i32, 0]),
            ]
        };
        let list = Buffer::list((0..count).flat_map(descriptor).collect());
        let scratch = Buffer::output(Type::U8, 1, [count * bytes, 1]);
        Ok(case.with_buffer("pDeviceBuffer", scratch).with_buffer("pDeviceBufferList", list))
    };
    let mut shapes = vec![(9, [300, 200]), (40, [170, 160]), (261, [130, 70]), (1500, [33, 17])];
    shapes.extend((row.channels == 1).then_some((65_537, [16, 16])));
    for (count, size) in shapes {
        let few = host.outputs(&row.signature(), &batch(STARTS, size)?)?[0].reals();
        let right: Vec<_> = few.into_iter().cycle().take(count * row.channels).collect();
        let got = gpu.outputs(&row.signature(), &batch(count, size)?)?;
        near(row, &got[..1], &[Values::of_reals(Type::F32, &right)], BETWEEN_BACKENDS)?;
    }
    Ok(())
}
