//! How near a score must be to the right one, and which of NPP's may differ.

use super::model::{Model, Window, is_flat};
use crate::subject::compare;
use anyhow::Result;
use rnpp_catalog::Type;
use rnpp_catalog::matching::{Extent, Measure};
use rnpp_harness::call::Values;
use std::cell::Cell;

/// Whether `got` is within `tolerance` of `right`. It is relative for a distance, and for a sum of
/// products relative to the sum of their magnitudes.
fn is_near(model: &Model, index: usize, [got, right]: [f64; 2], tolerance: f64) -> bool {
    if got == right || got.is_nan() && right.is_nan() {
        return true;
    }
    let scale = match model.row.measure {
        // A byte is that of a score which is near enough.
        _ if model.row.is_scaled() => return is_byte_of(model, index, got, tolerance),
        Measure::Products => model.window(index).map_or(0.0, |window| {
            window.source.iter().zip(window.template).map(|(a, b)| (a * b).abs()).sum()
        }),
        Measure::Distance => right,
        _ => 1.0,
    };
    right.is_finite() && (got - right).abs() <= tolerance * scale
}

fn is_byte_of(model: &Model, index: usize, byte: f64, tolerance: f64) -> bool {
    model.window(index).is_some_and(|window| {
        let score = model.score(&window);
        let slack = if score.is_finite() { tolerance * score.abs().max(1.0) } else { 0.0 };
        (model.byte(score - slack)..=model.byte(score + slack)).contains(&byte)
    })
}

/// The bounds of `docs/matching.md`.
pub fn admit(model: &Model, got: &[Values], right: &[Values]) -> Result<()> {
    let tolerance = match model.row.element {
        Type::U8 | Type::S8 => 5e-7,
        Type::F64 => 1e-9,
        _ => 2e-5,
    };
    compare::each(got, right, |_, index, got, right| {
        is_near(model, index, [got.value(), right.value()], tolerance)
    })
}

/// NPP sums in single precision, one term after another, and takes even a 64f root in it.
fn npp_tolerance(model: &Model) -> f64 {
    let area = model.template_size.iter().product::<usize>() as f64;
    if model.row.element == Type::F64 { 1e-6 } else { 2e-5 + area * 6e-8 }
}

/// Whether NPP's byte is ours without the score's fraction.
fn was_cut_first(model: &Model, npp: f64, ours: f64) -> bool {
    let one = 2f64.powi(-model.scale_factor.clamp(-100, 0));
    model.row.is_scaled() && one > 1.0 && npp % one == 0.0 && npp < ours && ours <= npp + one
}

fn known_difference(model: &Model, index: usize, npp: f64) -> Option<&'static str> {
    let (row, window) = (model.row, model.window(index)?);
    let Window { source, template, at_border } = &window;
    let coefficient = row.measure == Measure::Coefficient;
    let [width, height] = model.template_size;
    let energy: f64 = source.iter().map(|value| value * value).sum();
    let is_rounded = |values: &[f64]| is_flat(values) && !model.sums_exactly(values);
    let is_faint = |values: &[f64]| {
        let peak = values.iter().fold(0.0, |peak: f64, value| peak.max(value.abs()));
        values.iter().all(|value| (value - values[0]).abs() < peak / 30.0) && !is_flat(values)
    };
    if coefficient && !row.advanced && *at_border && width > 16 && height > 16 {
        Some("coefficients at the border, with a large template")
    } else if row.advanced && !npp.is_finite() && !model.source_is_finite {
        Some("NaN and infinity in the Advanced forms")
    } else if row.advanced && row.extent == Extent::Valid && width == 1 && height > 1 {
        Some("valid Advanced forms with a template one pixel wide")
    } else if coefficient && (is_rounded(source) || is_rounded(template)) {
        (npp.abs() < 1e-2 || npp.abs() >= model.greatest())
            .then_some("flat windows and templates whose sums round")
    } else if coefficient && (is_faint(source) || is_faint(template)) {
        Some("coefficients of faint detail on a high level")
    } else if row.is_scaled() && row.measure == Measure::Correlation && energy >= 2f64.powi(32) {
        Some("correlations of bytes whose sums pass 32 bits")
    } else if row.is_scaled() && model.scale_factor > 55 && model.score(&window) > 1e38 {
        Some("infinite scores that are scaled far down")
    } else {
        None
    }
}

pub fn against_npp(model: &Model, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
    let difference = Cell::new(None);
    compare::each(npp, ours, |_, index, npp, ours| {
        let (npp, ours) = (npp.value(), ours.value());
        let known = if was_cut_first(model, npp, ours) {
            Some("integer results that are scaled up")
        } else if is_near(model, index, [npp, ours], npp_tolerance(model)) {
            return true;
        } else {
            known_difference(model, index, npp)
        };
        difference.set(difference.get().or(known));
        known.is_some()
    })?;
    Ok(difference.get())
}
