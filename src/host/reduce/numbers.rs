//! Element types, and the wider types in which their arithmetic is exact.

use super::bytes;
use super::results::Scalar;
use crate::types::{Npp16sc, Npp32fc, Npp32sc, Npp64fc, Npp64sc};
use std::ops::{Add, Mul, Neg, Sub};

/// An ordered type, with its extreme values.
pub trait Ordered: Copy + Default + PartialOrd {
    /// The lowest value, which is minus infinity for floats.
    const BOTTOM: Self;
    /// The greatest value, which is infinity for floats.
    const TOP: Self;
    /// The least and the greatest finite value.
    const FINITE: (Self, Self);

    fn scalar(self) -> Scalar;

    fn real(self) -> f64 {
        self.scalar().real()
    }
}

macro_rules! ordered {
    ($variant:ident, $bottom:ident, $top:ident: $($number:ty),*) => {
        $(impl Ordered for $number {
            const BOTTOM: Self = Self::$bottom;
            const TOP: Self = Self::$top;
            const FINITE: (Self, Self) = (Self::MIN, Self::MAX);

            fn scalar(self) -> Scalar {
                Scalar::$variant(self.into())
            }
        })*
    };
}

ordered!(Int, MIN, MAX: u8, i8, u16, i16, u32, i32, i64, i128);
ordered!(Real, NEG_INFINITY, INFINITY: f32, f64);

/// A signed type in which sums and products are computed.
pub trait Number:
    Ordered + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// A type that is wide enough for the sum of these over any input.
    type Wide: Number + From<Self>;

    fn magnitude(self) -> Self;
}

macro_rules! numbers {
    ($($number:ty => $wide:ty),*) => {
        $(impl Number for $number {
            type Wide = $wide;

            fn magnitude(self) -> Self {
                self.abs()
            }
        })*
    };
}

numbers!(i32 => i128, i64 => i128, i128 => i128, f64 => f64);

/// A real element.
pub trait Real: Ordered {
    /// A type that is wide enough for the sum of a strip's elements, or of their differences.
    type Linear: Number + From<Self>;
    /// A type that is wide enough for a strip's sum of products of two elements or two differences.
    type Product: Number + From<Self>;

    /// The sum of a strip, if there is a faster way than to add its elements one by one.
    fn quick_total(_: &[Self]) -> Option<Self::Linear> {
        None
    }
}

macro_rules! reals {
    ($($($real:ty)|+ => $linear:ty, $product:ty;)*) => {
        $($(impl Real for $real {
            type Linear = $linear;
            type Product = $product;
        })+)*
    };
}

impl Real for u8 {
    type Linear = i32;
    type Product = i32;

    fn quick_total(strip: &[u8]) -> Option<i32> {
        Some(bytes::sum(strip))
    }
}

reals! {
    i8 => i32, i32;
    u16 | i16 => i32, i64;
    u32 | i32 => i64, i128;
    i64 => i128, i128;
    f32 | f64 => f64, f64;
}

/// A complex element.
pub trait Complex: Copy {
    type Part: Real;

    fn parts(self) -> (Self::Part, Self::Part);
}

macro_rules! complexes {
    ($($complex:ty => $part:ty),*) => {
        $(impl Complex for $complex {
            type Part = $part;

            fn parts(self) -> ($part, $part) {
                (self.re, self.im)
            }
        })*
    };
}

complexes!(Npp16sc => i16, Npp32sc => i32, Npp64sc => i64, Npp32fc => f32, Npp64fc => f64);
