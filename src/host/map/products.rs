//! Products of real numbers.

use super::elements::{Element, Working, scaled_down};
use crate::job::map::Settings;

pub fn mul<A: Element, B: Element, D: Element>(settings: &Settings, a: A, b: B) -> D {
    match Working::of::<D>() {
        Working::Single => D::finish(settings, a.single() * b.single()),
        Working::Double => D::finish(settings, a.real() * b.real()),
        Working::Exact => D::finish_exactly(settings, a.integer() * b.integer()),
    }
}

pub fn add_product<A: Element, B: Element, C: Element, D: Element>(
    settings: &Settings,
    a: A,
    b: B,
    c: C,
) -> D {
    match Working::of::<D>() {
        Working::Single => D::finish(settings, a.single().mul_add(b.single(), c.single())),
        Working::Double => D::finish(settings, a.real().mul_add(b.real(), c.real())),
        Working::Exact => D::finish_exactly(settings, a.integer() * b.integer() + c.integer()),
    }
}

/// Returns the low bits of the scaled product, without saturating.
pub fn mul_wrapping<T: Element>(settings: &Settings, a: T, b: T) -> T {
    let product = a.integer() * b.integer();
    T::wrapping(match settings.scale {
        1.. => scaled_down(product, settings.scale),
        _ => product << T::BITS.min(settings.scale.unsigned_abs()),
    })
}

/// As in NPP, the product is first rounded to an integer by adding a half and truncating, unless
/// the scale factor is negative.
pub fn mul_rounded<D: Element>(settings: &Settings, a: f32, b: f32) -> D {
    let product = a * b;
    let whole = (product + 0.5f32.copysign(product)).trunc();
    D::finish(settings, if settings.scale < 0 { product } else { whole })
}

/// As in NPP, a scale factor of 0 rounds the product by adding a half in double precision and
/// truncating. NaN gives the type's minimum.
pub fn mul_long<D: Element>(settings: &Settings, a: D, b: f64) -> D {
    let value = match a.real() * b {
        product if product.is_nan() => f64::NEG_INFINITY,
        product if settings.scale == 0 => product + 0.5f64.copysign(product),
        product => product,
    };
    D::finish(settings, value)
}
