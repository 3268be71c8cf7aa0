//! Each function picks the operation of the Rust API for its arrays' type and channels.
//!
//! The Python side has checked that the sources of a call have one type and one number of channels.

use crate::call::{Call, Place, enqueue};
use crate::failure::Failure;
use crate::view::View;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use rnpp::{Border, Element, Norm, Score, Search, signal};

/// NumPy's name for a type.
#[rustfmt::skip]
macro_rules! dtype {
    (u8) => { "uint8" }; (u16) => { "uint16" }; (u32) => { "uint32" };
    (i8) => { "int8" }; (i16) => { "int16" }; (i32) => { "int32" };
    (f32) => { "float32" }; (f64) => { "float64" };
}

/// Evaluates `$body` with `$T` as the type of the array's elements.
macro_rules! by_type {
    ($name:expr, $array:ident, $T:ident in [$($element:tt),*], $body:expr) => {
        match $array.tensor.dtype {
            $(dtype!($element) => {
                type $T = $element;
                $body
            })*
            other => {
                let taken = [$(dtype!($element)),*].join(", ");
                Err(PyTypeError::new_err(format!("{} takes {taken}, not {other}", $name)).into())
            }
        }
    };
}

/// Evaluates `$body` with `$C` as the image's number of channels.
macro_rules! by_channels {
    ($name:expr, $array:ident, $C:ident in [$($count:literal),*], $body:expr) => {
        match $array.rows()?.channels {
            $($count => {
                const $C: usize = $count;
                Ok($body?)
            })*
            other => {
                let taken = [$(stringify!($count)),*].join(" or ");
                let message = format!("{} takes (H, W, C) where C is {taken}, not {other}", $name);
                Err(PyValueError::new_err(message).into())
            }
        }
    };
}

/// The value that a keyword's text stands for.
fn choose<V: Copy>(keyword: &str, text: &str, choices: &[(&str, V)]) -> PyResult<V> {
    choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| name));
        PyValueError::new_err(format!("{keyword} is {text:?}; use one of {names:?}"))
    })
}

#[pyfunction]
pub fn min_max(call: &Bound<Call>, source: &View, ends: &View) -> PyResult<()> {
    enqueue(call, |at| {
        by_type!("min_max", source, T in [u8, u16, i16, u32, i32, f32, f64], {
            Ok(rnpp::min_max(source.elements::<T>(at)?).write(ends.signal_mut(at)?)?)
        })
    })
}

#[pyfunction]
pub fn norm(call: &Bound<Call>, source: &View, kind: &str, result: &View) -> PyResult<()> {
    let kind = choose("kind", kind, &[("l1", Norm::L1), ("l2", Norm::L2), ("inf", Norm::Inf)])?;
    enqueue(call, |at| {
        by_type!("norm", source, T in [u8, u16, i16, f32, f64], {
            Ok(rnpp::norm(source.elements::<T>(at)?, kind).write(result.signal_mut(at)?)?)
        })
    })
}

#[pyfunction]
pub fn statistics(
    call: &Bound<Call>,
    source: &View,
    mask: Option<&View>,
    regions: Option<&View>,
    results: &View,
) -> PyResult<()> {
    enqueue(call, |at| {
        let mask = mask.map(|mask| mask.image(at)).transpose()?;
        let regions = regions.map(|regions| regions.signal(at)).transpose()?;
        let results = results.signal_mut(at)?;
        by_type!("statistics", source, T in [u8, u16, i16, f32], {
            by_channels!("statistics", source, C in [1, 3, 4], match regions {
                Some(all) => rnpp::region_statistics(source.image::<T, C>(at)?, mask, all, results),
                None => rnpp::statistics(source.image::<T, C>(at)?, mask, results),
            })
        })
    })
}

#[pyfunction]
pub fn even_histogram(
    call: &Bound<Call>,
    source: &View,
    range: (i32, i32),
    counts: &View,
) -> PyResult<()> {
    enqueue(call, |at| {
        by_type!("histogram", source, T in [u8, u16, i16], {
            Ok(rnpp::histogram(source.elements::<T>(at)?, range.0..range.1, counts.signal_mut(at)?)?)
        })
    })
}

#[pyfunction]
pub fn histogram(call: &Bound<Call>, source: &View, edges: &View, counts: &View) -> PyResult<()> {
    enqueue(call, |at| {
        by_type!("histogram", source, T in [u8, u16, i16, f32], {
            by_type!("a histogram's edge", edges, L in [i32, f32], {
                let (source, edges) = (source.elements::<T>(at)?, edges.signal::<L>(at)?);
                Ok(rnpp::histogram_with_edges(source, edges, counts.signal_mut(at)?)?)
            })
        })
    })
}

#[pyfunction]
pub fn integral(call: &Bound<Call>, source: &View, sums: &View) -> PyResult<()> {
    enqueue(call, |at| {
        by_type!("integral", source, T in [u8], {
            Ok(rnpp::integral::<i32>(source.image::<T, 1>(at)?, sums.image_mut(at)?)?)
        })
    })
}

#[pyfunction]
pub fn match_template(
    call: &Bound<Call>,
    source: &View,
    template: &View,
    method: &str,
    mode: &str,
    scores: &View,
) -> PyResult<()> {
    let methods = [
        ("ccoeff_normed", Score::CorrelationCoefficient),
        ("ccorr_normed", Score::NormalizedCorrelation),
        ("sqdiff_normed", Score::NormalizedSquaredDistance),
        ("ccorr", Score::Correlation),
    ];
    let modes = [("valid", Border::Valid), ("same", Border::Same), ("full", Border::Full)];
    let (score, border) = (choose("method", method, &methods)?, choose("mode", mode, &modes)?);
    if score == Score::NormalizedSquaredDistance && source.tensor.dtype == "float64" {
        return Err(PyTypeError::new_err("sqdiff_normed does not take float64"));
    }
    enqueue(call, |at| {
        by_type!("match_template", source, T in [u8, i8, u16, f32, f64], {
            by_type!("a score", scores, S in [f32, f64], {
                let (source, template) = (source.image::<T, 1>(at)?, template.image(at)?);
                rnpp::match_template(source, template, score, border, scores.image_mut::<S>(at)?)?;
                settle::<S>(at, score, scores)
            })
        })
    })
}

/// Where a score's denominator is 0, this replaces NPP's answer with OpenCV's.
fn settle<S: Element + From<u8>>(at: Place, score: Score, scores: &View) -> Result<(), Failure> {
    let [zero, one, two] = [0, 1, 2].map(S::from);
    // The minimum is its first operand where the second is NaN.
    let limit = |most| -> Result<(), Failure> {
        let most = signal::Operand::Constant(most);
        Ok(signal::min(most, scores.signal(at)?, scores.signal_mut(at)?)?)
    };
    match score {
        Score::Correlation => return Ok(()),
        Score::NormalizedSquaredDistance => return limit(one),
        Score::NormalizedCorrelation => limit(two)?,
        _ => {}
    }
    Ok(signal::replace_above(scores.signal(at)?, one, zero, scores.signal_mut(at)?)?)
}

#[pyfunction]
pub fn find_template(
    call: &Bound<Call>,
    source: &View,
    template: &View,
    search: (String, usize, Option<f32>),
    matches: &View,
) -> PyResult<()> {
    let (method, min_distance, threshold) = search;
    let methods = [
        ("ccoeff_normed", Search::correlation_coefficient()),
        ("sqdiff", Search::squared_distance()),
    ];
    let search = choose("method", &method, &methods)?.min_distance(min_distance);
    let search = threshold.map_or(search, |threshold| search.threshold(threshold));
    enqueue(call, |at| {
        by_type!("find_template", source, T in [u8, u16, f32], {
            by_channels!("find_template", source, C in [1, 3], {
                let (source, template) = (source.image::<T, C>(at)?, template.image(at)?);
                rnpp::find_template(source, template, search, matches.signal_mut(at)?)
            })
        })
    })
}

/// One score for all channels together.
#[pyfunction]
pub fn psnr(call: &Bound<Call>, a: &View, b: &View, range: f32, score: &View) -> PyResult<()> {
    enqueue(call, |at| {
        by_type!("psnr", a, T in [u8, u16, f32], {
            Ok(rnpp::psnr(a.image::<T, 1>(at)?, b.image(at)?, range).write(score.signal_mut(at)?)?)
        })
    })
}

/// A score for each channel.
#[pyfunction]
pub fn ssim(
    call: &Bound<Call>,
    a: &View,
    b: &View,
    range: f32,
    is_multiscale: bool,
    scores: &View,
) -> PyResult<()> {
    let name = if is_multiscale { "ms_ssim" } else { "ssim" };
    enqueue(call, |at| {
        by_type!(name, a, T in [u8, u16, f32], {
            by_channels!(name, a, C in [1, 3], {
                let metric = if is_multiscale { rnpp::ms_ssim } else { rnpp::ssim };
                metric(a.image::<T, C>(at)?, b.image(at)?, range).write(scores.signal_mut(at)?)
            })
        })
    })
}

#[pyfunction]
pub fn elementwise(call: &Bound<Call>, x: &View, name: &str, y: &View) -> PyResult<()> {
    enqueue(call, |at| {
        by_type!(name, x, T in [f32, f64], {
            let functions = [("log1p", signal::ln_1p as fn(_, _) -> _), ("cospi", signal::cos_pi)];
            Ok(choose("the function", name, &functions)?(x.signal::<T>(at)?, y.signal_mut(at)?)?)
        })
    })
}
