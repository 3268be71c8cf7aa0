//! Sums and means.

use super::monoids::Add;
use super::numbers::{Complex, Ordered, Real};
use super::results::Value;
use super::strips::fold_channels;
use super::{OfChannels, Operator, Sample, Total};
use crate::job::reduce::Results;
use crate::types::{Npp16sc, Npp32fc, Npp64fc};
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct Sum<T>(PhantomData<T>);

impl<T: Real> Operator for Sum<T> {
    type A = T;
    type B = T;
    type Partial = Add<T::Linear>;

    fn lift(Sample { a, .. }: Sample<T>) -> Self::Partial {
        Add(a.into())
    }

    fn shortcut(strip: &[T]) -> Option<Self::Partial> {
        T::quick_total(strip).map(Add)
    }

    const OF_CHANNELS: Option<OfChannels<T, Self::Partial>> =
        Some(|pixels, channels| fold_channels(pixels, channels, |element| Add(element.into())));

    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
        Value::One(total.0.scalar().summarise(statistic, results.count))
    }
}

macro_rules! complex_sums {
    ($($complex:ty),*) => {$(
        impl Operator for Sum<$complex> {
            type A = $complex;
            type B = $complex;
            type Partial = (Add<Linear<$complex>>, Add<Linear<$complex>>);

            fn lift(Sample { a, .. }: Sample<$complex>) -> Self::Partial {
                (Add(a.re.into()), Add(a.im.into()))
            }

            fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
                let [re, im] = [total.0, total.1].map(|sum| sum.0.scalar().summarise(statistic, results.count));
                Value::Pair(re, im)
            }
        }
    )*};
}

type Linear<C> = <<C as Complex>::Part as Real>::Linear;

complex_sums!(Npp16sc, Npp32fc, Npp64fc);

/// The mean of the pixels that a mask selects, or 0 if it selects none.
pub struct MaskedMean<T>(PhantomData<T>);

impl<T: Real> Operator for MaskedMean<T> {
    type A = T;
    type B = T;
    type Partial = (Add<T::Linear>, Add<i32>);

    fn lift(Sample { a, .. }: Sample<T>) -> Self::Partial {
        (Add(a.into()), Add(1))
    }

    fn evaluate((Add(sum), Add(count)): Total<Self>, statistic: Statistic, _: &Results) -> Value {
        Value::One(sum.scalar().summarise(statistic, count as u64))
    }
}
