//! The statistics of an image or a signal. Each has a result for each channel.

use super::reduction::{Method, Plan, Reduction};
use super::tables::{Reducers, reduce};
use super::{Element, Image};
use crate::job::reduce::Scalars;
use rnpp_catalog::Statistic::{self, *};

/// A way to measure the size of an image or a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Norm {
    /// The sum of the magnitudes.
    L1,
    /// The square root of the sum of the squares.
    L2,
    /// The largest magnitude.
    Inf,
}

pub(super) fn plan<'a, T: Element, const C: usize>(
    name: &'static str,
    table: Reducers,
    wanted: &'static [Statistic],
    source: impl Into<Image<'a, T, C>>,
) -> Plan<'a> {
    Plan::new(name, Method::Kernel([table; 2], wanted), source.into().view)
}

/// The least and the greatest value, as `[least, greatest]`.
///
/// It takes 1, 3 or 4 channels of `u8`, `u16`, `i16` or `f32`, and one of `u32`, `i32` or `f64`.
///
/// ```
/// let image = rnpp::Image::<u8>::new(&[7, 3, 9, 4], 2, 2)?;
/// let [[least], [greatest]] = rnpp::min_max(image).get()?;
/// assert_eq!((least, greatest), (3, 9));
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn min_max<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, T, [[T; C]; 2]> {
    Reduction::new(plan("min_max", reduce::MinMax, &[Min, Max], source))
}

/// Where the first least value is, in row-major order, as `[x, y]`.
///
/// It takes 1, 3 or 4 channels of `u8`, `u16`, `i16` or `f32`.
pub fn arg_min<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, i32, [[i32; C]; 2]> {
    Reduction::new(within_i32(plan("arg_min", reduce::MinIndx, &[MinX, MinY], source)))
}

/// Where the first greatest value is. It is otherwise like [`arg_min`].
pub fn arg_max<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, i32, [[i32; C]; 2]> {
    Reduction::new(within_i32(plan("arg_max", reduce::MaxIndx, &[MaxX, MaxY], source)))
}

fn within_i32(plan: Plan) -> Plan {
    let is_long = plan.first.shape.width > i32::MAX as usize;
    Plan { refusal: is_long.then_some("an i32 cannot index the signal"), ..plan }
}

/// The sum. It takes 1, 3 or 4 channels of `u8`, `u16`, `i16` or `f32`, and one of `f64`.
pub fn sum<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, f64, [f64; C]> {
    Reduction::new(plan("sum", reduce::Sum, &[Total], source))
}

/// The mean. It takes the same types as [`sum`].
pub fn mean<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, f64, [f64; C]> {
    let method = Method::Kernel([reduce::Sum, reduce::MaskedMean], &[Mean]);
    Reduction::new(Plan::new("mean", method, source.into().view))
}

/// The mean and the standard deviation, which divides by N, as `[mean, deviation]`.
///
/// It takes 1 or 3 channels of `u8`, `i8`, `u16` or `f32`.
///
/// ```
/// let (values, mask) = ([2u8, 6, 200], [1, 1, 0]);
/// assert_eq!(rnpp::mean_std_dev(&values).masked(&mask).get()?, [[4.0], [2.0]]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn mean_std_dev<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, f64, [[f64; C]; 2]> {
    Reduction::new(plan("mean_std_dev", reduce::Moments, &[Mean, StdDev], source))
}

/// A norm. It takes the same types as [`sum`].
///
/// ```
/// assert_eq!(rnpp::norm(&[3.0f32, -4.0], rnpp::Norm::L2).get()?, [5.0]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn norm<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
    norm: Norm,
) -> Reduction<'a, f64, [f64; C]> {
    Reduction::new(match norm {
        Norm::L1 => plan("norm", reduce::NormL1, &[Total], source),
        Norm::L2 => plan("norm", reduce::NormL2, &[Root], source),
        Norm::Inf => plan("norm", reduce::NormInf, &[Total], source),
    })
}

/// A norm of `a - b`. It takes the same types as [`sum`].
pub fn distance<'a, T: Element, const C: usize>(
    a: impl Into<Image<'a, T, C>>,
    b: impl Into<Image<'a, T, C>>,
    norm: Norm,
) -> Reduction<'a, f64, [f64; C]> {
    let plan = match norm {
        Norm::L1 => plan("distance", reduce::NormDiffL1, &[Total], a),
        Norm::L2 => plan("distance", reduce::NormDiffL2, &[Root], a),
        Norm::Inf => plan("distance", reduce::NormDiffInf, &[Total], a),
    };
    Reduction::new(plan.against(b.into().view))
}

/// A norm of `a - b`, over the same norm of `b`.
///
/// It takes 1, 3 or 4 channels of `u8`, `u16`, `i16` or `f32`.
pub fn relative_distance<'a, T: Element, const C: usize>(
    a: impl Into<Image<'a, T, C>>,
    b: impl Into<Image<'a, T, C>>,
    norm: Norm,
) -> Reduction<'a, f64, [f64; C]> {
    let table = match norm {
        Norm::L1 => reduce::NormRelL1,
        Norm::L2 => reduce::NormRelL2,
        Norm::Inf => reduce::NormRelInf,
    };
    Reduction::new(plan("relative_distance", table, &[Total], a).against(b.into().view))
}

/// The largest `|a - b| / max(|a|, |b|)`, where equal values count as 0. It takes one channel of any type.
pub fn max_relative_error<'a, T: Element>(
    a: impl Into<Image<'a, T>>,
    b: impl Into<Image<'a, T>>,
) -> Reduction<'a, f64, [f64; 1]> {
    Reduction::new(
        plan("max_relative_error", reduce::MaxRelative, &[Total], a).against(b.into().view),
    )
}

/// The mean of the same quotient as in [`max_relative_error`].
pub fn mean_relative_error<'a, T: Element>(
    a: impl Into<Image<'a, T>>,
    b: impl Into<Image<'a, T>>,
) -> Reduction<'a, f64, [f64; 1]> {
    Reduction::new(
        plan("mean_relative_error", reduce::SumRelative, &[Mean], a).against(b.into().view),
    )
}

/// The sum of the natural logarithms. It takes one channel of `f32` or `f64`.
pub fn sum_ln<'a, T: Element>(source: impl Into<Image<'a, T>>) -> Reduction<'a, f64, [f64; 1]> {
    Reduction::new(plan("sum_ln", reduce::SumLn, &[Total], source))
}

/// The dot product. It takes 1, 3 or 4 channels of any type of up to 32 bits, and one of `f64`.
pub fn dot<'a, T: Element, const C: usize>(
    a: impl Into<Image<'a, T, C>>,
    b: impl Into<Image<'a, T, C>>,
) -> Reduction<'a, f64, [f64; C]> {
    Reduction::new(plan("dot", reduce::DotProd, &[Total], a).against(b.into().view))
}

/// The number of values from `lower` to `upper`, both included.
///
/// It takes 1 or 3 channels of `u8` or `f32`, and at most `i32::MAX` pixels.
pub fn count_in_range<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
    lower: [T; C],
    upper: [T; C],
) -> Reduction<'a, i32, [i32; C]> {
    let mut plan = plan("count_in_range", reduce::CountInRange, &[Total], source);
    for (scalars, (lower, upper)) in plan.scalars.iter_mut().zip(lower.into_iter().zip(upper)) {
        *scalars = Scalars { lower: lower.bits() as u32, upper: upper.bits() as u32 };
        if lower > upper {
            plan.refusal = Some("a lower bound is above its upper bound");
        }
    }
    if plan.first.shape.width * plan.first.shape.height > i32::MAX as usize {
        plan.refusal = Some("an i32 cannot count the pixels");
    }
    Reduction::new(plan)
}
