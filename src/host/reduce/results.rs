//! Converts a reduction's results to their outputs' types, and writes them to host memory.

use crate::job::reduce::Results;
use rnpp_catalog::{Statistic, Type};

/// A result before it is converted to its output's type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int(i128),
    Real(f64),
}

pub enum Value {
    One(Scalar),
    /// A complex number or a point.
    Pair(Scalar, Scalar),
}

impl From<f64> for Value {
    fn from(value: f64) -> Value {
        Value::One(Scalar::Real(value))
    }
}

impl Scalar {
    pub fn real(self) -> f64 {
        match self {
            Scalar::Int(value) => value as f64,
            Scalar::Real(value) => value,
        }
    }

    /// Computes `statistic` from this value, which is a sum of `count` terms.
    pub fn summarise(self, statistic: Statistic, count: u64) -> Scalar {
        let mean = || self.real() / count.max(1) as f64;
        match statistic {
            Statistic::Mean => Scalar::Real(mean()),
            Statistic::Root => Scalar::Real(self.real().sqrt()),
            Statistic::Psnr => Scalar::Real(10.0 * (255.0 * 255.0 / mean()).log10()),
            _ => self,
        }
    }

    /// Multiplies by 2^-`scale_factor`, rounds with ties to even, and saturates to an `i64`.
    pub fn scaled(self, scale_factor: i32) -> i64 {
        // With a scale factor beyond ±126, every result is already 0 or saturated.
        let shift = scale_factor.clamp(-126, 126);
        let whole = match self {
            Scalar::Int(value) => value,
            Scalar::Real(value) if shift < 0 => {
                return (value * 2f64.powi(-shift)).round_ties_even() as i64;
            }
            // NPP rounds a mean or a root to an integer before it scales it down, and then rounds
            // again.
            Scalar::Real(value) => value.round_ties_even() as i128,
        };
        let scaled = if shift > 0 {
            (whole + (1 << (shift - 1)) - 1 + (whole >> shift & 1)) >> shift
        } else {
            whole.saturating_mul(1 << -shift)
        };
        scaled.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }
}

/// Writes one channel's result to each output that is not null.
///
/// # Safety
/// The outputs must be host memory with an element for `channel`. `evaluate` must return a pair for
/// exactly those outputs whose elements are complex numbers or points.
pub unsafe fn write(results: &Results, channel: usize, evaluate: &dyn Fn(Statistic) -> Value) {
    for (output, &address) in
        results.addresses.iter().enumerate().filter(|(_, address)| **address != 0)
    {
        // SAFETY: the output was checked for alignment, and by this function's contract it has an
        // element for `channel`, with two parts if the value is a pair.
        let store = |index, value| unsafe {
            store(address, index, results.parts[output], value, results.scale_factor)
        };
        match evaluate(results.statistics[output]) {
            Value::One(value) => store(channel, value),
            Value::Pair(first, second) => {
                store(2 * channel, first);
                store(2 * channel + 1, second);
            }
        }
    }
}

/// # Safety
/// `address` must be an aligned host array of type `part`, with an element at `index`.
unsafe fn store(address: usize, index: usize, part: Type, value: Scalar, scale_factor: i32) {
    macro_rules! put {
        ($type:ty, $value:expr) => {{
            let value = $value as $type;
            // SAFETY: the element is writable by this function's contract, and each arm below
            // passes the Rust type that matches `part`.
            unsafe { (address as *mut $type).add(index).write(value) }
        }};
        ($type:ty) => {
            put!($type, value.scaled(scale_factor).clamp(<$type>::MIN.into(), <$type>::MAX.into()))
        };
    }
    match part {
        Type::U8 => put!(u8),
        Type::S8 => put!(i8),
        Type::U16 => put!(u16),
        Type::S16 => put!(i16),
        Type::U32 => put!(u32),
        Type::S32 => put!(i32),
        Type::S64 => put!(i64),
        Type::F32 => put!(f32, value.real()),
        Type::F64 => put!(f64, value.real()),
        pair => unreachable!("{pair} is no part"),
    }
}
