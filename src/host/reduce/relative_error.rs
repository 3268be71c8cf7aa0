//! The largest and the mean of |a - b| / max(|a|, |b|), where 0/0 is 0.

use super::monoids::{Add, Max};
use super::norm::largest;
use super::numbers::Ordered;
use super::results::Value;
use super::sizes::Measurable;
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

fn relative_error<T: Measurable>(a: T, b: T) -> f64 {
    let error = a.distance(b).real();
    let size = f64::max(a.distance(T::ZERO).real(), b.distance(T::ZERO).real());
    if error == 0.0 { 0.0 } else { error / size }
}

pub struct MaxRelative<T>(PhantomData<T>);

impl<T: Measurable> Operator for MaxRelative<T> {
    type A = T;
    type B = T;
    type Partial = Max<f64>;

    fn lift(Sample { a, b, .. }: Sample<T>) -> Self::Partial {
        Max(relative_error(a, b))
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, _: &Results) -> Value {
        Value::One(largest(total, statistic))
    }
}

pub struct SumRelative<T>(PhantomData<T>);

impl<T: Measurable> Operator for SumRelative<T> {
    type A = T;
    type B = T;
    type Partial = Add<f64>;

    fn lift(Sample { a, b, .. }: Sample<T>) -> Self::Partial {
        Add(relative_error(a, b))
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
        Value::One(total.0.scalar().summarise(statistic, results.count))
    }
}
