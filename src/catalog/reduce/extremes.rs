//! The least and the greatest value, and where they first occur.

use super::family::Family;
use crate::Statistic::*;
use crate::Type::*;
use crate::suffix::{Suffix, types};
use crate::{Layout, Operator, Reduction};

const MIN_MAX: Operator = Operator { family: "min_max", name: "MinMax" };

const fn index(name: &'static str) -> Operator {
    Operator { family: "index", name }
}

const IMAGE_TYPES: &[Suffix] = types![U8, U16, S16, F32];

pub fn rows() -> Vec<Reduction> {
    let mut rows = both_ends();
    for (end, adjective, located, [value, at, x, y]) in [
        ("Min", "least", "MinIndx", [Min, MinIndex, MinX, MinY]),
        ("Max", "greatest", "MaxIndx", [Max, MaxIndex, MaxX, MaxY]),
    ] {
        let alone = Family::new(end, MIN_MAX, format!("the {adjective} value")).output(end, value);
        rows.extend(alone.signals(types![S16, S32, F32, F64]));
        rows.extend(alone.scratch_first().images(IMAGE_TYPES, &Layout::EACH_CHANNEL));

        let writes = format!("the first {adjective} value, with its place,");
        let located = Family::new(located, index(located), writes).output(end, value);
        rows.extend(located.clone().output_of("Indx", at, S32).signals(types![S16, S32, F32, F64]));
        let located = located.output_of("IndexX", x, S32).output_of("IndexY", y, S32);
        rows.extend(located.scratch_first().images(IMAGE_TYPES, &Layout::EACH_CHANNEL));

        let absolute =
            |suffix, writes| Family::new(format!("{end}{suffix}"), index("AbsIndx"), writes);
        let output = if value == Min { "MinAbs" } else { "MaxAbs" };
        let writes = format!("the {adjective} absolute value");
        rows.extend(absolute("Abs", writes).output(output, value).signals(types![S16, S32]));
        let writes = format!("the first {adjective} absolute value, with its place,");
        rows.extend(
            absolute("AbsIndx", writes)
                .output(output, value)
                .output_of("Indx", at, S32)
                .signals(types![S16, S32]),
        );
    }
    rows
}

fn both_ends() -> Vec<Reduction> {
    const SIGNAL_TYPES: &[Suffix] = types![U8, U16, S16, U32, S32, F32, F64];
    let values = Family::new("MinMax", MIN_MAX, "the least and the greatest value")
        .output("Min", Min)
        .output("Max", Max);
    let writes = "the first least and greatest values, with their places,";
    let located = Family::new("MinMaxIndx", index("MinMaxIndx"), writes);
    let in_signal = located
        .clone()
        .output("Min", Min)
        .output_of("MinIndx", MinIndex, S32)
        .output("Max", Max)
        .output_of("MaxIndx", MaxIndex, S32);
    let in_image = located
        .output("MinValue", Min)
        .output("MaxValue", Max)
        .output_of("MinIndex", MinPoint, Point)
        .output_of("MaxIndex", MaxPoint, Point);
    [
        values.images(IMAGE_TYPES, &Layout::EACH_CHANNEL),
        values.signals(SIGNAL_TYPES),
        in_signal.signals(SIGNAL_TYPES),
        in_image.images(types![U8, S8, U16, F32], &Layout::ONE_CHANNEL),
    ]
    .concat()
}
