//! Reductions, on random integers or on floats from 0 to 1.

use super::{Shapes, Timed, random_bytes};
use rnpp_catalog::{Domain, Reduction, Type};
use rnpp_harness::call::{Case, Placement};
use rnpp_harness::number::encode;
use rnpp_harness::reduction::{Input, ROWS, is_core};

const VIDEO: [[usize; 2]; 3] = [[640, 480], [1920, 1080], [3840, 2160]];
const OTHER_IMAGES: [[usize; 2]; 3] = [[16384, 16384], [16, 65535], [1_048_576, 4]];

/// A padded ROI starts this many pixels into rows whose step is a multiple of [`PITCH`].
const ROI_OFFSET: usize = 5;
const PITCH: usize = 256;

/// The number of values in a source or a mask before its pattern repeats.
const PERIOD: usize = 100_003;

/// Each further source or mask is offset by `skew` more pixels than the one before it.
pub fn functions(skew: usize) -> Vec<Timed> {
    let timed = |row: &'static Reduction| Timed {
        every_way: is_core(row),
        ..Timed::new(row.signature(), move |shapes| cases(row, shapes, skew))
    };
    ROWS.iter().map(timed).collect()
}

fn pattern(element: Type, seed: u64) -> Vec<u8> {
    let (part, mut rng) = (element.part(), fastrand::Rng::with_seed(seed));
    if part.is_float() {
        encode(part, &(0..PERIOD).map(|_| rng.f64()).collect::<Vec<_>>())
    } else {
        random_bytes(PERIOD * part.bytes(), seed)
    }
}

/// The core functions (see `is_core`) are timed on every shape. By default, the others are timed
/// only on a medium and a large size.
fn cases(row: &Reduction, shapes: Shapes, skew: usize) -> Vec<Case> {
    let planes = (1..).zip(row.planes()).map(|(seed, (element, _))| pattern(element, seed));
    let input = Input { planes: planes.collect(), ..Input::default() };
    let case = |name, [width, height]: [usize; 2], padded: bool| {
        let mut case = Input { width, height, ..input.clone() }.case(row, Placement::default());
        for (index, (_, plane)) in case.buffers.iter_mut().take(input.planes.len()).enumerate() {
            plane.placement.offset = index * skew;
            if padded {
                let pixels = PITCH >> plane.pixel_bytes().trailing_zeros();
                plane.placement.offset += ROI_OFFSET;
                plane.placement.padding = (width + 2 * ROI_OFFSET).next_multiple_of(pixels) - width;
            }
        }
        Case { name, ..case }
    };
    let signal = |power: u32| case(format!("2^{power}"), [1 << power, 1], false);
    let image = |[width, height]: [usize; 2], padded| {
        let name = format!("{width}x{height}{}", if padded { " roi" } else { "" });
        case(name, [width, height], padded)
    };
    // The large size is the smallest power of two at which the inputs take at least 256 MiB.
    let pixel_bytes = row.planes().into_iter().map(|(element, count)| element.bytes() * count);
    let power = 28 - pixel_bytes.sum::<usize>().ilog2();
    let every = shapes == Shapes::Every || is_core(row);
    match (row.domain(), shapes) {
        (Domain::Signal, Shapes::Only([width, height])) => vec![image([width * height, 1], false)],
        (Domain::Image, Shapes::Only(size)) => vec![image(size, false)],
        (Domain::Signal, _) if every => [10, 16, 20, 24, 28].map(signal).into(),
        (Domain::Signal, _) => vec![signal(20), signal(power)],
        (Domain::Image, _) if every => (VIDEO.into_iter().chain(OTHER_IMAGES))
            .flat_map(|size| [image(size, false), image(size, true)])
            .collect(),
        (Domain::Image, _) => vec![
            image(VIDEO[1], false),
            image(VIDEO[1], true),
            image([1 << power.div_ceil(2), 1 << (power / 2)], false),
        ],
    }
}
