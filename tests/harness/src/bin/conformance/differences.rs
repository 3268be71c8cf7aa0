//! Tells NVIDIA's known faults from disagreements. `docs/differences.md` has a line for each, and
//! the model or a hand-worked case pins rnpp's own answer.

use rnpp_catalog::{Reduction, Type};
use rnpp_harness::input::Input;
use rnpp_harness::number::Number;
use rnpp_harness::staging::Outcome;

/// Compares rnpp's outcome with NPP's. The result names the comparison for the summary.
pub fn judge(
    row: &Reduction,
    input: &Input,
    ours: &Outcome,
    npp: &Outcome,
) -> Result<String, String> {
    // Both may be off by the bound, in opposite directions.
    let ulps = 2 * row.ulps;
    if ours.agrees(npp, ulps) {
        return Ok("results equal to NPP's".into());
    }
    let mismatch = || format!("rnpp gives {ours}, NPP {npp}");
    let mut pairs = ours.values.iter().zip(&npp.values).filter(|(a, b)| !a.is_near(**b, ulps));
    let first = pairs.next().and_then(|(&a, &b)| known(row, input, a, b)).ok_or_else(mismatch)?;
    let all_known = pairs.all(|(&a, &b)| known(row, input, a, b).is_some());
    if all_known { Ok(format!("known differences: {first}")) } else { Err(mismatch()) }
}

fn known(row: &Reduction, input: &Input, ours: Number, npp: Number) -> Option<&'static str> {
    let (ours, npp) = (ours.value(), npp.value());
    let has_nan = || input.values(row.element()).any(|value| value.value().is_nan());
    let square =
        if row.element() == Type::F32C { f64::from((ours * ours) as f32) } else { ours * ours };
    let least_normal =
        if row.element() == Type::F32C { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    match row.operator.name {
        "NormInf" if has_nan() && (npp.is_nan() || ours.is_nan() && npp == 0.0) => {
            Some("NPP's norm of NaNs depends on their place")
        }
        "NormInf"
            if row.element().is_complex() && (square.is_infinite() || square < least_normal) =>
        {
            Some("NPP's complex norm overflows or underflows")
        }
        "MinMax" if ours.is_infinite() && npp == f64::from(f32::MAX).copysign(ours) => {
            Some("NPP's extreme of infinities is finite")
        }
        _ => None,
    }
}
