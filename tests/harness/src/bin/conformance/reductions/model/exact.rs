//! Arithmetic that is exact for integers, and compensated for floats.

use rnpp_harness::number::Number;
use std::ops::{Mul, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Int(i128),
    Real(f64),
}

use Term::{Int, Real};

impl From<Number> for Term {
    fn from(number: Number) -> Term {
        match number {
            Number::Int(value) => Int(value.into()),
            float => Real(float.value()),
        }
    }
}

impl Term {
    pub fn real(self) -> f64 {
        match self {
            // Converting 128 bits is slow, and seldom needed.
            Int(value) => i64::try_from(value).map_or_else(|_| value as f64, |value| value as f64),
            Real(value) => value,
        }
    }

    pub fn abs(self) -> Term {
        match self {
            Int(value) => Int(value.abs()),
            Real(value) => Real(value.abs()),
        }
    }
}

impl Sub for Term {
    type Output = Term;

    fn sub(self, other: Term) -> Term {
        if let (Int(a), Int(b)) = (self, other) {
            Int(a - b)
        } else {
            Real(self.real() - other.real())
        }
    }
}

impl Mul for Term {
    type Output = Term;

    fn mul(self, other: Term) -> Term {
        if let (Int(a), Int(b)) = (self, other) {
            Int(a * b)
        } else {
            Real(self.real() * other.real())
        }
    }
}

/// A value, and the size against which its rounding errors are measured: 0 where it is exact.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: Term,
    pub size: f64,
}

impl Estimate {
    pub fn exact(value: Term) -> Estimate {
        Estimate { value, size: 0.0 }
    }

    /// A value that a few roundings lead to.
    pub fn rounded(value: f64) -> Estimate {
        let size = if value.is_normal() {
            value.abs()
        } else if value.is_subnormal() {
            f64::MIN_POSITIVE
        } else {
            0.0
        };
        Estimate { value: Real(value), size }
    }

    pub fn over(self, count: u64) -> Estimate {
        let count = count.max(1) as f64;
        let mean = Estimate::rounded(self.value.real() / count);
        Estimate { size: mean.size.max(self.size / count), ..mean }
    }

    /// The sum of terms, each taken some number of times. Its size is that of their magnitudes.
    pub fn sum(terms: impl Iterator<Item = (Term, u64)>) -> Estimate {
        let (mut whole, mut any_real) = (0, false);
        let (mut sum, mut lost, mut size, mut not_finite) = (0.0, 0.0, 0.0, 0.0);
        for (term, times) in terms {
            match term * Int(times.into()) {
                Int(term) => whole += term,
                Real(term) if !term.is_finite() => {
                    (not_finite, any_real) = (not_finite + term, true)
                }
                Real(term) => {
                    let next: f64 = sum + term;
                    let taken = next - sum;
                    lost += (sum - (next - taken)) + (term - taken);
                    (sum, size, any_real) = (next, size + term.abs(), true);
                }
            }
        }
        if any_real {
            Estimate { value: Real(sum + lost + not_finite), size }
        } else {
            Estimate::exact(Int(whole))
        }
    }
}
