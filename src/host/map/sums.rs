//! Sums, differences and absolute values.

use super::elements::{Element, Working};
use crate::job::map::Settings;

pub fn add<A: Element, B: Element, D: Element>(settings: &Settings, a: A, b: B) -> D {
    match Working::of::<D>() {
        Working::Single => D::finish(settings, a.single() + b.single()),
        Working::Double => D::finish(settings, a.real() + b.real()),
        Working::Exact => D::finish_exactly(settings, a.integer() + b.integer()),
    }
}

pub fn sub<A: Element, B: Element, D: Element>(settings: &Settings, a: A, b: B) -> D {
    match Working::of::<D>() {
        Working::Single => D::finish(settings, a.single() - b.single()),
        Working::Double => D::finish(settings, a.real() - b.real()),
        Working::Exact => D::finish_exactly(settings, a.integer() - b.integer()),
    }
}

/// As in NPP, -0 is left unchanged.
pub fn abs<T: Element>(_: &Settings, a: T) -> T {
    if a.real() < 0.0 { T::from_real(-a.real()) } else { a }
}
