//! Elementwise functions, and the running sum.

use super::Timed;
use crate::shape::Shape;
use rnpp_catalog::map::{self, Row};
use rnpp_catalog::{Direction, Element, Param, Role, Type};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::number::encode;

/// These functions are also timed on a large input whose sources are misaligned.
const SKEWED: [&str; 5] =
    ["nppsCopy_8u", "nppsAdd_8u_Sfs", "nppsMul_16s_Sfs", "nppsAdd_32f", "nppsConvert_16s32f"];

pub fn functions() -> Vec<Timed> {
    let elementwise = |row: Row| {
        let (usual, share) = (usual(&row), if row.layout.is_some() { 7 } else { 2 });
        let timed = Timed::new(row.signature.clone(), &[], move |shape| case(&row, shape.size));
        Timed { usual, share, ..timed }
    };
    let lengths = ["2^10", "2^16", "2^20", "2^23", "2^26", "2^28"];
    let running_sum = Timed::new(map::running_sum(), &lengths, running_sum);
    map::rows().into_iter().map(elementwise).chain([running_sum]).collect()
}

fn usual(row: &Row) -> Vec<String> {
    if row.layout.is_some() {
        return ["1920x1080", "8192x8192", "7999x8192 roi"].map(String::from).into();
    }
    // The large length is that at which the widest buffer takes 256 MiB.
    let widths = row.operands.iter().map(|operand| operand.element().bytes());
    let large = format!("2^{}", 28 - widths.fold(row.result.bytes(), usize::max).ilog2());
    let skewed = SKEWED.contains(&&*row.signature.name).then(|| format!("{large} skewed"));
    ["2^10".into(), "2^20".into(), large].into_iter().chain(skewed).collect()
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

fn case(row: &Row, size: [usize; 2]) -> Case {
    let mut case = Case::default().with_size("oSizeROI", size[0], size[1]);
    for &Param { name, role, element, direction, .. } in &row.signature.params {
        case = match (role, element) {
            (Role::Length, _) => case.with_int(name, size[0] as i64),
            (Role::Roi | Role::Step, _) => case,
            (Role::Destination, _) if direction == Direction::Out => {
                case.with_image(&name[1..], Buffer::output(row.result, row.channels(), size))
            }
            (Role::Source | Role::Destination, Element::Number(element)) => {
                let (seed, written) = (case.buffers.len() as u64, role == Role::Destination);
                let buffer = source(element, row.channels(), size, seed);
                case.with_image(&name[1..], Buffer { written, ..buffer })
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

fn running_sum(&Shape { size, .. }: &Shape) -> Case {
    Case::default()
        .with_int("nLength", size[0] as i64)
        .with_buffer("pSrc", source(Type::S32, 1, size, 0))
        .with_buffer("pDst", Buffer::output(Type::S32, 1, size))
        .with_buffer("pDeviceBuffer", Buffer::scratch(map::running_sum_query()))
}
