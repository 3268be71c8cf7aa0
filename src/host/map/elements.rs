//! Element types, and how values become results: scaling, rounding and saturation.

use crate::job::map::Settings;
use crate::types::{Npp16sc, Npp32fc, Npp32sc, Npp64fc};
use rnpp_catalog::map::Rounding;

/// A real element type. Its conversions behave like Rust's `as` casts.
pub trait Element: Copy + PartialOrd {
    const IS_FLOAT: bool;
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// The type's least and greatest values. They are meaningful only for integer types.
    const RANGE: (i128, i128);

    fn real(self) -> f64;
    fn integer(self) -> i128;
    fn from_real(value: f64) -> Self;
    fn wrapping(value: i128) -> Self;

    /// Converts to single precision, in which NPP does most of its arithmetic.
    fn single(self) -> f32 {
        if Self::IS_FLOAT || Self::BITS < 64 { self.real() as f32 } else { self.integer() as f32 }
    }

    fn saturating(value: i128) -> Self {
        Self::wrapping(value.clamp(Self::RANGE.0, Self::RANGE.1))
    }

    /// Converts a computed value to a result of this type. A floating-point result is not scaled.
    /// An integer result is scaled, rounded and saturated, and NaN becomes 0.
    fn finish(settings: &Settings, value: impl Into<f64>) -> Self {
        if Self::IS_FLOAT {
            return Self::from_real(value.into());
        }
        let value = scaled(settings, value.into());
        Self::from_real(match settings.rounding {
            Rounding::Even => value.round_ties_even(),
            Rounding::Away => value.round(),
            Rounding::Zero => value,
        })
    }

    /// Applies the scale factor to an exact integer of at most 65 bits, rounds with ties to even,
    /// and saturates the result.
    fn finish_exactly(settings: &Settings, value: i128) -> Self {
        Self::saturating(match settings.scale {
            1.. => scaled_down(value, settings.scale),
            _ => Self::saturating(value).integer() << Self::BITS.min(settings.scale.unsigned_abs()),
        })
    }
}

macro_rules! elements {
    ($is_float:literal: $($element:ty),*) => {
        $(impl Element for $element {
            const IS_FLOAT: bool = $is_float;
            const RANGE: (i128, i128) = (Self::MIN as i128, Self::MAX as i128);

            fn real(self) -> f64 {
                self as f64
            }

            fn integer(self) -> i128 {
                self as i128
            }

            fn from_real(value: f64) -> Self {
                value as Self
            }

            fn wrapping(value: i128) -> Self {
                value as Self
            }
        })*
    };
}

elements!(false: u8, i8, u16, i16, u32, i32, i64);
elements!(true: f32, f64);

pub fn scaled(settings: &Settings, value: f64) -> f64 {
    value * settings.wide_factors[0] * settings.wide_factors[1]
}

/// Returns `value` times 2^-`scale`, rounded with ties to even. `scale` must be positive.
pub fn scaled_down(value: i128, scale: i32) -> i128 {
    let scale = scale.min(100);
    (value + (1 << (scale - 1)) - 1 + (value >> scale & 1)) >> scale
}

/// The precision in which sums and products are computed.
pub enum Working {
    Single,
    Double,
    Exact,
}

impl Working {
    /// Returns the precision for a result of type `D`. As in NPP, 8-bit and 16-bit integers are
    /// computed in single precision.
    pub fn of<D: Element>() -> Working {
        match (D::IS_FLOAT, D::BITS) {
            (true, 64) => Working::Double,
            (true, _) | (false, ..32) => Working::Single,
            _ => Working::Exact,
        }
    }
}

pub trait Complex: Copy {
    type Part: Element;

    fn new(parts: [Self::Part; 2]) -> Self;
    fn parts(self) -> [Self::Part; 2];
}

macro_rules! complexes {
    ($($complex:ty => $part:ty),*) => {
        $(impl Complex for $complex {
            type Part = $part;

            fn new([re, im]: [$part; 2]) -> Self {
                Self { re, im }
            }

            fn parts(self) -> [$part; 2] {
                [self.re, self.im]
            }
        })*
    };
}

complexes!(Npp16sc => i16, Npp32sc => i32, Npp32fc => f32, Npp64fc => f64);

/// Reads the first element of [`Settings::constant`] or [`Settings::parameter`].
pub fn first_of<T: Element>(words: &[u32; 4]) -> T {
    // SAFETY: every `Element` is a primitive number of at most 16 bytes, so the read stays inside
    // `words` and any bit pattern is valid.
    unsafe { words.as_ptr().cast::<T>().read_unaligned() }
}

/// Reads the first complex number of [`Settings::constant`] or [`Settings::parameter`].
pub fn first_complex_of<T: Complex>(words: &[u32; 4]) -> T {
    // SAFETY: every `Complex` is a pair of primitive numbers of at most 16 bytes in all, so the
    // read stays inside `words` and any bit pattern is valid.
    unsafe { words.as_ptr().cast::<T>().read_unaligned() }
}
