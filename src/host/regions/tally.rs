//! The statistics of one channel so far, computed with the reductions' own operators.

use crate::host::reduce::min_max::MinMax;
use crate::host::reduce::moments::Moments;
use crate::host::reduce::monoids::{Max, Min, Monoid};
use crate::host::reduce::numbers::{Ordered, Real};
use crate::host::reduce::results::Value;
use crate::host::reduce::strips::whole;
use crate::host::reduce::sum::Sum;
use crate::host::reduce::{Operator, Total};
use crate::types::{NppiPoint, RnppiStatistics};
use rnpp_catalog::Statistic;

const NOWHERE: NppiPoint = NppiPoint { x: -1, y: -1 };

/// The result of a region without pixels.
pub const EMPTY: RnppiStatistics = RnppiStatistics {
    nMin: f64::NAN,
    nMax: f64::NAN,
    nSum: 0.0,
    nMean: f64::NAN,
    nStdDev: f64::NAN,
    nPixels: 0,
    oMinPoint: NOWHERE,
    oMaxPoint: NOWHERE,
};

/// An extreme, and the column and row at which the first strip that holds it starts.
pub type Extreme<T> = (T, [usize; 2]);

#[derive(Clone, Copy, Default)]
pub struct Tally<T: Real>
where
    Moments<T>: Operator<A = T, B = T>,
{
    least: Option<Extreme<T>>,
    greatest: Option<Extreme<T>>,
    count: usize,
    sum: Total<Sum<T>>,
    moments: Total<Moments<T>>,
}

impl<T: Real> Tally<T>
where
    Moments<T>: Operator<A = T, B = T>,
{
    /// Adds the next strip in row-major order, whose pixels were gathered from `start` on.
    pub fn add(&mut self, strip: &[T], start: [usize; 2]) {
        let (Min(least), Max(greatest)) = whole::<T, MinMax<T>>(strip);
        // They are the other way round if the strip is empty, or holds only NaN.
        if least <= greatest {
            if self.least.is_none_or(|(before, _)| least < before) {
                self.least = Some((least, start));
            }
            if self.greatest.is_none_or(|(before, _)| greatest > before) {
                self.greatest = Some((greatest, start));
            }
        }
        self.count += strip.len();
        self.sum = self.sum.join(whole::<T, Sum<T>>(strip).widen());
        self.moments = self.moments.join(whole::<T, Moments<T>>(strip).widen());
    }

    /// `find` gives the place of an extreme.
    pub fn result(&self, find: impl Fn(Extreme<T>) -> Option<NppiPoint>) -> RnppiStatistics {
        if self.count == 0 {
            return EMPTY;
        }
        let deviation =
            Moments::<T>::evaluate(self.moments, Statistic::StdDev, &Default::default());
        let Value::One(deviation) = deviation else { unreachable!("a deviation is one number") };
        let sum = self.sum.0.real();
        RnppiStatistics {
            nMin: self.least.map_or(T::FINITE.1, |(value, _)| value).real(),
            nMax: self.greatest.map_or(T::FINITE.0, |(value, _)| value).real(),
            nSum: sum,
            nMean: sum / self.count as f64,
            nStdDev: deviation.real(),
            nPixels: self.count as i64,
            oMinPoint: self.least.and_then(&find).unwrap_or(NOWHERE),
            oMaxPoint: self.greatest.and_then(&find).unwrap_or(NOWHERE),
        }
    }
}
