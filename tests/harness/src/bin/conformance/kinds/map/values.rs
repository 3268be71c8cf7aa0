//! Edge values and seeded random ones, of any type.

use fastrand::Rng;
use rnpp_catalog::Type;
use rnpp_harness::number::{self, Number};

/// The values of a real type at which rounding, saturation or range change.
pub fn edges(part: Type) -> Vec<Number> {
    let bits = 8 * part.bytes() as u32;
    if part.is_float() {
        let tiny = if bits == 32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
        let ties = [0.0, 0.499_999_97, 0.5, 1.0, 1.5, 2.5, 3.0, 4.0, 127.5, 255.5, 32767.5];
        let ends = [2f64.powi(31), 2f64.powi(63), 1e30, 1e-30, tiny, tiny / 8.0];
        let sizes = ties.into_iter().chain(ends).chain([number::range(part).1, f64::INFINITY]);
        let all = sizes.flat_map(|size| [size, -size]).chain([f64::NAN]);
        return all.map(|value| Number::new(part, value)).collect();
    }
    let around = |power: u32| [-2, -1, 0, 1].map(|step| (1i128 << power) + step);
    let large = [bits / 2, bits - 2, bits - 1].into_iter().flat_map(around);
    let all = (0..8).chain([10, 12, 100]).chain(large).flat_map(|size| [size, -size]);
    all.map(|value| Number::decode(part, &value.to_le_bytes()[..part.bytes()])).collect()
}

/// Of any magnitude, though mostly of one that does not saturate.
pub fn random(part: Type, rng: &mut Rng) -> Number {
    if part.is_float() {
        let (unit, exponents) = (2.0 * rng.f64() - 1.0, if part == Type::F32 { 127 } else { 1023 });
        let value = match rng.u8(..8) {
            0 | 1 => f64::from(rng.i32(-600..600)) / 4.0,
            2 | 3 => unit * 2f64.powi(rng.i32(-8..36)),
            4 => unit * 2f64.powi(rng.i32(-exponents..exponents)),
            _ => 8.0 * unit,
        };
        return Number::new(part, value);
    }
    let (any, bits) =
        (Number::decode(part, &rng.u64(..).to_le_bytes()[..part.bytes()]), part.bytes() as u32 * 8);
    let shift = [0, rng.u32(..bits), rng.u32(..bits), bits - 6][rng.usize(..4)];
    Number::Int(any.bits() as i64 >> shift)
}

/// The parts of `count` elements, of which one in five is an edge value.
pub fn mixed(element: Type, count: usize, rng: &mut Rng) -> Vec<Number> {
    let (part, edges) = (element.part(), edges(element.part()));
    let one =
        |_| if rng.u8(..5) == 0 { edges[rng.usize(..edges.len())] } else { random(part, rng) };
    (0..count * element.bytes() / part.bytes()).map(one).collect()
}
