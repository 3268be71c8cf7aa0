//! The calls that each function is tested on.

use super::scenes::{self, Scene, Scene::*};
use crate::subject::Purpose;
use rnpp_catalog::Type;
use rnpp_catalog::quality::{Metric, Pairs, Quality};
use rnpp_harness::call::{Buffer, Case, Piece, Placement};

pub type Size = [usize; 2];

/// The names of a pair's images among a case's buffers.
pub fn image_names(index: usize) -> [String; 2] {
    ["Src1", "Src2"].map(|name| if index == 0 { name.into() } else { format!("{name}_{index}") })
}

pub fn least_side(metric: Metric) -> usize {
    match metric {
        Metric::MsSsim => 176,
        Metric::WmsSsim => 16,
        _ => 1,
    }
}

pub fn image_descriptor(origin: Piece, step: Piece, [width, height]: Size) -> [Piece; 3] {
    [origin, step, Piece::ints(&[width as i32, height as i32, 0])]
}

/// By turns: dense, padded to whole vectors, out of any alignment, and bottom-up. Every other time
/// that they are padded, both images start at the same odd place in a vector. Every other time
/// that they are out of alignment, the second image has the longer step, so that NPP's batches,
/// which read it with the first one's, stay inside it.
fn placement(turn: usize, width: usize, is_second: bool) -> Placement {
    let (offset, padding) = match turn % 4 {
        0 => (0, 0),
        1 => (if turn % 8 == 5 { 5 } else { 0 }, width.next_multiple_of(16) - width),
        _ if is_second => (4, if turn % 8 == 2 { 5 } else { 8 }),
        _ => (turn % 7, 5),
    };
    Placement { offset, padding, bottom_up: turn % 4 == 3 && !is_second }
}

/// A call on these pairs, whose ROI holds them all.
/// With bottom-up rows, which NPP is not given, each has just the scratch for its own size.
pub fn of_pairs(row: Quality, pairs: &[(Scene, Size)], turn: usize) -> Case {
    let [width, height] = [0, 1].map(|axis| pairs.iter().fold(0, |most, it| it.1[axis].max(most)));
    let single = (row.pairs == Pairs::One).then(|| pairs[0].0.pair(pairs[0].1, row.channels));
    let fill = |_: &_, side: usize, buffer: Buffer| match &single {
        Some(images) if !buffer.written => {
            buffer.holding(images[side].clone()).placed(placement(turn, width, side == 1))
        }
        _ => buffer,
    };
    let mut case = Case::new(format!("{pairs:?} in placement {turn}"))
        .with_int("nBatchSize", pairs.len() as i64)
        .with_buffers(&row.signature(), [width, height], fill);
    if row.pairs == Pairs::One {
        return case;
    }
    let (mut lists, mut buffers) = ([Vec::new(), Vec::new()], Vec::new());
    for (index, &(scene, size)) in pairs.iter().enumerate() {
        let images = scene.pair(size, row.channels).into_iter().zip(image_names(index));
        for (side, (bytes, name)) in images.enumerate() {
            let image = Buffer::source(Type::U8, row.channels, size, bytes);
            case = case.with_image(&name, image.placed(placement(turn, size[0], side == 1)));
            let name = format!("p{name}");
            lists[side].extend(image_descriptor(Piece::address(&name), Piece::Step(name), size));
        }
        let (mut query, own_size) = (row.query(), format!("size {index}"));
        let scratch = if index == 0 { "pDeviceBuffer".into() } else { format!("scratch {index}") };
        if placement(turn, 0, false).bottom_up {
            query.params[0].name = own_size.clone().leak();
        }
        case = case.with_size(&own_size, size[0], size[1]);
        case = case.with_buffer(&scratch, Buffer::scratch(query));
        buffers.extend([Piece::address(&scratch), Piece::Size(scratch), Piece::ints(&[0])]);
    }
    let [first, second] = lists.map(Buffer::list);
    case.with_buffer("pSrc1BatchList", first)
        .with_buffer("pSrc2BatchList", second)
        .with_buffer("pDeviceBufferList", Buffer::list(buffers))
}

/// A call whose first pair is this one. In a batch others follow, smaller ones if they may be.
fn led_by(row: Quality, scene: Scene, size: Size, turn: usize) -> Case {
    let least = least_side(row.metric);
    let cut = |axis: usize| {
        let mut cut = size;
        cut[axis] = (size[axis] / 3).max(least);
        cut
    };
    let pairs = match row.pairs {
        Pairs::One => vec![(scene, size)],
        Pairs::Batch => vec![(scene, size), (Noise, size)],
        Pairs::Advanced => vec![(scene, size), (Noise, cut(0)), (Noise, cut(1))],
    };
    of_pairs(row, &pairs, turn)
}

/// Sizes at which the definition changes its course, or the kernels theirs.
fn sizes(row: Quality, purpose: Purpose) -> Vec<Size> {
    let (few, more, most): (&[Size], &[Size], &[Size]) = match row.metric {
        Metric::Mse | Metric::Psnr => (
            &[[45, 37], [1, 1], [64, 5], [333, 251]],
            &[[15, 3], [16, 1], [36, 2], [1, 9000]],
            &[
                [17, 2],
                [19, 7],
                [20, 7],
                [35, 9],
                [8193, 1],
                [4097, 33],
                [1920, 1080],
                [4001, 3001],
            ],
        ),
        // It shrinks from a side of 384 on.
        Metric::Ssim => (
            &[[45, 37], [1, 1], [645, 641], [387, 385]],
            &[[3, 5], [247, 9], [383, 383], [384, 384], [1030, 901]],
            &[
                [1, 3000],
                [3000, 1],
                [22, 8],
                [23, 7],
                [118, 16],
                [237, 17],
                [639, 640],
                [1153, 1157],
                [1920, 1080],
                [2500, 2433],
            ],
        ),
        Metric::MsSsim => (
            &[[181, 179], [176, 176], [256, 177], [963, 178]],
            &[[240, 186], [241, 187], [257, 353], [177, 500]],
            &[
                [246, 176],
                [247, 178],
                [480, 200],
                [481, 193],
                [503, 191],
                [960, 176],
                [640, 427],
                [176, 9000],
                [1920, 1080],
            ],
        ),
        Metric::WmsSsim => (
            &[[45, 37], [16, 16], [247, 17], [499, 41]],
            &[[17, 31], [22, 24], [23, 25], [192, 176]],
            &[
                [118, 16],
                [119, 19],
                [236, 33],
                [473, 65],
                [16, 3001],
                [4001, 16],
                [985, 130],
                [1280, 720],
            ],
        ),
    };
    match purpose {
        Purpose::Recorded | Purpose::Sanitizer => few.to_vec(),
        Purpose::Host => [few, more].concat(),
        Purpose::Gpu => [few, more, most].concat(),
    }
}

pub fn all(row: Quality, purpose: Purpose) -> Vec<Case> {
    let mut sizes = sizes(row, purpose);
    // SSIM's other forms share the way that it shrinks, which takes the host a while.
    if row.pairs != Pairs::One && [Purpose::Recorded, Purpose::Host].contains(&purpose) {
        sizes.retain(|size| size[1] < 386 || size[0] < 386);
    }
    let good = sizes[0];
    // The recorded release may be called under any ABI, so no recorded rows are bottom-up.
    let turns = (1..).filter(|turn| purpose != Purpose::Recorded || turn % 4 != 3);
    let noise = sizes.into_iter().map(|size| (Noise, size));
    let mut pairs: Vec<_> = noise.collect();
    if purpose != Purpose::Sanitizer {
        pairs.extend(scenes::ALL[1..].iter().map(|&scene| (scene, good)));
    }
    // Past 4096x4096 MS-SSIM* takes its other filter. Of equal images the model knows the score at once.
    match (row.metric, purpose) {
        (Metric::MsSsim, Purpose::Gpu) => pairs.push((Noise, [4099, 4101])),
        (Metric::MsSsim, Purpose::Sanitizer) => pairs.insert(1, (Same, [4099, 4101])),
        // Past 2^20 samples the kernel that scores a scale writes the next one too.
        (Metric::WmsSsim, Purpose::Gpu) => pairs.push((Noise, [35, 30_001])),
        (Metric::WmsSsim, Purpose::Sanitizer) if row.pairs == Pairs::One => {
            pairs.insert(1, (Same, [1031, 1021]))
        }
        // This moves the last case on to the fifth placement.
        (Metric::Mse | Metric::Psnr, Purpose::Sanitizer) => pairs.insert(1, (Noise, [21, 3])),
        _ => {}
    }
    if purpose == Purpose::Gpu {
        pairs.extend([Jpeg, Bars].map(|scene| (scene, [400, 300])));
    }
    let case = |((scene, size), turn): ((Scene, Size), usize)| {
        // The model is too slow for large images, and too exact for MS-SSIM* of flat windows.
        let is_modelled = purpose != Purpose::Gpu
            && ([Noise, Same].contains(&scene) || row.metric != Metric::MsSsim);
        // Tiny images are mostly their repeated edges, and so nearly flat.
        let is_tiny = size[0].min(size[1]) < 32;
        let slack = if is_tiny {
            1000
        } else if scene == Noise {
            20
        } else {
            200
        };
        let case = led_by(row, scene, size, turn);
        is_modelled
            .then(|| case.clone().with_int(MODEL_SLACK, slack))
            .or((purpose != Purpose::Host).then_some(case))
    };
    pairs.into_iter().zip(turns).filter_map(case).collect()
}

/// The argument of a case that the model can judge: the millionths by which floats may be off.
pub const MODEL_SLACK: &str = "model slack";
