//! The inputs of template matching.

use crate::subject::Purpose;
use fastrand::Rng;
use rnpp_catalog::matching::{Border, Matching, Measure};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Buffer, Case, Placement};
use rnpp_harness::{number, photograph};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    /// The type's whole range; for floats, both signs.
    Noise,
    /// The template is cut from it, at [`cut_at`].
    Photograph,
    /// Upright stripes: black, flat and noise. The template is noise.
    Stripes,
    /// The same, but the flat stripe's level is no whole number, or else the type's greatest.
    OddStripes,
    FlatTemplate,
    BlackTemplate,
    /// Faint noise on a level near the type's greatest value, or for floats a million times its
    /// size.
    Bright,
    /// Faint noise with a few bright samples.
    Stars,
    /// Noise with one NaN and one infinity.
    NotFinite,
}

pub fn cut_at(source: [usize; 2], template: [usize; 2]) -> [usize; 2] {
    [0, 1].map(|axis| (source[axis] - template[axis]) * 2 / 3)
}

fn samples(row: &Matching, scene: Scene, sizes: [[usize; 2]; 2], is_source: bool) -> Vec<f64> {
    let (size, channels) = (sizes[usize::from(!is_source)], row.layout.channels());
    let float = row.element.is_float();
    let (least, greatest) = if float { (-1.0, 2.0) } else { number::range(row.element) };
    if scene == Scene::Photograph {
        let [x, y] = if is_source { [0, 0] } else { cut_at(sizes[0], sizes[1]) };
        let bytes = photograph::region([230 + x, 150 + y], size, channels);
        return bytes
            .into_iter()
            .map(|v| least + f64::from(v) * (greatest - least) / 255.0)
            .collect();
    }
    let mut random = Rng::with_seed((size[0] * 1000 + size[1] * 2 + usize::from(is_source)) as u64);
    let count = size[0] * size[1] * channels;
    let sample = |index: usize| {
        let (fraction, stripe) = (random.f64(), index / channels % size[0] * 3 / size[0]);
        match (scene, is_source) {
            (Scene::Stripes, true) if stripe < 2 => 100.0 * stripe as f64,
            (Scene::OddStripes, true) if stripe < 2 => {
                stripe as f64 * if float { 0.1 } else { greatest }
            }
            (Scene::FlatTemplate, false) => 100.0,
            (Scene::BlackTemplate, false) => 0.0,
            (Scene::Bright, _) if float => 1e6 + fraction,
            (Scene::Bright, _) => greatest - 3.0 * fraction,
            (Scene::Stars, _) if index.is_multiple_of(397) => greatest,
            (Scene::Stars, _) => fraction * if float { 1e-4 } else { 3.0 },
            (Scene::NotFinite, true) if index == count / 5 => f64::NAN,
            (Scene::NotFinite, true) if index == count - 1 => f64::INFINITY,
            _ => least + fraction * (greatest - least + f64::from(!float)),
        }
    };
    (0..count).map(sample).collect()
}

/// `turn` picks the placements.
pub fn case(row: &Matching, scene: Scene, sizes: [[usize; 2]; 2], turn: usize) -> Case {
    let [source, template] = sizes;
    let fill = |_: &_, image: usize, buffer: Buffer| {
        let (offset, padding) = ((turn + image) % 5, (turn + image + 1) % 4);
        let buffer = buffer.placed(Placement { offset, padding, bottom_up: turn % 8 == 5 + image });
        let pixels = || number::encode(row.element, &samples(row, scene, sizes, image == 0));
        if buffer.written { buffer } else { buffer.holding(pixels()) }
    };
    Case::new(format!("{scene:?} {source:?} with {template:?}"))
        .with_size("oTplRoiSize", template[0], template[1])
        // Only scaled up do bytes tell scores apart.
        .with_int("nScaleFactor", -7)
        .with_buffers(&row.signature(), source, fill)
}

pub fn scaled(mut case: Case, scale_factor: i32) -> Case {
    case.name += &format!(", scale factor {scale_factor}");
    case.with_int("nScaleFactor", scale_factor.into())
}

type Plan = Vec<(Scene, [[usize; 2]; 2])>;

fn recorded(row: &Matching) -> Plan {
    use Scene::*;
    let mut plan = vec![(Noise, [[4, 4], [2, 3]])];
    if row.layout == Layout::C1 {
        plan.extend([
            (Photograph, [[5, 3], [3, 2]]),
            (Stripes, [[6, 3], [2, 3]]),
            (Stripes, [[6, 2], [2, 2]]),
            (FlatTemplate, [[3, 2], [3, 1]]),
            (BlackTemplate, [[3, 1], [2, 1]]),
        ]);
        plan.extend(row.element.is_float().then_some((NotFinite, [[5, 4], [2, 2]])));
        let large = row.measure == Measure::Coefficient && row.border != Border::Full;
        plan.extend((large && row.element == Type::S8).then_some((Noise, [[21, 18], [20, 17]])));
    }
    plan
}

fn small(row: &Matching) -> Plan {
    use Scene::*;
    let mut plan = vec![
        (Noise, [[1, 1], [1, 1]]),
        (Noise, [[70, 3], [3, 1]]),
        (Noise, [[2, 9], [1, 4]]),
        (Noise, [[7, 5], [7, 5]]),
        (Noise, [[67, 2], [66, 2]]),
        (Photograph, [[14, 11], [5, 6]]),
        (Stripes, [[15, 6], [3, 3]]),
        (Stripes, [[15, 6], [4, 2]]),
        (Stripes, [[24, 2], [7, 1]]),
        (OddStripes, [[15, 6], [4, 4]]),
        (FlatTemplate, [[6, 5], [3, 2]]),
        (BlackTemplate, [[6, 5], [3, 2]]),
        (Bright, [[9, 8], [4, 5]]),
        (Stars, [[9, 8], [6, 4]]),
    ];
    plan.extend(row.element.is_float().then_some((NotFinite, [[9, 9], [3, 4]])));
    plan
}

/// Between them the templates' heights take every height of piece. A source of 4,000 rows has
/// enough tiles for the tall kernels on any GPU, and the first has few enough windows for a block
/// each. The templates of 2x11 and 43x2 are read straight from global memory. The largest takes
/// several pieces on the tensor cores, and its copy in the photograph is scored again for floats.
fn every_path(row: &Matching) -> Plan {
    let mut plan = vec![
        (Scene::Noise, [[25, 26], [24, 25]]),
        (Scene::Noise, [[34, 32], [33, 23]]),
        (Scene::Noise, [[4, 32], [3, 31]]),
        (Scene::Noise, [[131, 10], [3, 10]]),
        (Scene::Noise, [[131, 12], [2, 11]]),
        (Scene::Noise, [[45, 4], [43, 2]]),
        (Scene::Noise, [[34, 15], [33, 7]]),
    ];
    if row.border == Border::Same {
        plan.extend([(Scene::Noise, [[3, 4000], [2, 31]]), (Scene::Noise, [[2, 4000], [2, 26]])]);
        // Several channels have enough windows for the tensor cores in a smaller source.
        let source = if row.layout == Layout::C1 { [100, 90] } else { [72, 70] };
        plan.extend((row.element != Type::F64).then_some((Scene::Photograph, [source, [70, 69]])));
    }
    plan.push((Scene::Photograph, [[5, 4000], [3, 17]]));
    plan
}

fn large(row: &Matching) -> Plan {
    use Scene::*;
    let mut plan = vec![(Stripes, [[60, 24], [19, 18]]), (Photograph, [[45, 37], [16, 16]])];
    // Functions that differ only in their extent share their kernels, so each takes a part.
    plan.extend(match row.border {
        Border::Full => vec![
            (Noise, [[130, 700], [3, 3]]),
            (Noise, [[130, 700], [6, 5]]),
            (Stripes, [[9, 4000], [3, 21]]),
        ],
        Border::Same => vec![
            (Noise, [[2, 80_000], [2, 3]]),
            (Noise, [[4, 80_000], [4, 7]]),
            (Bright, [[5, 4000], [5, 16]]),
        ],
        Border::Valid => vec![
            (Photograph, [[164, 700], [34, 17]]),
            (Stars, [[36, 1400], [32, 32]]),
            (Bright, [[36, 1400], [32, 32]]),
            (Noise, [[258, 257], [256, 256]]),
            (Photograph, [[60, 50], [45, 37]]),
            (Stars, [[70, 150], [64, 140]]),
            (Stripes, [[102, 33], [32, 32]]),
            (OddStripes, [[102, 33], [32, 32]]),
            (FlatTemplate, [[33, 30], [31, 29]]),
            // The sums of these bytes pass 32 bits.
            (Bright, [[401, 400], [400, 400]]),
        ],
    });
    if row.border == Border::Valid && row.layout == Layout::C1 {
        plan.extend([(Bright, [[256, 1600], [256, 256]]), (Bright, [[3400, 23], [3300, 23]])]);
        plan.extend([(Stars, [[166, 166], [66, 66]]), (Stars, [[700, 300], [40, 1]])]);
        if row.element.bytes() == 1 {
            // These are too long for the tensor kernel. In tiles, the first one's sums just fit 32
            // bits, and the second's do not.
            plan.extend([
                (Bright, [[2, 34_100], [2, 32_768]]),
                (Bright, [[16_390, 5], [16_385, 5]]),
            ]);
        }
    }
    if row.element.is_float() {
        plan.extend([(NotFinite, [[4, 4000], [2, 19]]), (NotFinite, [[26, 32], [24, 24]])]);
    }
    plan
}

pub fn cases(row: &Matching, purpose: Purpose) -> Vec<Case> {
    let plan = match purpose {
        Purpose::Recorded => recorded(row),
        Purpose::Host => small(row),
        Purpose::Gpu => [small(row), every_path(row), large(row)].concat(),
        Purpose::Sanitizer if row.border == Border::Same => every_path(row),
        Purpose::Sanitizer => vec![(Scene::Noise, [[131, 10], [4, 3]])],
    };
    // Recorded results serve ABIs without bottom-up rows too.
    let turns = if purpose == Purpose::Recorded { 4 } else { usize::MAX };
    let mut cases: Vec<_> = (plan.into_iter().enumerate())
        .map(|(turn, (scene, sizes))| case(row, scene, sizes, turn % turns))
        .collect();
    if row.is_scaled() && purpose != Purpose::Sanitizer {
        let sizes = [[6, 3], [2, 3]];
        for scale_factor in [0, 1, 3, -1, 40, i32::MAX, i32::MIN] {
            cases.push(scaled(case(row, Scene::Stripes, sizes, 0), scale_factor));
        }
        cases.push(scaled(case(row, Scene::Photograph, sizes, 1), 0));
    }
    cases
}
