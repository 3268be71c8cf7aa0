//! Counts of values in a range, and of zero crossings.

use super::monoids::Add;
use super::numbers::Ordered;
use super::results::Value;
use super::{Operator, Sample, Total};
use crate::job::reduce::Bound;
use crate::job::reduce::Results;
use crate::types::NppsZCType;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

/// Counts the values in a range. The bounds are included unless `STRICT` is set.
pub struct Count<T, const STRICT: bool>(PhantomData<T>);
pub type CountInRange<T> = Count<T, false>;
pub type CountBetween<T> = Count<T, true>;

impl<T: Bound + PartialOrd, const STRICT: bool> Operator for Count<T, STRICT> {
    type A = T;
    type B = T;
    type Partial = Add<i32>;

    fn lift(Sample { a, scalars, .. }: Sample<T>) -> Self::Partial {
        let (lower, upper) = (T::with_bits(scalars.lower), T::with_bits(scalars.upper));
        Add(if STRICT { lower < a && a < upper } else { lower <= a && a <= upper }.into())
    }

    fn evaluate(Add(sum): Total<Self>, _: Statistic, _: &Results) -> Value {
        Value::One(sum.scalar())
    }
}

/// Counts the zero crossings between each element and the next. The sum is kept in halves, because
/// `nppZCC` counts a step to or from zero as half a crossing. A NaN is treated as zero.
pub struct ZeroCrossing<T>(PhantomData<T>);

impl<T: Ordered> Operator for ZeroCrossing<T> {
    type A = T;
    type B = T;
    type Partial = Add<i32>;

    fn lift(Sample { a, b, scalars, .. }: Sample<T>) -> Self::Partial {
        let zero = T::default();
        let (above, below) =
            (i32::from((a > zero) != (b > zero)), i32::from((a < zero) != (b < zero)));
        Add(match scalars.lower {
            kind if kind == NppsZCType::nppZCR as u32 => 2 * (above & below),
            kind if kind == NppsZCType::nppZCXor as u32 => 2 * below,
            _ => above + below,
        })
    }

    fn evaluate(Add(sum): Total<Self>, _: Statistic, _: &Results) -> Value {
        (sum.real() / 2.0).into()
    }
}
