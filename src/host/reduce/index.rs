//! The minimum and the maximum, and the position at which each first occurs.

use super::monoids::{Monoid, already_wide};
use super::numbers::{Number, Ordered, Real};
use super::results::{Scalar, Value};
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use rnpp_catalog::Statistic::*;
use std::marker::PhantomData;

/// The minimum so far (or the maximum, if `LEAST` is false), and the position of its first
/// occurrence.
#[derive(Clone, Copy, Default)]
pub struct Found<T, const LEAST: bool>(Option<(T, u64)>);

impl<T: Ordered, const LEAST: bool> Monoid for Found<T, LEAST> {
    already_wide!();

    fn join(self, next: Self) -> Self {
        let (Some((old, old_at)), Some((new, new_at))) = (self.0, next.0) else {
            return Found(self.0.or(next.0));
        };
        let better = if LEAST { new < old } else { new > old };
        if better || new == old && new_at < old_at { next } else { self }
    }
}

impl<T: Ordered, const LEAST: bool> Found<T, LEAST> {
    /// A NaN fails the comparison and gives an empty result, so it is ignored.
    fn new(value: T, position: u64) -> Self {
        Found((value <= T::TOP).then_some((value, position)))
    }

    /// If no element was found, because all were masked out or NaN, this gives the placeholder
    /// values that NPP writes.
    fn evaluate(self, statistic: Statistic, results: &Results) -> Value {
        let nowhere = match statistic {
            MaxX | MaxY | MaxPoint => i32::MIN,
            _ if results.masked => i32::MAX,
            _ => 0,
        };
        let place = |part: fn(u64, u64) -> u64| {
            Scalar::Int(
                self.0.map_or(nowhere.into(), |(_, at)| part(at, results.width.into()).into()),
            )
        };
        let (x, y) = (|| place(|at, width| at % width), || place(|at, width| at / width));
        Value::One(match statistic {
            MinIndex | MaxIndex => place(|at, _| at),
            MinX | MaxX => x(),
            MinY | MaxY => y(),
            MinPoint | MaxPoint => return Value::Pair(x(), y()),
            _ => self
                .0
                .map_or(if LEAST { T::FINITE.1 } else { T::FINITE.0 }, |(value, _)| value)
                .scalar(),
        })
    }
}

pub struct Indx<T, const LEAST: bool>(PhantomData<T>);
pub type MinIndx<T> = Indx<T, true>;
pub type MaxIndx<T> = Indx<T, false>;

impl<T: Ordered, const LEAST: bool> Operator for Indx<T, LEAST> {
    type A = T;
    type B = T;
    type Partial = Found<T, LEAST>;

    fn lift(Sample { a, position, .. }: Sample<T>) -> Self::Partial {
        Found::new(a, position)
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
        total.evaluate(statistic, results)
    }
}

pub struct MinMaxIndx<T>(PhantomData<T>);

impl<T: Ordered> Operator for MinMaxIndx<T> {
    type A = T;
    type B = T;
    type Partial = (Found<T, true>, Found<T, false>);

    fn lift(Sample { a, position, .. }: Sample<T>) -> Self::Partial {
        (Found::new(a, position), Found::new(a, position))
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
        match statistic {
            Min | MinIndex | MinPoint => total.0.evaluate(statistic, results),
            _ => total.1.evaluate(statistic, results),
        }
    }
}

/// Finds the minimum and the maximum of the absolute values. The magnitude of the most negative
/// integer saturates to the type's greatest value.
pub struct AbsIndx<T>(PhantomData<T>);

impl<T: Real> Operator for AbsIndx<T> {
    type A = T;
    type B = T;
    type Partial = <MinMaxIndx<T::Linear> as Operator>::Partial;

    fn lift(Sample { a, position, .. }: Sample<T>) -> Self::Partial {
        let (size, most) = (T::Linear::from(a).magnitude(), T::TOP.into());
        let size = if size > most { most } else { size };
        (Found::new(size, position), Found::new(size, position))
    }

    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
        MinMaxIndx::evaluate(total, statistic, results)
    }
}
