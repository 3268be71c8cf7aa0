//! Sources and templates, at the sizes that reach each kernel.

use crate::subject::{Purpose, images};
use fastrand::Rng;
use rnpp_catalog::find::{Find, Measure};
use rnpp_catalog::{Param, Role, Type};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::{number, photograph};

/// Unless a scene says otherwise, its template is an exact copy of one window.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Scene {
    Noise,
    /// The template has noise added.
    Photograph,
    /// A pattern that repeats, so that there are many copies.
    Copies,
    /// The same with noise added to the template, so that imperfect scores tie.
    Ties,
    /// A photograph between a black bar and a grey one.
    Bars,
    FlatTemplate,
    /// Every window has a coefficient of 1, or very nearly so.
    Ramp,
    /// Faint detail on a large offset.
    Offset,
    /// The channels are flat, faint and bright. With one channel, it is faint.
    Unequal,
    /// The rest are only for floats. This is a photograph in whole numbers.
    Whole,
    NotFinite,
    /// Squares overflow in the right half.
    Huge,
    /// Squares underflow in the right half.
    Tiny,
}

use Scene::*;

const SCENES: [Scene; 9] =
    [Noise, Photograph, Copies, Ties, Bars, FlatTemplate, Ramp, Offset, Unequal];
const FLOAT_SCENES: [Scene; 4] = [Whole, NotFinite, Huge, Tiny];

/// The sizes of a source and its template.
type Sizes = [[usize; 2]; 2];

/// For the tiles kernel, the single kernel and the tensor kernel. Every scene has these.
const TILES: Sizes = [[150, 45], [9, 19]];
const SINGLE: Sizes = [[42, 31], [35, 27]];
const TENSOR: Sizes = [[140, 120], [64, 48]];

const SMALL: [Sizes; 3] = [[[8, 5], [3, 2]], [[1, 1], [1, 1]], [[7, 18], [7, 4]]];
const THIN: [Sizes; 5] = [
    [[300, 1], [5, 1]],
    [[1, 70], [1, 6]],
    [[66, 67], [2, 2]],
    [[90, 9], [70, 3]],
    [[40, 40], [40, 40]],
];

/// These have several tiles for each block, or every shape of the tensor kernel's tiles, or sums of
/// bytes beyond 32 bits. The first has more windows than the host sums at once.
const LARGE: [Sizes; 7] = [
    [[2100, 1030], [3, 2]],
    [[20, 70_000], [7, 1]],
    [[640, 480], [96, 80]],
    [[400, 330], [130, 120]],
    [[1280, 720], [40, 36]],
    [[310, 270], [300, 260]],
    [[400, 330], [300, 230]],
];

/// Returns the source's samples, which for integers are yet to be rounded.
fn source(row: &Find, scene: Scene, [width, height]: [usize; 2], rng: &mut Rng) -> Vec<f64> {
    let (channels, top) = (row.layout.channels(), range(row, scene));
    let photograph = photograph::region([200, 150], [width, height], channels);
    let noise: Vec<_> = photograph.iter().map(|_| rng.f64()).collect();
    let sample = |at: usize| {
        let (channel, x, y) = (at % channels, at / channels % width, at / channels / width);
        match scene {
            Bars if x < width * 6 / 10 && y < height / 2 => 0.0,
            Bars if y >= height / 2 && x >= width / 2 => 0.3 * top,
            Photograph | Bars | Whole => f64::from(photograph[at]) * top / 255.0,
            Copies | Ties => top * noise[(y % 11 * width + x % 37) * channels + channel],
            Ramp => (x + y / 2 + channel) as f64 * top / 255.0,
            Offset if row.element == Type::F32 => 1e6 + noise[at],
            Offset => top - 3.0 * noise[at],
            Unequal => top * [0.01 * noise[at], 0.5, noise[at]][channel],
            NotFinite if at % 4001 == 9 => [f64::NAN, f64::INFINITY][at / 4001 % 2],
            Huge if x >= width / 2 => 1e30 * noise[at],
            Tiny if x >= width / 2 => 1e-30 * noise[at],
            _ => top * noise[at],
        }
    };
    (0..noise.len()).map(sample).collect()
}

fn range(row: &Find, scene: Scene) -> f64 {
    match row.element {
        _ if scene == Whole => 255.0,
        Type::F32 => 1.0,
        element => number::range(element).1,
    }
}

fn case(row: &Find, scene: Scene, [size, template]: Sizes, turn: usize, purpose: Purpose) -> Case {
    let (channels, mut rng) = (row.layout.channels(), Rng::with_seed(turn as u64));
    let samples = source(row, scene, size, &mut rng);
    let [left, top] = [0, 1].map(|axis| (size[axis] - template[axis]) * (2 + turn % 2) / 3);
    let rows = samples.chunks(size[0] * channels).skip(top).take(template[1]);
    let cut = rows.flat_map(|row| &row[left * channels..][..template[0] * channels]);
    let changed = |&sample: &f64| match scene {
        Photograph | Ties => 0.9 * sample + 0.1 * range(row, scene) * rng.f64(),
        FlatTemplate => 0.7 * range(row, scene),
        NotFinite if !sample.is_finite() => 0.5,
        _ => sample,
    };
    let taps: Vec<_> = cut.map(changed).collect();
    let fill = |param: &Param, index: usize, buffer: Buffer| {
        let values = match param.role {
            Role::Source => &samples,
            Role::Template => &taps,
            _ => return buffer,
        };
        let placement = images::placement(turn + 2 * index, purpose);
        buffer.holding(number::encode(row.element, values)).placed(placement)
    };

    let (count, separation) =
        [(3, 2), (1, 0), (40, 1), (6, 33), (600, 7), (2, i32::MAX), (1, 5)][turn % 7];
    let typical = taps.len() as f64 * range(row, scene).powi(2) / 20.0;
    let [loose, exact, impossible] = match row.measure {
        Measure::Coefficient => [0.4, 1.0, 1.5],
        Measure::Distance => [typical, 0.0, -1.0],
    };
    let threshold = match turn % 11 {
        4 | 9 => loose,
        6 => exact,
        _ if turn == 8 => impossible,
        odd => [f64::INFINITY, f64::NEG_INFINITY][odd % 2],
    };
    Case::new(format!("{scene:?} {size:?} with {template:?}, turn {turn}"))
        .with_size("oTplRoiSize", template[0], template[1])
        .with_int("nMatches", count)
        .with_int("nMinDistance", separation.into())
        .with_element("nThreshold", Type::F32, &[threshold])
        .with_buffers(&row.signature(), size, fill)
}

/// A case with three matches of equal scores.
pub fn with_ties(row: &Find) -> Case {
    case(row, Ties, TILES, 0, Purpose::Host)
}

pub fn cases(row: &Find, purpose: Purpose) -> Vec<Case> {
    // A distance that underflows is 0, for which no relative bound holds.
    let suits = |&scene: &Scene| {
        row.element == Type::F32 && (scene, row.measure) != (Tiny, Measure::Distance)
    };
    let scenes = SCENES.into_iter().chain(FLOAT_SCENES.into_iter().filter(suits));
    let every_scene = |sizes: Sizes| scenes.clone().map(move |scene| (scene, sizes));
    let shapes = SMALL.into_iter().chain(THIN).map(|sizes| (Noise, sizes));
    let usual = shapes.chain([TILES, SINGLE].into_iter().flat_map(every_scene));
    let plan: Vec<_> = match purpose {
        Purpose::Recorded => usual.take(SMALL.len()).collect(),
        Purpose::Host => usual.chain([(Bars, TENSOR), (Noise, LARGE[0])]).collect(),
        Purpose::Gpu => usual.chain(every_scene(TENSOR)).collect(),
        Purpose::Sanitizer => {
            vec![(Copies, TILES), (Noise, SINGLE), (Bars, TENSOR), (Photograph, TENSOR)]
        }
    };
    let each = |(turn, (scene, sizes))| case(row, scene, sizes, turn, purpose);
    let mut cases: Vec<_> = plan.into_iter().enumerate().map(each).collect();
    if purpose == Purpose::Gpu {
        // These turns ask for one match and for three, with no threshold.
        let turns = [0, 1].into_iter().cycle();
        cases.extend(turns.zip(LARGE.map(|sizes| (Noise, sizes))).map(each));
    }
    cases
}
