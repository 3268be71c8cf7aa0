//! Floating-point helpers for complex arithmetic. Values are held in doubles and rounded to the
//! element's precision wherever the kernels round, so the results are bit-identical to theirs
//! unless a part is negligible beside the modulus.

use super::elements::Element;

/// Rounds `value` to the precision of `F`. Integer types round to single precision.
pub fn rounded<F: Element>(value: f64) -> f64 {
    if F::IS_FLOAT && F::BITS == 64 { value } else { f64::from(value as f32) }
}

/// A fused multiply-add: `a * b + c` with a single rounding, in the precision of `F`.
fn fused<F: Element>(a: f64, b: f64, c: f64) -> f64 {
    if F::BITS == 64 { a.mul_add(b, c) } else { (a as f32).mul_add(b as f32, c as f32).into() }
}

pub fn product<F: Element>([a, b]: [f64; 2], [c, d]: [f64; 2]) -> [f64; 2] {
    [fused::<F>(a, c, -(b * d)), fused::<F>(a, d, b * c)]
}

pub fn squares<F: Element>([x, y]: [f64; 2]) -> f64 {
    fused::<F>(x, x, y * y)
}

pub fn integer_modulus<P: Element>(parts: [P; 2]) -> f32 {
    squares::<f32>(parts.map(Element::real)).sqrt() as f32
}

/// The two parts of a complex number, multiplied by `factor` so that the sum of their squares
/// neither overflows nor underflows. `factor` is a power of four, so its square root is exact.
pub struct Balanced {
    pub parts: [f64; 2],
    pub factor: f64,
    pub squares: f64,
}

impl Balanced {
    pub fn new<F: Element>(pair: [F; 2]) -> Balanced {
        let (limit, step) = if F::BITS == 64 { (450, 700) } else { (50, 100) };
        let factor = match pair[0].real().abs().max(pair[1].real().abs()) {
            larger if larger > 2f64.powi(limit) => 2f64.powi(-step),
            larger if larger < 2f64.powi(-limit) => 2f64.powi(step),
            _ => 1.0,
        };
        let [x, y] = pair.map(|part| rounded::<F>(part.real() * factor));
        Balanced { parts: [x, y], factor, squares: squares::<F>([x, y]) }
    }
}
