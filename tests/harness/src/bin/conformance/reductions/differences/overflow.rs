//! NPP's sums and squares that leave the range of the source's type.

use super::{Disagreement, Sample};
use crate::subject::headings::RANGE;
use rnpp_catalog::Statistic::*;
use rnpp_catalog::Type;
use rnpp_harness::number::{Number, range};

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    let (element, npp) = (it.row.element(), it.npp);
    if !element.is_float() {
        return None;
    }
    let rounded = |value| Number::new(element.part(), value).value();
    let overflows = |a: f64, b: f64| a.is_finite() && b.is_finite() && rounded(a * b).is_infinite();
    let square_overflows = it.any_value(|value| overflows(value, value));
    let applies = match (it.row.operator.name, it.statistic) {
        ("Moments", StdDev | SampleStdDev) => {
            square_overflows && if it.is_signal() { npp == f64::INFINITY } else { npp.is_nan() }
        }
        ("Sum" | "Moments", _) if element == Type::F32 && !it.is_signal() => {
            let alike =
                it.samples.iter().map(|sample| sample.a[0]).filter(|value| value * npp > 0.0);
            npp.is_infinite() && it.ours.is_finite() && alike.sum::<f64>().abs() > range(element).1
        }
        ("DotProd", _) if element.is_pair() => {
            let has_one = |Sample { a, b, .. }: &Sample| {
                overflows(a[0], b[it.part]) || overflows(a[1], b[1 - it.part])
            };
            npp.is_infinite() && it.samples.iter().any(has_one)
        }
        (name @ ("NormInf" | "NormL1" | "NormL2"), _) if element.is_pair() || name == "NormL2" => {
            let squares_vanish = !it.any_value(|value| rounded(value * value) != 0.0);
            square_overflows && npp == f64::INFINITY || squares_vanish && npp == 0.0
        }
        _ => false,
    };
    applies.then_some(RANGE)
}
