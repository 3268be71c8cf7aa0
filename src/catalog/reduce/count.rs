//! Counts of values in a range, and of zero crossings.

use super::family::Family;
use crate::Layout::{AC4, C1, C3};
use crate::Statistic::Total;
use crate::{Layout, Operator, Param, Reduction, Role, Type};

const fn operator(name: &'static str) -> Operator {
    Operator { family: "count", name }
}

pub fn rows() -> Vec<Reduction> {
    let in_range = |name, writes| {
        Family::new("CountInRange", operator(name), writes)
            .output_of("Counts", Total, Type::S32)
            .trailing(bounds)
    };
    let crossings =
        Family::new("ZeroCrossing", operator("ZeroCrossing"), "the count of zero crossings")
            .output("ValZC", Total)
            .trailing(|_, _| vec![Role::CrossingType.named("tZCType")]);
    [
        in_range("CountBetween", "the count of values strictly between the bounds").signals("32s"),
        in_range("CountInRange", "the count of values from one bound to the other")
            .images("8u 32f", &[C1, C3, AC4]),
        crossings.signals("16s32f 32f"),
    ]
    .concat()
}

fn bounds(element: Type, layout: Layout) -> Vec<Param> {
    let (role, prefix) =
        if layout == C1 { (Role::Bound(element), "n") } else { (Role::Bounds(element), "a") };
    ["Lower", "Upper"].map(|end| role.named(format!("{prefix}{end}Bound"))).into()
}
