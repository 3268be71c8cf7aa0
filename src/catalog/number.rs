//! Values of any element type, held exactly.

use crate::Type;
use std::fmt;

/// A real element, or one part of a complex one.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Int(i64),
    F32(f32),
    F64(f64),
}

impl Number {
    /// `value` in the real type `part`. Integers truncate and saturate.
    #[inline]
    pub fn new(part: Type, value: f64) -> Number {
        match part {
            Type::F32 => Number::F32(value as f32),
            Type::F64 => Number::F64(value),
            _ => {
                let (least, greatest) = range(part);
                Number::Int(value.clamp(least, greatest) as i64)
            }
        }
    }

    #[inline]
    pub fn decode(part: Type, bytes: &[u8]) -> Number {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let spare = 64 - 8 * bytes.len();
        match part {
            Type::F32 => Number::F32(f32::from_bits(bits as u32)),
            Type::F64 => Number::F64(f64::from_bits(bits)),
            _ if part.is_unsigned() => Number::Int(bits as i64),
            _ => Number::Int((bits << spare) as i64 >> spare),
        }
    }

    /// Its bits. A narrow type has the low ones.
    pub fn bits(self) -> u64 {
        match self {
            Number::Int(value) => value as u64,
            Number::F32(value) => value.to_bits().into(),
            Number::F64(value) => value.to_bits(),
        }
    }

    pub fn value(self) -> f64 {
        match self {
            Number::Int(value) => value as f64,
            Number::F32(value) => value.into(),
            Number::F64(value) => value,
        }
    }

    /// Whether they are the same integer, or floats that differ by at most `slack` before the
    /// rounding of their type. All NaNs are alike, as are both zeros.
    pub fn is_near(self, other: Number, slack: f64) -> bool {
        let (a, b) = (self.value(), other.value());
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => a == b,
            _ if a == b || a.is_nan() && b.is_nan() || slack == f64::INFINITY => true,
            _ => slack > 0.0 && ((a - b).abs() <= slack || self.bits().abs_diff(other.bits()) == 1),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number::Int(value) => write!(f, "{value}"),
            Number::F32(value) => write!(f, "{value:?}"),
            Number::F64(value) => write!(f, "{value:?}"),
        }
    }
}

/// The least and the greatest finite value of a real type.
#[inline]
pub fn range(part: Type) -> (f64, f64) {
    let count = 2.0 * (1u128 << (8 * part.bytes() - 1)) as f64;
    match part {
        Type::F32 => (f32::MIN.into(), f32::MAX.into()),
        Type::F64 => (f64::MIN, f64::MAX),
        _ if part.is_unsigned() => (0.0, count - 1.0),
        _ => (-count / 2.0, count / 2.0 - 1.0),
    }
}

/// A unit in the last place of the float type `part`, at `value`.
pub fn ulp(part: Type, value: f64) -> f64 {
    let power = f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
    match part {
        Type::F32 => power.max(f32::MIN_POSITIVE.into()) * f64::from(f32::EPSILON),
        _ => power.max(f64::MIN_POSITIVE) * f64::EPSILON,
    }
}
