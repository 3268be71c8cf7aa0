//! Quotients of real numbers. With an integer result, x/0 saturates and 0/0 is 0.

use super::elements::{Element, first_of, scaled};
use super::floats::rounded;
use crate::job::map::Settings;

pub fn div<T: Element>(settings: &Settings, a: T, b: T) -> T {
    T::finish(settings, rounded::<T>(a.real() / b.real()))
}

/// Divides 32-bit integers. As in NPP, the result is truncated if the scale factor is 2 or more,
/// except that a scale factor of 2 still rounds negative quotients.
pub fn div_wide<A: Element, B: Element, D: Element>(settings: &Settings, a: A, b: B) -> D {
    // Once the scaled dividend can pass 2^51, a double may round a quotient to a tie that it only
    // comes close to.
    if settings.scale < -20 && b.integer() != 0 {
        let dividend = (a.integer() * b.integer().signum()) << (-settings.scale).min(64);
        let divisor = b.integer().abs();
        let (floor, rest) = (dividend.div_euclid(divisor), dividend.rem_euclid(divisor));
        return D::saturating(floor + i128::from(2 * rest + (floor & 1) > divisor));
    }
    let value = a.real() / b.real();
    if settings.scale > 2 || settings.scale == 2 && value > 0.0 {
        return D::from_real(scaled(settings, value));
    }
    D::finish(settings, value)
}

/// NPP multiplies by the divisor's reciprocal, which is accurate only if the divisor and its
/// reciprocal are both normal numbers. This does the same in that range, and divides outside it.
pub fn normalize<F: Element>(settings: &Settings, a: F, offset: F) -> F {
    let least = if F::BITS == 64 { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
    let divisor = first_of::<F>(&settings.parameter).real();
    let difference = rounded::<F>(a.real() - offset.real());
    if (least..=1.0 / least).contains(&divisor.abs()) {
        return F::from_real(difference * rounded::<F>(1.0 / divisor));
    }
    F::from_real(difference / divisor)
}

/// As in NPP, this multiplies by the divisor's reciprocal if the scale factor is negative, and
/// otherwise divides.
fn normalized<T: Element>(settings: &Settings, a: T, offset: T) -> f32 {
    let difference = a.single() - offset.single();
    let divisor = first_of::<i32>(&settings.parameter).single();
    if settings.scale < 0 { difference * divisor.recip() } else { difference / divisor }
}

pub fn normalize_integer<T: Element>(settings: &Settings, a: T, offset: T) -> T {
    T::finish(settings, normalized(settings, a, offset))
}

/// Normalises one part of a complex number. For a positive scale factor, NPP truncates the quotient
/// and then scales it with ties towards +infinity. Adding 0.25 breaks the ties that way.
pub fn normalize_part<T: Element>(settings: &Settings, a: T, offset: T) -> T {
    let value = normalized(settings, a, offset);
    T::finish(settings, if settings.scale > 0 { value.trunc() + 0.25 } else { value })
}
