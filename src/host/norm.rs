//! The infinity norm.

use super::monoids::{Max, Min, Monoid, Single};
use super::reduce::Operator;
use super::results::Outputs;
use crate::abi::types::{Npp32fc, Npp64fc};
use std::marker::PhantomData;

pub struct NormInf<T>(PhantomData<T>);

impl Operator for NormInf<i16> {
    type Element = i16;
    type Partial = (Min<i16>, Max<i16>);

    fn lift(element: i16) -> Self::Partial {
        (Min(element), Max(element))
    }

    fn finish((Min(min), Max(max)): Self::Partial, outputs: Outputs) {
        outputs.convert(0, f64::max(-f64::from(min), f64::from(max)).abs());
    }
}

macro_rules! real_norm {
    ($($float:ty),*) => {
        $(impl Operator for NormInf<$float> {
            type Element = $float;
            type Partial = Max<$float>;

            fn lift(element: $float) -> Max<$float> {
                Max(element.abs())
            }

            fn finish(Max(norm): Max<$float>, outputs: Outputs) {
                // It is still minus infinity only if every element was NaN.
                outputs.store(0, if norm < 0.0 { <$float>::NAN } else { norm });
            }
        })*
    };
}

real_norm!(f32, f64);

impl Operator for NormInf<Npp32fc> {
    type Element = Npp32fc;
    type Partial = Max<f64>;

    /// The square of any 32-bit modulus fits a double.
    fn lift(element: Npp32fc) -> Max<f64> {
        let (re, im) = (f64::from(element.re), f64::from(element.im));
        Max(re * re + im * im)
    }

    fn finish(Max(square): Max<f64>, outputs: Outputs) {
        outputs.store(0, square.sqrt() as f32);
    }
}

/// The square of a 64-bit modulus, which needs more exponent than a double has. The parts were
/// multiplied by `scale` first: 1, or a power of two for tiny and for huge ones.
#[derive(Clone, Copy)]
pub struct ScaledSquare {
    scale: f64,
    square: f64,
}

const fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Monoid for ScaledSquare {
    const IDENTITY: Self = ScaledSquare { scale: f64::INFINITY, square: f64::NAN };

    fn join(self, next: Self) -> Self {
        let larger =
            next.scale < self.scale || next.scale == self.scale && next.square > self.square;
        if larger { next } else { self }
    }
}

impl Single for ScaledSquare {}

impl Operator for NormInf<Npp64fc> {
    type Element = Npp64fc;
    type Partial = ScaledSquare;

    fn lift(Npp64fc { re, im }: Npp64fc) -> ScaledSquare {
        let square = |scale: f64| (re * scale) * (re * scale) + (im * scale) * (im * scale);
        let scale = match square(1.0) {
            plain if plain.is_nan() => return ScaledSquare::IDENTITY,
            plain if plain < two_to(-900) => two_to(600),
            plain if plain >= two_to(900) => two_to(-600),
            _ => 1.0,
        };
        ScaledSquare { scale, square: square(scale) }
    }

    fn finish(total: ScaledSquare, outputs: Outputs) {
        outputs.store(0, total.square.sqrt() / total.scale);
    }
}
