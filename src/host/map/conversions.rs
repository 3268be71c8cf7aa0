//! Copies and type conversions.

use super::elements::{Element, scaled};
use crate::job::map::Settings;
use rnpp_catalog::map::Rounding;

pub fn copy<T>(_: &Settings, a: T) -> T {
    a
}

pub fn convert<A: Element, D: Element>(settings: &Settings, a: A) -> D {
    let value = if A::BITS == 64 || D::BITS == 64 { a.real() } else { a.single().into() };
    if D::IS_FLOAT {
        return D::from_real(scaled(settings, value));
    }
    // NaN converts to 0, except from a double to a 32-bit or 64-bit integer, where it converts to
    // the type's minimum.
    let saturates = A::BITS == 64 && D::BITS >= 32 && value.is_nan();
    D::finish(settings, if saturates { f64::NEG_INFINITY } else { value })
}

/// Converts from 64s. For this source type, NPP's `NPP_RND_FINANCIAL` rounds ties towards +infinity
/// instead of away from zero.
pub fn convert_long<D: Element>(settings: &Settings, a: i64) -> D {
    let (a, scale) = (i128::from(a), settings.scale.min(100));
    match settings.rounding {
        Rounding::Away if scale > 0 => D::saturating((a + (1 << (scale - 1))) >> scale),
        Rounding::Zero if scale > 0 => D::saturating(a.signum() * (a.abs() >> scale)),
        _ => D::finish_exactly(settings, a),
    }
}
