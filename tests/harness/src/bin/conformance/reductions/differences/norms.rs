//! NPP's faults in the infinity norms, the errors and the dot products of floats.

use super::{Disagreement, Sample};
use crate::subject::headings::*;
use rnpp_catalog::Statistic::Mean;
use rnpp_catalog::{Layout, Type};
use rnpp_harness::number::range;

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    let is_16s_ac4 = it.row.element() == Type::S16 && it.row.layout == Layout::AC4;
    let count = it.samples.len() as f64;
    let (applies, heading) = match it.row.operator.name {
        "NormDiffL1" | "SumRelative" if it.is_signal() && it.statistic == Mean => {
            (maxima(it).into_iter().any(|maximum| it.npp_is(maximum / count)), AVERAGE_ERRORS)
        }
        // An image's relative error counts as 0 where a value is NaN.
        "SumRelative" if it.any_value(f64::is_nan) => {
            (it.npp_is(terms(it).iter().sum::<f64>() / count), NAN)
        }
        "NormInf" | "NormRelInf" if is_16s_ac4 => (it.npp_is(unsigned_norm(it)), UNSIGNED_NORM),
        "NormRelInf" => {
            let has_no_term = terms(it).iter().all(|term| term.is_nan());
            (has_no_term && it.npp == range(it.row.element()).1, cause(it)?)
        }
        "NormInf" | "NormDiffInf" | "MaxRelative" => {
            (maxima(it).into_iter().any(|maximum| it.npp_is(maximum)), cause(it)?)
        }
        // NPP gives the real source an imaginary part of 0, and multiplies by that too.
        "DotProd" if it.row.sources().filter(|source| source.is_pair()).count() == 1 => {
            let mut others = it.samples.iter().map(|sample| sample.b[1 - it.part]);
            let other = others.find(|other| !other.is_finite())?;
            (it.npp.is_nan(), if other.is_nan() { NAN } else { INFINITIES })
        }
        _ => return None,
    };
    applies.then_some(heading)
}

/// What in these samples can lead NPP's maximum astray.
fn cause(it: &Disagreement) -> Option<&'static str> {
    if it.samples.is_empty() {
        Some(EMPTY_MASK)
    } else if it.any_value(f64::is_nan) {
        Some(NAN)
    } else if terms(it).iter().any(|term| term.is_nan()) {
        Some(INFINITIES)
    } else {
        (keeps_signs(it) && it.any_value(|value| value < 0.0)).then_some(NEGATIVE_RELATIVE)
    }
}

fn is_relative(it: &Disagreement) -> bool {
    it.row.operator.name.ends_with("Relative")
}

/// Whether NPP divides by max(a, b), and not by the larger magnitude.
fn keeps_signs(it: &Disagreement) -> bool {
    is_relative(it) && it.is_signal() && !it.row.element().is_pair()
}

fn modulus([re, im]: [f64; 2]) -> f64 {
    if re.is_nan() || im.is_nan() { f64::NAN } else { re.hypot(im) }
}

fn distance(Sample { a, b, .. }: &Sample) -> f64 {
    modulus([a[0] - b[0], a[1] - b[1]])
}

/// What NPP takes the maximum or the sum of.
fn terms(it: &Disagreement) -> Vec<f64> {
    let (is_relative, keeps_signs) = (is_relative(it), keeps_signs(it));
    let term = |sample: &Sample| {
        let Sample { a, b, .. } = *sample;
        let [a, b] = if keeps_signs { [a[0], b[0]] } else { [a, b].map(modulus) };
        match if a > b { a } else { b } {
            _ if it.row.operator.name == "NormInf" => a,
            _ if !is_relative => distance(sample),
            larger if larger > 0.0 => distance(sample) / larger,
            _ => 0.0,
        }
    };
    it.samples.iter().map(term).collect()
}

/// The values that NPP's maximum of the terms can have. It compares with `>`, so whether a NaN
/// stays, is dropped or hides its neighbours depends on its place in the reduction's tree.
fn maxima(it: &Disagreement) -> Vec<f64> {
    let terms = terms(it);
    if terms.iter().all(|term| term.is_nan()) {
        let starts_at_zero = it.row.name.starts_with("nppsNorm");
        vec![if starts_at_zero { 0.0 } else { f64::MIN }]
    } else if terms.iter().any(|term| term.is_nan()) {
        terms
    } else {
        vec![terms.into_iter().fold(0.0, f64::max)]
    }
}

/// The norm, or the relative norm, with the values of the last source read as 16u.
fn unsigned_norm(it: &Disagreement) -> f64 {
    let largest = |term: fn(&Sample) -> f64| it.samples.iter().map(term).fold(0.0, f64::max);
    let norm = largest(|sample| (sample.b[0] as i16 as u16).into());
    if it.row.operator.name == "NormInf" { norm } else { largest(distance) / norm }
}
