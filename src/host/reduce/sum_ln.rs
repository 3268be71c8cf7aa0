//! The sum of logarithms.

use super::monoids::Add;
use super::numbers::Ordered;
use super::results::Value;
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct SumLn<T>(PhantomData<T>);

impl<T: Ordered> Operator for SumLn<T> {
    type A = T;
    type B = T;
    type Partial = Add<f64>;

    fn lift(Sample { a, .. }: Sample<T>) -> Self::Partial {
        Add(a.real().ln())
    }

    fn evaluate(Add(sum): Total<Self>, _: Statistic, _: &Results) -> Value {
        sum.into()
    }
}
