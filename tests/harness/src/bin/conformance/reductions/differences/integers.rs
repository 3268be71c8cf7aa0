//! NPP's faults in integer results.

use super::{Disagreement, Sample};
use crate::reductions::model;
use crate::subject::headings::*;
use rnpp_catalog::Statistic::*;
use rnpp_catalog::{Role, Type};
use rnpp_harness::number::range;
use rnpp_harness::reduction::outputs_by_value;

/// A row's count is shared between the 32 threads of a warp, and each keeps its own in a byte.
const WARP: usize = 32;

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    let Disagreement { row, input, ours, npp, .. } = *it;
    if row.operator.name == "CountInRange" {
        let can_wrap = row.element() == Type::U8 && input.width > 255 * WARP;
        let wrapped = (0.0..ours).contains(&npp) && (ours - npp) % 256.0 == 0.0;
        return (can_wrap && wrapped).then_some(WRAPPED_COUNT);
    }
    if !row.has(Role::ScaleFactor) {
        return None;
    }
    let (whole, heading) = match it.statistic {
        Mean | Root | SampleStdDev if input.scalars.scale_factor < 0 => {
            let mut unscaled = input.clone();
            unscaled.scalars.scale_factor = 0;
            (model::expect(row, &unscaled).0[it.index].0.value(), SCALED_UP)
        }
        _ if row.operator.name == "DotProd" => {
            let sum: i128 = it.samples.iter().map(|sample| product(sample)[it.part]).sum();
            (i64::try_from(sum).is_err().then_some(sum as i64)? as f64, WRAPPED_DOT_PRODUCT)
        }
        _ => return None,
    };
    let (least, greatest) = range(outputs_by_value(row).nth(it.index)?.element.part());
    let scaled = whole * f64::from(-input.scalars.scale_factor).exp2();
    (npp == scaled.round_ties_even().clamp(least, greatest)).then_some(heading)
}

fn product(sample: &Sample) -> [i128; 2] {
    let [a, b, c, d] = sample.parts().map(|part| part as i128);
    [a * c - b * d, a * d + b * c]
}
