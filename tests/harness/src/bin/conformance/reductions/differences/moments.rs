//! NPP's faults in deviations and in the quality index.

use super::{Disagreement, Sample, samples};
use crate::subject::headings::*;
use rnpp_catalog::Statistic::*;
use rnpp_catalog::Type;

/// An offset is large from this many deviations on.
const LARGE: f64 = 100.0;

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    match it.statistic {
        StdDev | SampleStdDev => of_deviation(it),
        Quality => of_quality(it),
        _ => None,
    }
}

pub fn has_flat_source(samples: &[Sample]) -> bool {
    samples.iter().all(|it| it.a == samples[0].a) || samples.iter().all(|it| it.b == samples[0].b)
}

fn mean(samples: &[Sample], term: impl Fn(f64, f64) -> f64) -> f64 {
    samples.iter().map(|it| term(it.a[0], it.b[0])).sum::<f64>() / samples.len() as f64
}

/// Each source's mean, which NPP keeps in a float.
fn centres(samples: &[Sample]) -> [f64; 2] {
    [mean(samples, |a, _| a), mean(samples, |_, b| b)].map(|mean| (mean as f32).into())
}

fn of_deviation(it: &Disagreement) -> Option<&'static str> {
    let ([centre, _], count) = (centres(&it.samples), it.samples.len() as f64);
    let applies = if it.is_signal() {
        let variance = mean(&it.samples, |a, _| (a - centre).powi(2)) * count / (count - 1.0);
        it.row.element() == Type::F32 && it.npp_is(variance.sqrt())
    } else {
        // An image's variance is the mean square less the squared mean, each a few roundings off.
        let in_floats = it.row.name == "nppiMean_StdDev_32f_C1R";
        let epsilon = if in_floats { f32::EPSILON.into() } else { f64::EPSILON };
        let error = (it.npp.powi(2) - it.ours.powi(2)).abs();
        it.npp >= 0.0 && error <= 4.0 * epsilon * centre.powi(2)
    };
    (applies && centre.abs() > LARGE * it.ours).then_some(OFFSET_DEVIATION)
}

/// NPP takes everything but the covariance from the first channel.
fn of_quality(it: &Disagreement) -> Option<&'static str> {
    let first = samples(it.row, it.input, 0);
    let ([x, y], [own_x, own_y]) = (centres(&first), centres(&it.samples));
    let spread = mean(&first, |a, b| (a - x).powi(2) + (b - y).powi(2));
    let factor = 4.0 * x * y / (spread * (x * x + y * y));
    let covariance = |a: f64, b: f64| (a - own_x) * (b - own_y);
    let predicted = factor * mean(&it.samples, covariance);
    let mut slack = it.rounding * mean(&it.samples, |a, b| covariance(a, b).abs());
    // The mean of integers is rounded more than once on its way into the float.
    if !it.row.element().is_float() {
        slack += own_x * own_y * f64::from(f32::EPSILON).powi(2);
    }
    let applies = it.npp_is(predicted) || (it.npp - predicted).abs() <= slack * factor.abs();
    match it.result {
        0 => (applies && x.hypot(y) > LARGE * spread.sqrt()).then_some(OFFSET_QUALITY),
        _ => applies.then_some(LATER_QUALITY),
    }
}
