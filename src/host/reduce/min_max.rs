//! The minimum and the maximum.

use super::monoids::{Max, Min};
use super::numbers::Ordered;
use super::results::Value;
use super::strips::both_totals;
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct MinMax<T>(PhantomData<T>);

impl<T: Ordered> Operator for MinMax<T> {
    type A = T;
    type B = T;
    type Partial = (Min<T>, Max<T>);

    fn lift(Sample { a, .. }: Sample<T>) -> Self::Partial {
        (Min(a), Max(a))
    }

    fn shortcut(strip: &[T]) -> Option<Self::Partial> {
        (size_of::<T>() >= 4).then(|| both_totals(strip, |value| (Min(value), Max(value))))
    }

    fn evaluate((Min(min), Max(max)): Total<Self>, statistic: Statistic, _: &Results) -> Value {
        // The minimum exceeds the maximum only if every element was NaN. NPP then gives the
        // greatest finite value as the minimum, and the lowest as the maximum.
        let (min, max) = if min > max { (T::FINITE.1, T::FINITE.0) } else { (min, max) };
        Value::One(if statistic == Statistic::Min { min } else { max }.scalar())
    }
}
