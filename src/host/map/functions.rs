//! Roots, exponentials, logarithms and other functions of a real number. They are evaluated in
//! double precision, so the last bit of a result may differ from a kernel's.

use super::elements::{Element, first_of};
use crate::job::map::Settings;
use std::f64::consts::PI;

/// Evaluates `function` in NPP's precision. The argument and the result are rounded to single
/// precision, unless the result has 64 bits or the source is a double.
fn in_precision<A: Element, D: Element>(a: A, function: impl Fn(f64) -> f64) -> f64 {
    if D::BITS == 64 || A::IS_FLOAT && A::BITS == 64 {
        return function(a.real());
    }
    f64::from(function(a.single().into()) as f32)
}

/// With an integer result, the root of a negative number is 0. It is the type's minimum instead if
/// the result has 64 bits, or if the source has 32 bits or more and the scale factor is 0.
pub fn sqrt<A: Element, D: Element>(settings: &Settings, a: A) -> D {
    let saturates = !D::IS_FLOAT && (D::BITS == 64 || A::BITS >= 32 && settings.scale == 0);
    let root = |a: f64| if saturates && a < 0.0 { f64::NEG_INFINITY } else { a.sqrt() };
    D::finish(settings, in_precision::<A, D>(a, root))
}

pub fn cube_root<A: Element, D: Element>(settings: &Settings, a: A) -> D {
    D::finish(settings, in_precision::<A, D>(a, f64::cbrt))
}

/// A floating-point result is clamped between the smallest normal number and the greatest finite
/// one. NaN gives the smallest normal number.
pub fn exp<A: Element, D: Element>(settings: &Settings, a: A) -> D {
    let (least, greatest) = match (D::IS_FLOAT, D::BITS) {
        (false, _) => (0.0, f64::INFINITY),
        (true, 32) => (f32::MIN_POSITIVE.into(), f32::MAX.into()),
        (true, _) => (f64::MIN_POSITIVE, f64::MAX),
    };
    D::finish(settings, in_precision::<A, D>(a, f64::exp).max(least).min(greatest))
}

/// With an integer result, the logarithm of a negative number is 0, or the type's minimum if the
/// scale factor is 0.
pub fn ln<A: Element, D: Element>(settings: &Settings, a: A) -> D {
    let saturates = !D::IS_FLOAT && settings.scale == 0;
    D::finish(settings, in_precision::<A, D>(a, |a| if saturates { a.max(0.0) } else { a }.ln()))
}

pub fn decibels<T: Element>(settings: &Settings, a: T) -> T {
    T::finish(settings, 10.0 * (in_precision::<T, T>(a, f64::log10) as f32))
}

pub fn arctan<F: Element>(_: &Settings, a: F) -> F {
    F::from_real(a.real().atan())
}

pub fn log1p<F: Element>(_: &Settings, a: F) -> F {
    F::from_real(a.real().ln_1p())
}

pub fn cos_pi<F: Element>(_: &Settings, a: F) -> F {
    /// The true value of pi minus the double `PI`.
    const REST_OF_PI: f64 = 1.224_646_799_147_353_2e-16;
    // Reduce the argument modulo 2, and then to its distance from the nearest multiple of 1/2. Both
    // steps are exact.
    let turn = a.real().abs() % 2.0;
    let quarters = (2.0 * turn).round();
    let rest = turn - quarters / 2.0;
    let angle = PI * rest;
    let lost = PI.mul_add(rest, -angle) + REST_OF_PI * rest;
    let (sin, cos) = angle.sin_cos();
    let (sin, cos) = (sin + lost * cos, cos - lost * sin);
    // `0.0 - sin` gives +0 where `-sin` would give -0.
    F::from_real([cos, 0.0 - sin, -cos, sin][quarters as usize % 4])
}

/// This and the other Cauchy functions exist only for 32f. They compute in doubles, where the
/// square of a float can neither overflow nor underflow.
pub fn cauchy<F: Element>(settings: &Settings, a: F) -> F {
    let ratio = a.real() / first_of::<F>(&settings.parameter).real();
    F::from_real((ratio * ratio).ln_1p() / 2.0)
}

pub fn cauchy_slope<F: Element>(settings: &Settings, a: F) -> F {
    cauchy_derivatives(settings, a)[0]
}

pub fn cauchy_derivatives<F: Element>(settings: &Settings, a: F) -> [F; 2] {
    let (x, width) = (a.real(), first_of::<F>(&settings.parameter).real());
    let squares = x * x + width * width;
    [x / squares, (width - x) * (width + x) / (squares * squares)].map(F::from_real)
}
