//! Norms of a source, of a difference, and of a difference relative to the second source.

use super::monoids::{Add, Max, Monoid};
use super::numbers::Ordered;
use super::results::{Scalar, Value};
use super::sizes::{Measurable, SumOfSquares};
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

/// A norm, which defines how the distances between corresponding elements are accumulated.
pub trait Norm<T> {
    type Partial: Monoid;
    /// The statistic that turns the accumulated total into the norm.
    const ITSELF: Statistic;

    fn of(a: T, b: T) -> Self::Partial;

    /// As [`Operator::shortcut`], for the distances from zero.
    fn shortcut(_: &[T]) -> Option<Self::Partial> {
        None
    }

    fn summarise(
        total: <Self::Partial as Monoid>::Wide,
        statistic: Statistic,
        count: u64,
    ) -> Scalar;
}

pub struct Inf;
pub struct L1;
pub struct L2;

impl<T: Measurable> Norm<T> for Inf {
    type Partial = Max<T::Size>;
    const ITSELF: Statistic = Statistic::TotalOrZero;

    fn of(a: T, b: T) -> Self::Partial {
        Max(a.distance(b))
    }

    fn summarise(total: Max<T::Size>, statistic: Statistic, _: u64) -> Scalar {
        largest(total, statistic)
    }
}

/// Converts a maximum of magnitudes to a result. The maximum is negative only if there were no
/// elements or all were NaN, and the result is then 0 or NaN, depending on `statistic`.
pub(super) fn largest<N: Ordered>(Max(size): Max<N>, statistic: Statistic) -> Scalar {
    match statistic {
        _ if size >= N::default() => size.scalar(),
        Statistic::TotalOrZero => Scalar::Int(0),
        _ => Scalar::Real(f64::NAN),
    }
}

impl<T: Measurable> Norm<T> for L1 {
    type Partial = Add<T::Size>;
    const ITSELF: Statistic = Statistic::Total;

    fn of(a: T, b: T) -> Self::Partial {
        Add(a.distance(b))
    }

    fn shortcut(strip: &[T]) -> Option<Self::Partial> {
        T::quick_sum(strip).map(Add)
    }

    fn summarise(
        total: <Self::Partial as Monoid>::Wide,
        statistic: Statistic,
        count: u64,
    ) -> Scalar {
        total.0.scalar().summarise(statistic, count)
    }
}

impl<T: Measurable> Norm<T> for L2 {
    type Partial = T::Square;
    const ITSELF: Statistic = Statistic::Root;

    fn of(a: T, b: T) -> Self::Partial {
        a.squared_distance(b)
    }

    fn shortcut(strip: &[T]) -> Option<Self::Partial> {
        T::quick_squares(strip)
    }

    fn summarise(
        total: <Self::Partial as Monoid>::Wide,
        statistic: Statistic,
        count: u64,
    ) -> Scalar {
        total.summarise(statistic, count)
    }
}

/// A norm of the first source or, if `DIFFERENCE` is set, of the first source minus the second.
pub struct Absolute<N, T, const DIFFERENCE: bool>(PhantomData<(N, T)>);

impl<N: Norm<T>, T: Measurable, const DIFFERENCE: bool> Operator for Absolute<N, T, DIFFERENCE> {
    type A = T;
    type B = T;
    type Partial = N::Partial;

    fn lift(Sample { a, b, .. }: Sample<T>) -> Self::Partial {
        N::of(a, if DIFFERENCE { b } else { T::ZERO })
    }

    fn shortcut(strip: &[T]) -> Option<Self::Partial> {
        if DIFFERENCE { None } else { N::shortcut(strip) }
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
        Value::One(N::summarise(total, statistic, results.count))
    }
}

pub struct NormInf<T>(PhantomData<T>);

impl<T: Measurable> Operator for NormInf<T> {
    type A = T;
    type B = T;
    type Partial = Max<T::Magnitude>;

    fn lift(Sample { a, .. }: Sample<T>) -> Self::Partial {
        Max(a.absolute())
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, _: &Results) -> Value {
        Value::One(largest(total, statistic))
    }
}

pub struct Relative<N, T>(PhantomData<(N, T)>);

impl<N: Norm<T>, T: Measurable + Ordered> Operator for Relative<N, T> {
    type A = T;
    type B = T;
    type Partial = (N::Partial, N::Partial);

    fn lift(Sample { a, b, .. }: Sample<T>) -> Self::Partial {
        (N::of(a, b), N::of(b, T::ZERO))
    }

    fn evaluate(total: Total<Self>, _: Statistic, _: &Results) -> Value {
        let [difference, second] =
            [total.0, total.1].map(|total| N::summarise(total, N::ITSELF, 1).real());
        // As in NPP, 0/0 gives 0, and x/0 gives the source type's greatest finite value.
        let by_zero = if difference > 0.0 { T::FINITE.1.real() } else { difference };
        if second == 0.0 { by_zero } else { difference / second }.into()
    }
}

pub type NormL1<T> = Absolute<L1, T, false>;
pub type NormL2<T> = Absolute<L2, T, false>;
pub type NormDiffInf<T> = Absolute<Inf, T, true>;
pub type NormDiffL1<T> = Absolute<L1, T, true>;
pub type NormDiffL2<T> = Absolute<L2, T, true>;
pub type NormRelInf<T> = Relative<Inf, T>;
pub type NormRelL1<T> = Relative<L1, T>;
pub type NormRelL2<T> = Relative<L2, T>;
