//! How near a score must be to the right one, and to NPP's.

mod differences;

use super::model::Model;
use crate::subject::compare;
use anyhow::Result;
use differences::npp_tolerance;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;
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
        _ if model.row.is_scaled() => {
            let score = model.window(index).map(|window| model.score(&window));
            return score.is_some_and(|score| is_byte_of(model, score, got, tolerance));
        }
        Measure::Products => model.window(index).map_or(0.0, |window| {
            window.source.iter().zip(window.template).map(|(a, b)| (a * b).abs()).sum()
        }),
        Measure::Distance => right,
        _ => 1.0,
    };
    right.is_finite() && (got - right).abs() <= tolerance * scale
}

fn is_byte_of(model: &Model, score: f64, byte: f64, tolerance: f64) -> bool {
    let slack = if score.is_finite() { tolerance * score.abs().max(1.0) } else { 0.0 };
    (model.byte(score - slack)..=model.byte(score + slack)).contains(&byte)
}

/// The bounds of `docs/matching.md`.
fn tolerance(model: &Model) -> f64 {
    match model.row.element {
        Type::U8 | Type::S8 => 5e-7,
        Type::F64 => 1e-9,
        _ => 2e-5,
    }
}

pub fn admit(model: &Model, got: &[Values], right: &[Values]) -> Result<()> {
    compare::each(got, right, |_, index, got, right| {
        is_near(model, index, [got.value(), right.value()], tolerance(model))
    })
}

/// Wherever the two differ, ours must be the model's score, and NPP's must be what the cause under
/// a heading of `docs/differences.md` gives for that window.
pub fn against_npp(model: &Model, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
    let difference = Cell::new(None);
    compare::each(npp, ours, |_, index, npp, ours| {
        let (npp, ours) = (npp.value(), ours.value());
        // Most bytes differ, so their windows are scored only once, below.
        let is_byte = model.row.is_scaled();
        if npp == ours || !is_byte && is_near(model, index, [npp, ours], npp_tolerance(model)) {
            return true;
        }
        let Some(window) = model.window(index) else { return false };
        let score = model.score(&window);
        if is_byte && is_byte_of(model, score, npp, npp_tolerance(model)) {
            return true;
        }
        let known = differences::explain(model, index, &window, [score, npp]);
        difference.set(difference.get().or(known));
        let is_right = if is_byte {
            is_byte_of(model, score, ours, tolerance(model))
        } else {
            is_near(model, index, [ours, score], tolerance(model))
        };
        known.is_some() && is_right
    })?;
    Ok(difference.get())
}
