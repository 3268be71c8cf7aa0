//! The calls that each function is tested on.

use crate::kinds::quality::cases::{Size, image_descriptor, image_names};
use crate::kinds::quality::scenes::{self, Scene, Scene::*};
use crate::subject::{Purpose, images};
use rnpp_catalog::Type;
use rnpp_catalog::fidelity::{Fidelity, Form, Metric};
use rnpp_harness::call::{Buffer, Case, Piece, Placement};
use rnpp_harness::number;

pub const LISTS: [&str; 2] = ["pSrc1BatchList", "pSrc2BatchList"];

/// The samples of two images, row after row.
pub type Pair = [Vec<f64>; 2];

/// The values that a scene's bytes of 0 to 255 are stretched to.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    pub black: f64,
    pub range: f64,
}

impl Levels {
    /// The usual ones come first. Those far from 0 would cost a naive variance its digits, and the
    /// squares of the last two do not fit a float.
    pub fn of(element: Type) -> Vec<Levels> {
        let all: &[_] = match element {
            Type::U8 => &[(0.0, 255.0)],
            Type::U16 => &[(0.0, 1023.0), (0.0, 65535.0), (61440.0, 4095.0)],
            _ => &[(0.0, 1.0), (-1.0, 2.0), (15.0, 1.0), (0.0, 1e-30), (0.0, 3e38)],
        };
        all.iter().map(|&(black, range)| Levels { black, range }).collect()
    }

    pub fn sample(self, byte: u8) -> f64 {
        self.black + f64::from(byte) * self.range / 255.0
    }

    pub fn pair(self, scene: Scene, size: Size, channels: usize) -> Pair {
        scene.pair(size, channels).map(|bytes| bytes.iter().map(|&it| self.sample(it)).collect())
    }
}

pub fn least_side(metric: Metric) -> usize {
    match metric {
        Metric::Psnr => 1,
        Metric::Ssim => 11,
        Metric::MsSsim => 161,
    }
}

/// Every third turn, both images have steps of whole vectors, and start at the same place in one.
fn placement(turn: usize, width: usize, side: usize) -> Placement {
    if turn.is_multiple_of(3) {
        let padding = width.next_multiple_of(16) - width;
        return Placement { offset: turn % 2 * 5, padding, bottom_up: false };
    }
    images::placement(turn + side, Purpose::Gpu)
}

/// A call on these pairs, of which only a batch has more than one.
pub fn of_pairs(row: Fidelity, pairs: &[Pair], size: Size, range: f64, turn: usize) -> Case {
    let source = |samples: &[f64], side| {
        Buffer::source(row.element, row.channels, size, number::encode(row.element, samples))
            .placed(placement(turn, size[0], side))
    };
    let mut case = Case::new(format!("{size:?} with a range of {range:e} in placement {turn}"))
        .with_int("nBatchSize", pairs.len() as i64)
        .with_element("nDataRange", Type::F32, &[range]);
    if row.form == Form::Batch {
        let mut lists = [Vec::new(), Vec::new()];
        for (index, pair) in pairs.iter().enumerate() {
            for (side, name) in image_names(index).iter().enumerate() {
                case = case.with_image(name, source(&pair[side], side));
                let name = format!("p{name}");
                lists[side].extend(image_descriptor(
                    Piece::address(&name),
                    Piece::Step(name),
                    size,
                ));
            }
        }
        for (name, pieces) in LISTS.into_iter().zip(lists) {
            case = case.with_buffer(name, Buffer::list(pieces));
        }
    }
    case.with_buffers(&row.signature(), size, |param, index, buffer| match param.name {
        "pSrc1" | "pSrc2" => source(&pairs[0][index], index),
        "pDst" => buffer.placed(images::placement(turn, Purpose::Gpu)),
        _ => buffer,
    })
}

/// A call whose first pair shows `scene`. In a batch, noise follows it.
pub fn of_scene(row: Fidelity, scene: Scene, size: Size, levels: Levels, turn: usize) -> Case {
    let scenes = [scene].into_iter().chain((row.form == Form::Batch).then_some(Noise));
    let pairs: Vec<_> = scenes.map(|scene| levels.pair(scene, size, row.channels)).collect();
    let case = of_pairs(row, &pairs, size, levels.range, turn);
    Case { name: format!("{scene:?} from {}, {}", levels.black, case.name), ..case }
}

/// Sizes around a vector, a run of 8 windows, a step of 8 rows, the host's strip of 64 windows and
/// the GPU's of 118. MS-SSIM's have odd and even sides at each scale.
fn sizes(metric: Metric, purpose: Purpose) -> Vec<Size> {
    let (few, more, most): (&[Size], &[Size], &[Size]) = match metric {
        Metric::Psnr => (
            &[[45, 37], [1, 1], [64, 5], [83, 9], [333, 251]],
            &[[15, 3], [16, 1], [24, 2], [1, 9000], [65, 4]],
            &[[17, 2], [19, 7], [20, 7], [23, 9], [8193, 1], [4097, 33], [1920, 1080]],
        ),
        Metric::Ssim => (
            &[[45, 37], [11, 11], [129, 19], [263, 75]],
            &[[18, 18], [19, 12], [74, 11], [75, 27], [11, 300], [128, 26]],
            &[[127, 17], [246, 20], [247, 35], [3000, 11], [12, 9000], [640, 427], [1920, 1080]],
        ),
        Metric::MsSsim => (
            &[[181, 166], [161, 161], [273, 176]],
            &[[176, 177], [170, 204], [255, 162]],
            &[[256, 192], [257, 163], [513, 175], [2063, 161], [161, 2000], [1920, 1080]],
        ),
    };
    match purpose {
        Purpose::Recorded | Purpose::Sanitizer => few.to_vec(),
        Purpose::Host => [few, more].concat(),
        Purpose::Gpu => [few, more, most].concat(),
    }
}

pub fn all(row: Fidelity, purpose: Purpose) -> Vec<Case> {
    let (sizes, levels) = (sizes(row.metric, purpose), Levels::of(row.element));
    let mut scenes: Vec<_> = sizes.iter().map(|&size| (Noise, size)).collect();
    if [Purpose::Host, Purpose::Gpu].contains(&purpose) {
        scenes.extend(scenes::ALL[1..].iter().map(|&scene| (scene, sizes[0])));
    }
    // The first case, which the faults are made from, is not bottom-up.
    let case =
        |(turn, (scene, size))| of_scene(row, scene, size, levels[turn % levels.len()], turn);
    scenes.into_iter().enumerate().map(case).collect()
}
