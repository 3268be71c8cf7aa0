//! Elementwise functions, and the running sum.

use super::{Shapes, Timed};
use rnpp_catalog::map::{self, Row};
use rnpp_catalog::{Direction, Element, Param, Role, Type};
use rnpp_harness::call::{Buffer, Case, Placement};
use rnpp_harness::number::encode;

/// Every signal function is timed at lengths of 2 to these powers.
const POWERS: [u32; 3] = [10, 20, 26];

/// These functions are also timed with their sources misaligned relative to the destination.
const SKEWED: [&str; 5] =
    ["nppsCopy_8u", "nppsAdd_8u_Sfs", "nppsMul_16s_Sfs", "nppsAdd_32f", "nppsConvert_16s32f"];

pub fn functions() -> Vec<Timed> {
    let elementwise = |row: Row| {
        Timed::new(row.signature.clone(), move |shapes| match (row.layout, shapes) {
            (Some(_), _) => images(&row, shapes),
            (None, Shapes::Only([width, height])) => {
                vec![case(&row, String::new(), [width * height, 1], Placement::default())]
            }
            (None, _) => signals(&row, shapes == Shapes::Every),
        })
    };
    let running_sum = Timed::new(map::running_sum(), running_sums);
    map::rows().into_iter().map(elementwise).chain([running_sum]).collect()
}

/// Returns a source of random values: integers over their whole range, or floats from 0.5 to 100.
fn source(element: Type, channels: usize, size: [usize; 2], seed: u64) -> Buffer {
    let mut rng = fastrand::Rng::with_seed(seed);
    let bytes = if element.is_float() {
        encode(element.part(), &[(); 8192].map(|()| 0.5 + 99.5 * rng.f64()))
    } else {
        (0..1 << 15).map(|_| rng.u8(..)).collect()
    };
    Buffer::source(element, channels, size, bytes)
}

/// `placement` applies to every buffer that is read. A buffer that is only written gets its padding
/// but not its offset.
fn case(row: &Row, name: String, size: [usize; 2], placement: Placement) -> Case {
    let mut case = Case::new(name).with_size("oSizeROI", size[0], size[1]);
    for &Param { name, role, element, direction, .. } in &row.signature.params {
        case = match (role, element) {
            (Role::Length, _) => case.with_int(name, size[0] as i64),
            (Role::Roi | Role::Step, _) => case,
            (Role::Destination, _) if direction == Direction::Out => {
                let placement = Placement { offset: 0, ..placement };
                let buffer = Buffer::output(row.result, row.channels(), size).placed(placement);
                case.with_image(&name[1..], buffer)
            }
            (Role::Source | Role::Destination, Element::Number(element)) => {
                let (seed, written) = (case.buffers.len() as u64, role == Role::Destination);
                let buffer = source(element, row.channels(), size, seed);
                case.with_image(&name[1..], Buffer { written, placement, ..buffer })
            }
            (_, Element::Number(element)) => {
                let level = if element.is_float() { 50.0 } else { 20_000.0 };
                let parts = if role == Role::Level { [level; 2] } else { [3.0, 2.0] };
                case.with_element(name, element, &parts)
            }
            (_, Element::Int) => case.with_int(name, 1),
            // Any other parameter is an enum, and gets its first value.
            _ => case.with_int(name, 0),
        };
    }
    case
}

fn signals(row: &Row, every_shape: bool) -> Vec<Case> {
    let name = &*row.signature.name;
    let widest =
        row.operands.iter().map(|o| o.element().bytes()).fold(row.result.bytes(), usize::max);
    let large = 28 - widest.ilog2();
    let mut powers = POWERS.to_vec();
    // Narrow types are also timed at the length that fills 256 MiB. By default the in-place
    // functions skip that length, because they use the same kernels.
    powers.extend((large > 26 && (every_shape || !name.contains("_I"))).then_some(large));
    let aligned =
        |power: u32| case(row, format!("2^{power}"), [1 << power, 1], Placement::default());
    let offset = Placement { offset: 1, ..Placement::default() };
    let skewed = || case(row, format!("2^{large} skewed"), [1 << large, 1], offset);
    powers
        .into_iter()
        .map(aligned)
        .chain((every_shape || SKEWED.contains(&name)).then(skewed))
        .collect()
}

fn images(row: &Row, shapes: Shapes) -> Vec<Case> {
    let dense = |[width, height]: [usize; 2]| {
        case(row, format!("{width}x{height}"), [width, height], Placement::default())
    };
    let padded = Placement { offset: 0, padding: 193, ..Placement::default() };
    let roi = case(row, "7999x8192 ROI".into(), [7999, 8192], padded);
    shapes.images().into_iter().map(dense).chain([roi]).collect()
}

fn running_sums(shapes: Shapes) -> Vec<Case> {
    let case = |length: usize| {
        let size = [length, 1];
        Case::new(format!("2^{}", length.ilog2()))
            .with_int("nLength", length as i64)
            .with_buffer("pSrc", source(Type::S32, 1, size, 0))
            .with_buffer("pDst", Buffer::output(Type::S32, 1, size))
            .with_buffer("pDeviceBuffer", Buffer::scratch(map::running_sum_query()))
    };
    match shapes {
        Shapes::Only([width, height]) => vec![case(width * height)],
        _ => [10, 16, 20, 23, 26, 28].map(|power| case(1 << power)).into(),
    }
}
