//! Counts of values in a range, and of zero crossings.

use super::family::Family;
use crate::Layout::{AC4, C1, C3};
use crate::Statistic::Total;
use crate::Type::*;
use crate::suffix::types;
use crate::{Element, Layout, Operator, Param, Reduction, Role, Type};

const fn operator(name: &'static str) -> Operator {
    Operator { family: "count", name }
}

pub fn rows() -> Vec<Reduction> {
    let in_range = |name, writes| {
        Family::new("CountInRange", operator(name), writes)
            .output_of("Counts", Total, S32)
            .trailing(bounds)
    };
    let crossings =
        Family::new("ZeroCrossing", operator("ZeroCrossing"), "the count of zero crossings")
            .output("ValZC", Total)
            .trailing(|_, _| {
                vec![Param::value("tZCType", Role::CrossingType, Element::NppsZCType)]
            });
    [
        in_range("CountBetween", "the count of values strictly between the bounds")
            .signals(types![S32]),
        in_range("CountInRange", "the count of values from one bound to the other")
            .images(types![U8, F32], &[C1, C3, AC4]),
        crossings.signals(types![S16.to(F32), F32]),
    ]
    .concat()
}

fn bounds(element: Type, layout: Layout) -> Vec<Param> {
    let names =
        if layout == C1 { ["nLowerBound", "nUpperBound"] } else { ["aLowerBound", "aUpperBound"] };
    let bound = |(name, role)| Param::number(name, role, element).for_each_of(layout.results());
    names.into_iter().zip([Role::LowerBound, Role::UpperBound]).map(bound).collect()
}
