//! NPP's faults in minima, maxima and their places.

use super::Disagreement;
use crate::subject::headings::*;
use rnpp_catalog::Statistic::*;
use rnpp_harness::number::range;

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    let is_minimum = match it.statistic {
        Min | MinIndex | MinX | MinY | MinPoint => true,
        Max | MaxIndex | MaxX | MaxY | MaxPoint => false,
        _ => return None,
    };
    let (least, greatest) = range(it.row.element());
    let values = it.samples.iter().map(|sample| sample.a[0]);
    let extreme = values.reduce(if is_minimum { f64::min } else { f64::max })?;
    // NPP starts from the far end of the finite range, which an infinity on that side never beats.
    let start = if is_minimum { greatest } else { least };
    let is_beyond = extreme == f64::INFINITY.copysign(start);
    let nowhere = if is_minimum || it.is_signal() { i32::MAX } else { i32::MIN }.into();
    let ties = it.samples.iter().filter(|sample| sample.a[0] == extreme);
    let (predicted, heading) = match it.statistic {
        Min | Max if is_beyond => (start, INFINITE_EXTREME),
        Min | Max => return None,
        _ if is_beyond => (nowhere, INFINITE_EXTREME),
        _ if it.is_signal() => return None,
        _ if extreme.is_nan() && it.row.layout.is_masked() => (0.0, NAN),
        _ if !is_minimum && extreme == least => (nowhere, PLACE_OF_LEAST),
        // The first tie has the least y, so only an x can differ.
        MinX | MaxX | MinPoint | MaxPoint if it.part == 0 => {
            (ties.map(|sample| sample.column).min()? as f64, TIED_PLACE)
        }
        _ => return None,
    };
    (it.npp == predicted).then_some(heading)
}
