//! Bitwise operations and shifts.

use super::elements::Element;
use crate::job::map::Settings;
use std::ops::{BitAnd, BitOr, BitXor};

pub fn and<T: BitAnd<Output = T>>(_: &Settings, a: T, b: T) -> T {
    a & b
}

pub fn or<T: BitOr<Output = T>>(_: &Settings, a: T, b: T) -> T {
    a | b
}

pub fn xor<T: BitXor<Output = T>>(_: &Settings, a: T, b: T) -> T {
    a ^ b
}

/// Returns the shift count, capped at 32. A count that is negative, or at least the element's
/// width, shifts all of the bits out.
fn count(settings: &Settings) -> u32 {
    settings.parameter[0].min(32)
}

pub fn shift_left<T: Element>(settings: &Settings, a: T) -> T {
    T::wrapping(a.integer() << count(settings))
}

pub fn shift_right<T: Element>(settings: &Settings, a: T) -> T {
    T::wrapping(a.integer() >> count(settings))
}
