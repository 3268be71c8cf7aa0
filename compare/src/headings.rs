//! Chooses the headings of `docs/differences.md` that may explain a difference.

use crate::accuracy::Accuracy;
use crate::judge::Judgement;
use crate::skip::Result;
use crate::symbol::Row;
use crate::trial::Trial;
use rnpp_catalog::Role;
use rnpp_catalog::Statistic::*;
use rnpp_catalog::differences::headings::*;

/// The section about bad arguments, whose rows have no headings of their own.
const ARGUMENTS: &str = "Arguments";

/// Those of the function, less the ones whose conditions the call plainly does not meet.
pub fn of(trial: &Trial, accuracy: &Accuracy, judgement: &Judgement) -> Result<Vec<&'static str>> {
    let (call, own) = (trial.call, &trial.call.function().headings);
    if trial.statuses != [0, 0] {
        let is_refused_by_npp = own.contains(&FLAT_QUALITY) && trial.statuses[1] == 0;
        return Ok(is_refused_by_npp
            .then_some(FLAT_QUALITY)
            .into_iter()
            .chain([ARGUMENTS])
            .collect());
    }
    let scale = call.int(Role::ScaleFactor, 0);
    let template = [0, 1].map(|axis| call.int(Role::TemplateRoi, axis));
    let differs =
        |statistics: &[_]| statistics.iter().any(|&it| judgement.roles.contains(&Role::Result(it)));
    let has = |is_wanted: fn(f64) -> bool| -> Result<bool> {
        Ok(accuracy.planes()?.iter().any(|plane| plane.values().any(is_wanted)))
    };
    let bins = |channel| call.int(Role::LevelCount, channel) - 1;
    let span = |channel| call.int(Role::UpperLevel, channel) - call.int(Role::LowerLevel, channel);
    let is_reduction = matches!(call.function().row, Row::Reduction(_));
    let mut headings = Vec::new();
    for &heading in own {
        let may_apply = match heading {
            TIED_PLACE => differs(&[MinX, MinY, MinPoint, MaxX, MaxY, MaxPoint]),
            PLACE_OF_LEAST => differs(&[MaxX, MaxY, MaxPoint]),
            INFINITE_EXTREME => has(f64::is_infinite)?,
            NAN | INFINITIES | SPREADING_NAN => has(|value| !value.is_finite())?,
            // Between these, no square or sum of squares leaves the range of a float.
            RANGE if is_reduction => has(|it| it != 0.0 && !(1e-12..1e12).contains(&it.abs()))?,
            UNSIGNED_NORM => has(|value| value < 0.0)?,
            EMPTY_MASK => {
                accuracy.planes()?.last().is_some_and(|mask| mask.values().all(|it| it == 0.0))
            }
            WIDE_LEVELS => (0..4).any(|channel| i32::try_from(span(channel)).is_err()),
            PAST_LAST_BIN => {
                (0..4).any(|channel| bins(channel) > 0 && span(channel) % bins(channel) != 0)
            }
            HIGH_BINS => (0..4).any(|channel| bins(channel) > 32_768),
            SCALED_UP => scale < 0,
            FAR_SCALES => scale.abs() > 16,
            INFINITE_SCORES => scale >= 64,
            MANY_ROWS => call.int(Role::Roi, 1) > 65_535,
            BORDER => template[0] > 16 && template[1] > 16,
            NARROW_TEMPLATE => template[0] == 1,
            TWO_STEPS => trial.inputs.iter().any(|image| image.step != trial.inputs[0].step),
            _ => true,
        };
        headings.extend(may_apply.then_some(heading));
    }
    Ok(headings)
}
