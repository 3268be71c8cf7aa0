//! Reductions, on random integers or on floats from 0 to 1.

use super::{Timed, random_bytes};
use crate::shape::Shape;
use rnpp_catalog::{Domain, Reduction, Type};
use rnpp_harness::call::Placement;
use rnpp_harness::number::encode;
use rnpp_harness::reduction::{Input, ROWS, is_core};
use std::cell::LazyCell;

const CORE_SIGNALS: [&str; 5] = ["2^10", "2^16", "2^20", "2^24", "2^28"];
const CORE_IMAGES: [&str; 6] =
    ["640x480", "1920x1080", "3840x2160", "16384x16384", "16x65535", "1048576x4"];

/// The number of values in a source or a mask before its pattern repeats.
const PERIOD: usize = 100_003;

pub fn functions() -> Vec<Timed> {
    ROWS.iter().map(timed).collect()
}

fn timed(row: &'static Reduction) -> Timed {
    let planes = LazyCell::new(|| {
        let planes = (1..).zip(row.planes()).map(|(seed, (element, _))| pattern(element, seed));
        planes.collect::<Vec<_>>()
    });
    let case = move |&Shape { size: [width, height], .. }: &Shape| {
        let input = Input { width, height, planes: planes.clone(), ..Input::default() };
        input.case(row, Placement::default())
    };
    let (is_core, timed) = (is_core(row), Timed::new(row.signature(), &[], case));
    Timed { usual: usual(row), share: if is_core { 4 } else { 2 }, is_core, ..timed }
}

fn pattern(element: Type, seed: u64) -> Vec<u8> {
    let (part, mut rng) = (element.part(), fastrand::Rng::with_seed(seed));
    if part.is_float() {
        encode(part, &(0..PERIOD).map(|_| rng.f64()).collect::<Vec<_>>())
    } else {
        random_bytes(PERIOD * part.bytes(), seed)
    }
}

/// A function other than the core ones has a medium and a large size.
fn usual(row: &Reduction) -> Vec<String> {
    // The large size is the smallest power of two at which the inputs take at least 256 MiB.
    let pixel_bytes = row.planes().into_iter().map(|(element, count)| element.bytes() * count);
    let power = 28 - pixel_bytes.sum::<usize>().ilog2();
    let both = |size: &str| [size.into(), format!("{size} roi")];
    match (row.domain(), is_core(row)) {
        (Domain::Signal, true) => CORE_SIGNALS.map(String::from).into(),
        (Domain::Signal, false) => vec!["2^20".into(), format!("2^{power}")],
        (Domain::Image, true) => CORE_IMAGES.into_iter().flat_map(both).collect(),
        (Domain::Image, false) => {
            let large = format!("{}x{}", 1 << power.div_ceil(2), 1 << (power / 2));
            both("1920x1080").into_iter().chain([large]).collect()
        }
    }
}
