//! Means and standard deviations, in one pass.

use super::monoids::{Add, Monoid, already_wide};
use super::norm::NormL2;
use super::numbers::Real;
use super::results::{Scalar, Value};
use super::sizes::Measurable;
use super::strips::{both_totals, whole};
use super::sum::Sum;
use super::{Operator, Sample, Total, bytes};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct Moments<T>(PhantomData<T>);

macro_rules! of_integers {
    ($($integer:ty => $sums:expr),*) => {$(
        impl Operator for Moments<$integer> {
            type A = $integer;
            type B = $integer;
            type Partial = (Add<i32>, (Add<i32>, Add<<$integer as Real>::Product>));

            fn lift(Sample { a, .. }: Sample<$integer>) -> Self::Partial {
                (Add(1), (Add(a.into()), a.squared_distance(0)))
            }

            fn shortcut(strip: &[$integer]) -> Option<Self::Partial> {
                Some((Add(strip.len() as i32), $sums(strip)))
            }

            fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value {
                let (Add(count), (Add(sum), Add(squares))) = total;
                exactly(count.max(1), sum, squares, statistic, results.scale_factor).into()
            }
        }
    )*};
}

of_integers!(u8 => of_bytes, i8 => in_turn, u16 => in_turn, i16 => in_turn);

fn of_bytes(strip: &[u8]) -> (Add<i32>, Add<i32>) {
    bytes::both_sums(strip).map(Add).into()
}

/// Each sum has a loop of its own, whose lanes are no wider than it needs.
fn in_turn<T: Real + Measurable>(strip: &[T]) -> (Add<T::Linear>, T::Square) {
    (whole::<T, Sum<T>>(strip), whole::<T, NormL2<T>>(strip))
}

fn exactly(count: i128, sum: i128, squares: i128, statistic: Statistic, scale_factor: i32) -> f64 {
    let mean = Scalar::Int(sum).real() / count as f64;
    let deviation =
        |divisor: i128| ((count * squares - sum * sum) as f64 / (count * divisor) as f64).sqrt();
    match statistic {
        Statistic::Mean => mean,
        Statistic::StdDev => deviation(count),
        _ if scale_factor < 0 => deviation(count - 1),
        _ => {
            // NPP measures the deviations from the rounded mean, and truncates the result.
            let centre = mean.round_ties_even() as i128;
            let spread = squares - 2 * centre * sum + count * centre * centre;
            (spread as f64 / (count - 1) as f64).sqrt().floor()
        }
    }
}

/// The sums of the values' offsets from `centre`, and of the squares of those offsets. The centre
/// is one of the values, so a large common offset cancels before anything is squared.
#[derive(Clone, Copy, Default)]
pub struct Centred {
    count: f64,
    centre: f64,
    sum: f64,
    squares: f64,
}

impl Monoid for Centred {
    already_wide!();

    /// Keeps the centre that is nearer to the mean. With an outlier as the centre, the rounding of
    /// every later addition would be magnified by the count.
    fn join(self, next: Self) -> Self {
        let both = self.absorb(next);
        let around_next = both.sum - both.count * (next.centre - both.centre);
        if around_next.abs() < both.sum.abs() { next.absorb(self) } else { both }
    }
}

macro_rules! of_floats {
    ($($float:ty),*) => {$(
        impl Operator for Moments<$float> {
            type A = $float;
            type B = $float;
            type Partial = Centred;

            fn lift(Sample { a, .. }: Sample<$float>) -> Self::Partial {
                Centred::of(a.into())
            }

            fn shortcut(strip: &[$float]) -> Option<Centred> {
                Centred::around_first(strip)
            }

            fn evaluate(total: Centred, statistic: Statistic, _: &Results) -> Value {
                total.evaluate(statistic).into()
            }
        }
    )*};
}

of_floats!(f32, f64);

impl Centred {
    /// Returns the sums of a single value. A value that is not finite gets a centre of 0, because
    /// an infinite centre would make the mean NaN.
    pub fn of(value: f64) -> Centred {
        let (centre, sum) = if value.is_finite() { (value, 0.0) } else { (0.0, value) };
        Centred { count: 1.0, centre, sum, squares: sum * sum }
    }

    /// Returns the sums of a strip with its first value as the centre, unless that is more than
    /// about 8 deviations from the mean or a sum is not finite.
    fn around_first<T: Copy + Into<f64>>(strip: &[T]) -> Option<Centred> {
        let centre = (*strip.first()?).into();
        let offset = |value: T| value.into() - centre;
        let (Add(sum), Add(squares)) =
            both_totals(strip, |value| (Add(offset(value)), Add(offset(value) * offset(value))));
        let sums = Centred { count: strip.len() as f64, centre, sum, squares };
        (squares.is_finite() && squares <= 64.0 * sums.spread()).then_some(sums)
    }

    /// Adds the sums of `next`, moved to this centre.
    fn absorb(self, next: Centred) -> Centred {
        let centre = if self.count == 0.0 { next.centre } else { self.centre };
        let shift = if next.count == 0.0 { 0.0 } else { next.centre - centre };
        let moved = next.sum + next.count * shift;
        let squares = self.squares + next.squares + shift * (next.sum + moved);
        Centred { count: self.count + next.count, centre, sum: self.sum + moved, squares }
    }

    /// Returns the sum of the squared deviations from the mean.
    pub fn spread(self) -> f64 {
        self.squares - self.sum * (self.sum / self.count.max(1.0))
    }

    pub fn evaluate(self, statistic: Statistic) -> f64 {
        let (count, spread) = (self.count.max(1.0), self.spread());
        // Rounding errors can make a spread that should be 0 slightly negative.
        let deviation = |divisor: f64| if spread < 0.0 { 0.0 } else { (spread / divisor).sqrt() };
        match statistic {
            Statistic::Mean => self.centre + self.sum / count,
            Statistic::StdDev => deviation(count),
            _ => deviation(count - 1.0),
        }
    }
}
