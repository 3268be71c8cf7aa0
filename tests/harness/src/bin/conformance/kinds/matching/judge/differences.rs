//! NPP's faults in template matching, window by window.

use super::super::model::{Model, Window, is_flat};
use crate::subject::headings::*;
use rnpp_catalog::Type;
use rnpp_catalog::matching::{Border, Measure};

/// How far a coefficient at the border has been seen to stray, rounded up. If both sides of the
/// template are longer than `BOUNDED_SIDE`, no bound is known.
const BORDER_ERROR: f64 = 4.0;
const BOUNDED_SIDE: usize = 64;

/// Detail is faint when its level is this many times its deviation.
const FAINT: f64 = 10_000.0;

/// NPP sums in single precision, one term after another, and takes even a 64f root in it.
pub fn npp_tolerance(model: &Model) -> f64 {
    let area = model.template_size.iter().product::<usize>() as f64;
    if model.row.element == Type::F64 { 1e-6 } else { 2e-5 + area * 6e-8 }
}

/// The heading that explains NPP's value at `index`, where the model's score is `score`.
pub fn explain(
    model: &Model,
    index: usize,
    window: &Window,
    [score, npp]: [f64; 2],
) -> Option<&'static str> {
    let of_byte = || model.row.is_scaled().then(|| of_byte(model, window, [score, npp]))?;
    let is_coefficient = model.row.measure == Measure::Coefficient;
    of_byte()
        .or_else(|| is_coefficient.then(|| of_coefficient(model, index, window, [score, npp]))?)
}

fn energy(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).sum()
}

/// The energy that is left when the values lose their mean.
fn variation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

fn of_byte(model: &Model, window: &Window, [score, npp]: [f64; 2]) -> Option<&'static str> {
    let slack = npp_tolerance(model) * score.abs().max(1.0);
    let was_cut = [score - slack, score + slack].iter().any(|near| model.byte(near.trunc()) == npp);
    let is_correlation = model.row.measure == Measure::Correlation;
    if model.scale_factor < 0 && score.is_finite() && was_cut {
        Some(SCALED_UP)
    } else if is_correlation && energy(&window.source) >= 2f64.powi(32) {
        (npp == 255.0).then_some(WRAPPED_CORRELATION)
    } else {
        (model.scale_factor >= 64 && score >= model.greatest() && npp == 1.0)
            .then_some(INFINITE_SCORES)
    }
}

fn of_coefficient(
    model: &Model,
    index: usize,
    window: &Window,
    [score, npp]: [f64; 2],
) -> Option<&'static str> {
    let (row, Window { source, template, at_border }) = (model.row, window);
    let ([width, height], tolerance) = (model.template_size, npp_tolerance(model));
    let greatest = if row.is_scaled() { 255.0 } else { model.greatest() };
    let is_rounded = |values: &[f64]| is_flat(values) && !model.sums_exactly(values);
    let (applies, heading) = if !row.advanced && *at_border && width > 16 && height > 16 {
        let strays = if row.is_scaled() {
            (0..=BORDER_ERROR as i32).any(|whole| model.byte(whole.into()) == npp)
        } else {
            npp.abs() <= BORDER_ERROR || width.min(height) > BOUNDED_SIDE && npp.is_finite()
        };
        (strays && !score.is_nan() || npp == greatest, BORDER)
    } else if row.advanced && npp.is_nan() {
        (!model.source_is_finite && follows_a_value_that_is_not_finite(model, index), SPREADING_NAN)
    } else if is_rounded(source) || is_rounded(template) {
        (!score.is_nan() && (npp.abs() <= tolerance || npp == greatest), FLAT_WINDOWS)
    } else if row.advanced && row.border == Border::Valid && width == 1 {
        // The last column's sums are missing, so its windows keep their mean under the root.
        let predicted = score * (variation(source) / energy(source)).sqrt();
        ((npp - predicted).abs() <= tolerance, NARROW_TEMPLATE)
    } else {
        ((npp - score).abs() <= error_of_faint_detail(model, window)?, FAINT_DETAIL)
    };
    applies.then_some(heading)
}

/// NPP keeps running sums along the rows, so such a value spoils every window to its right.
fn follows_a_value_that_is_not_finite(model: &Model, index: usize) -> bool {
    let (channels, width) = (model.row.layout.channels(), model.template_size[0]);
    let mut windows = (0..=index).rev().step_by(channels).flat_map(|at| model.window(at));
    let mut right = windows.next().map_or(Vec::new(), |window| window.source);
    for Window { source: left, .. } in windows {
        // The row has ended where a window is not its neighbour moved by one pixel.
        let mut shared = (0..left.len()).filter(|tap| tap % width > 0);
        if width == 1 || shared.any(|tap| left[tap] != right[tap - 1]) {
            return false;
        }
        if left.iter().any(|value| !value.is_finite()) {
            return true;
        }
        right = left;
    }
    false
}

/// How far NPP's rounding can move a coefficient, if the window or the template is faint.
fn error_of_faint_detail(model: &Model, window: &Window) -> Option<f64> {
    let level = |values: &[f64]| (energy(values) / variation(values)).sqrt();
    let [source, template] = [level(&window.source), level(&window.template)];
    let is_faint = source.max(template) > FAINT && source.is_finite() && template.is_finite();
    let error = match model.row.element {
        // The mean of many floats drifts by about a unit in the last place for every 16 terms.
        Type::U16 | Type::F32 => {
            let units = (window.source.len() as f64 / 16.0).max(1.0);
            units * f64::from(f32::EPSILON) * (source + template)
        }
        // The product of the sums cancels the sum of the products.
        Type::F64 if model.row.advanced => 4.0 * f64::EPSILON * source * template,
        _ => return None,
    };
    is_faint.then_some(error)
}
