//! Quotients of real numbers. In integers x/0 saturates, and 0/0 is 0.

use super::elements::{Element, first_of, scaled};
use super::floats::rounded;
use crate::job::map::Settings;

pub fn div<T: Element>(settings: &Settings, a: T, b: T) -> T {
    T::finish(settings, rounded::<T>(a.real() / b.real()))
}

/// From a scale factor of 2 on NPP truncates, but at 2 it still rounds negative quotients.
pub fn div_wide<A: Element, B: Element, D: Element>(settings: &Settings, a: A, b: B) -> D {
    let value = a.real() / b.real();
    if settings.scale > 2 || settings.scale == 2 && value > 0.0 {
        return D::from_real(scaled(settings, value));
    }
    D::finish(settings, value)
}

/// NPP multiplies by the reciprocal, which is right only where that has its full precision.
pub fn normalize<F: Element>(settings: &Settings, a: F, offset: F) -> F {
    let least = if F::BITS == 64 { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() };
    let divisor = first_of::<F>(&settings.parameter).real();
    let difference = rounded::<F>(a.real() - offset.real());
    if (least..=1.0 / least).contains(&divisor.abs()) {
        return F::from_real(difference * rounded::<F>(1.0 / divisor));
    }
    F::from_real(difference / divisor)
}

/// NPP multiplies by the reciprocal if it scales up, and otherwise divides.
fn normalized<T: Element>(settings: &Settings, a: T, offset: T) -> f32 {
    let difference = a.single() - offset.single();
    let divisor = first_of::<i32>(&settings.parameter).single();
    if settings.scale < 0 { difference * divisor.recip() } else { difference / divisor }
}

pub fn normalize_integer<T: Element>(settings: &Settings, a: T, offset: T) -> T {
    T::finish(settings, normalized(settings, a, offset))
}

/// For the parts of a complex number, NPP scales down the truncated quotient with ties upwards.
pub fn normalize_part<T: Element>(settings: &Settings, a: T, offset: T) -> T {
    let value = normalized(settings, a, offset);
    T::finish(settings, if settings.scale > 0 { value.trunc() + 0.25 } else { value })
}
