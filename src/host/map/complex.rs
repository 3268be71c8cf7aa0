//! Products, quotients, roots and moduli of complex numbers.

use super::elements::{Complex, Element};
use super::floats::{Balanced, integer_modulus, product, rounded, squares};
use super::products::mul;
use crate::job::map::Settings;

fn reals<T: Complex>(z: T) -> [f64; 2] {
    z.parts().map(Element::real)
}

fn integers<T: Complex>(z: T) -> [i128; 2] {
    z.parts().map(Element::integer)
}

fn finish<T: Complex>(settings: &Settings, parts: [impl Into<f64>; 2]) -> T {
    T::new(parts.map(|part| T::Part::finish(settings, part)))
}

fn exact_product([a, b]: [i128; 2], [c, d]: [i128; 2]) -> [i128; 2] {
    [a * c - b * d, a * d + b * c]
}

pub fn mul_exactly<T: Complex>(settings: &Settings, a: T, b: T) -> T {
    let exact = exact_product(integers(a), integers(b));
    T::new(exact.map(|part| T::Part::finish_exactly(settings, part)))
}

/// As in NPP, 16sc values are multiplied in single precision, unless the scale factor is 0.
pub fn mul_complex<T: Complex>(settings: &Settings, a: T, b: T) -> T {
    if !T::Part::IS_FLOAT && settings.scale == 0 {
        return mul_exactly(settings, a, b);
    }
    finish(settings, product::<T::Part>(reals(a), reals(b)))
}

pub fn mul_real_complex<T: Complex>(settings: &Settings, a: T::Part, b: T) -> T {
    T::new(b.parts().map(|part| mul(settings, a, part)))
}

pub fn add_complex_product<T: Complex>(settings: &Settings, a: T, b: T, c: T) -> T {
    // In this order, the same products are fused as in NPP.
    let (term, c) = (product::<T::Part>(reals(b), reals(a)), reals(c));
    finish(settings, [term[0] + c[0], term[1] + c[1]])
}

pub fn div_complex<T: Complex>(settings: &Settings, a: T, b: T) -> T {
    let (top, bottom) = (Balanced::new(a.parts()), Balanced::new(b.parts()));
    let above = product::<T::Part>([bottom.parts[0], -bottom.parts[1]], top.parts);
    let part = |above: f64| match rounded::<T::Part>(above / bottom.squares) {
        // Equal scaling factors cancel and are skipped, because the multiplication alone could
        // overflow or underflow.
        value if top.factor == bottom.factor => value,
        value => value * bottom.factor / top.factor,
    };
    finish(settings, above.map(part))
}

/// With a scale factor of 0, the quotient is computed exactly and then truncated. Otherwise it is
/// computed in single precision. Division by zero gives 0.
pub fn div_complex_integer<T: Complex>(settings: &Settings, a: T, b: T) -> T {
    if settings.scale != 0 {
        let [re, im] = reals(b);
        let above = product::<f32>([re, -im], reals(a));
        return finish(settings, above.map(|part| (part / squares::<f32>([re, im])) as f32));
    }
    let [re, im] = integers(b);
    let below = (re * re + im * im).max(1);
    T::new(exact_product(integers(a), [re, -im]).map(|part| T::Part::saturating(part / below)))
}

/// Returns the square root of `square`, given the magnitudes of the root's larger and smaller
/// parts. As in NPP, -0 counts as positive.
fn oriented(larger: f64, smaller: f64, square: [f64; 2]) -> [f64; 2] {
    let [re, im] = if square[0] < 0.0 { [smaller, larger] } else { [larger, smaller] };
    [re, if square[1] < 0.0 { -im } else { im }]
}

pub fn sqrt_complex<T: Complex>(settings: &Settings, a: T) -> T {
    let (z, im) = (Balanced::new(a.parts()), reals(a)[1]);
    let larger = ((z.squares.sqrt() + z.parts[0].abs()) / 2.0).sqrt() / z.factor.sqrt();
    let is_plain = larger != 0.0 && !im.is_infinite();
    let smaller = if is_plain { im.abs() / (2.0 * larger) } else { larger };
    finish(settings, oriented(larger, smaller, reals(a)))
}

/// NPP computes the smaller part of the root by a subtraction, which is too inaccurate to be scaled
/// up. For a negative scale factor, that part is therefore computed by a division.
pub fn sqrt_complex_integer<T: Complex>(settings: &Settings, a: T) -> T {
    let (size, [along, across]) = (integer_modulus(a.parts()), a.parts().map(|x| x.single().abs()));
    let larger = ((size + along) / 2.0).sqrt();
    let smaller =
        if settings.scale < 0 { across / (2.0 * larger) } else { ((size - along) / 2.0).sqrt() };
    finish(settings, oriented(larger.into(), smaller.into(), reals(a)))
}

pub fn magnitude<F: Element>(_: &Settings, a: [F; 2]) -> F {
    let z = Balanced::new(a);
    F::from_real(rounded::<F>(z.squares.sqrt()) / z.factor)
}

pub fn magnitude_squared<F: Element>(_: &Settings, a: [F; 2]) -> F {
    F::from_real(squares::<F>(a.map(Element::real)))
}
