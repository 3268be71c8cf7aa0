//! The distance between two elements, from which norms and errors are computed. An element's
//! magnitude is its distance from zero.

use super::bytes;
use super::monoids::{Add, Monoid, already_wide};
use super::numbers::{Complex, Number, Ordered, Real};
use super::results::Scalar;
use crate::types::{Npp16sc, Npp32fc, Npp32sc, Npp64fc, Npp64sc};
use rnpp_catalog::Statistic;

pub trait Measurable: Copy {
    const ZERO: Self;
    /// The narrowest type that holds an element's magnitude, so that a vector holds the most.
    type Magnitude: Ordered;
    type Size: Number;
    type Square: Monoid<Wide: SumOfSquares>;

    fn absolute(self) -> Self::Magnitude;
    /// Returns the absolute value, or the modulus, of the difference. It is NaN if any part is NaN.
    fn distance(self, other: Self) -> Self::Size;
    fn squared_distance(self, other: Self) -> Self::Square;

    /// The sum of a strip's magnitudes, if there is a faster way than to add them one by one.
    fn quick_sum(_: &[Self]) -> Option<Self::Size> {
        None
    }

    /// The same for their squares.
    fn quick_squares(_: &[Self]) -> Option<Self::Square> {
        None
    }
}

pub trait SumOfSquares {
    fn summarise(self, statistic: Statistic, count: u64) -> Scalar;
}

impl<N: Number> SumOfSquares for Add<N> {
    fn summarise(self, statistic: Statistic, count: u64) -> Scalar {
        self.0.scalar().summarise(statistic, count)
    }
}

fn difference<T: Real>(a: T, b: T) -> T::Linear {
    T::Linear::from(a) - b.into()
}

fn square<T: Real>(a: T, b: T) -> Add<T::Product> {
    let difference = T::Product::from(a) - b.into();
    Add(difference * difference)
}

macro_rules! reals {
    ($square:ty = $how:expr; $($real:ty => $magnitude:ty $({ $($more:item)* })?),*) => {
        $(impl Measurable for $real {
            const ZERO: Self = 0 as Self;
            type Magnitude = $magnitude;
            type Size = <Self as Real>::Linear;
            type Square = $square;

            fn absolute(self) -> $magnitude {
                self.distance(Self::ZERO) as $magnitude
            }

            fn distance(self, other: Self) -> Self::Size {
                difference(self, other).magnitude()
            }

            fn squared_distance(self, other: Self) -> Self::Square {
                $how(self, other)
            }

            $($($more)*)?
        })*
    };
}

reals! {
    Add<<Self as Real>::Product> = square;
    u8 => u8 {
        fn quick_sum(strip: &[u8]) -> Option<i32> {
            Some(bytes::sum(strip))
        }

        fn quick_squares(strip: &[u8]) -> Option<Add<i32>> {
            Some(Add(bytes::sum_of_squares(strip)))
        }
    },
    i8 => u8, u16 => u16, i16 => u16, u32 => u32, i32 => u32, f32 => f32
}
reals! {
    ScaledSquares = |a: Self, b| ScaledSquares::of(difference(a, b).real(), 0.0);
    i64 => i128, f64 => f64
}

macro_rules! complexes {
    ($square:ty = $how:expr; $($complex:ident),*) => {
        $(impl Measurable for $complex {
            const ZERO: Self = $complex { re: 0 as _, im: 0 as _ };
            type Magnitude = f64;
            type Size = f64;
            type Square = $square;

            fn absolute(self) -> f64 {
                self.distance(Self::ZERO)
            }

            fn distance(self, other: Self) -> f64 {
                self.squared_distance(other).summarise(Statistic::Root, 1).real()
            }

            fn squared_distance(self, other: Self) -> Self::Square {
                let ((a, b), (c, d)) = (self.parts(), other.parts());
                $how(difference(a, c).real(), difference(b, d).real())
            }
        })*
    };
}

complexes!(Add<f64> = |re, im| Add(re * re + im * im); Npp16sc, Npp32sc, Npp64sc, Npp32fc);
complexes!(ScaledSquares = ScaledSquares::of; Npp64fc);

/// A sum of squares of doubles, which can exceed the range of a double. The values were multiplied
/// by `scale` before they were squared. It is 1, or a power of two that brings very small or very
/// large values into range.
#[derive(Clone, Copy)]
pub struct ScaledSquares {
    scale: f64,
    sum: f64,
}

const fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl ScaledSquares {
    fn of(re: f64, im: f64) -> ScaledSquares {
        let square = |scale: f64| (re * scale) * (re * scale) + (im * scale) * (im * scale);
        let scale = match square(1.0) {
            plain if plain < two_to(-900) => two_to(600),
            plain if plain < two_to(900) => 1.0,
            _ => two_to(-600),
        };
        ScaledSquares { scale, sum: square(scale) }
    }
}

impl Default for ScaledSquares {
    fn default() -> Self {
        ScaledSquares::of(0.0, 0.0)
    }
}

impl Monoid for ScaledSquares {
    already_wide!();

    fn join(self, next: Self) -> Self {
        let (large, small) = if next.scale < self.scale { (next, self) } else { (self, next) };
        let ratio = large.scale / small.scale;
        ScaledSquares { scale: large.scale, sum: large.sum + small.sum * ratio * ratio }
    }
}

impl SumOfSquares for ScaledSquares {
    /// Always returns the square root, because the sum itself may not fit in a double.
    fn summarise(self, _: Statistic, _: u64) -> Scalar {
        Scalar::Real(self.sum.sqrt() / self.scale)
    }
}
