//! Sums, means and standard deviations.

use super::family::Family;
use crate::Statistic::{Mean, SampleStdDev, StdDev, Total};
use crate::Type::*;
use crate::suffix::types;
use crate::{Layout, Operator, Reduction};

const SUM: Operator = Operator { family: "sum", name: "Sum" };
const MASKED_MEAN: Operator = Operator { family: "sum", name: "MaskedMean" };
const SUM_LN: Operator = Operator { family: "sum_ln", name: "SumLn" };
const MOMENTS: Operator = Operator { family: "moments", name: "Moments" };

pub fn rows() -> Vec<Reduction> {
    let sum = Family::new("Sum", SUM, "the sum");
    let mean = |operator| Family::new("Mean", operator, "the mean");
    let of_image =
        |family: Family, name, statistic| family.output_of(name, statistic, F64).scratch_first();
    let deviation = "the standard deviation, with N - 1 as divisor,";
    let deviation_types = types![S16.sfs(), S16.to(S32).sfs(), F32, F64];
    [
        sum.clone().output("Sum", Total).signals(types![
            S16.sfs(),
            S16.to(S32).sfs(),
            S16C.sfs(),
            S16C.to(S32C).sfs(),
            S32.sfs(),
            F32,
            F32C,
            F64,
            F64C
        ]),
        of_image(sum.clone(), "Sum", Total)
            .images(types![U8, U16, S16, F32], &Layout::EACH_CHANNEL),
        sum.output("Sum", Total)
            .scratch_first()
            .images(types![U8.to(S64)], &[Layout::C1, Layout::C4]),
        mean(SUM).output("Mean", Mean).signals(types![
            S16.sfs(),
            S16C.sfs(),
            S32.sfs(),
            F32,
            F32C,
            F64,
            F64C
        ]),
        of_image(mean(SUM), "Mean", Mean).images(types![U8, U16, S16, F32], &Layout::EACH_CHANNEL),
        of_image(mean(MASKED_MEAN), "Mean", Mean).images(types![U8, S8, U16, F32], &Layout::MASKED),
        Family::new("SumLn", SUM_LN, "the sum of the natural logarithms")
            .output("Dst", Total)
            .signals(types![S16.to(F32), F32, F32.to(F64), F64]),
        Family::new("StdDev", MOMENTS, deviation)
            .output("StdDev", SampleStdDev)
            .signals(deviation_types),
        Family::new("MeanStdDev", MOMENTS, format!("the mean and {deviation}"))
            .output("Mean", Mean)
            .output("StdDev", SampleStdDev)
            .signals(deviation_types),
        of_image(
            Family::new("Mean_StdDev", MOMENTS, "the mean and the standard deviation"),
            "Mean",
            Mean,
        )
        .output_of("StdDev", StdDev, F64)
        .optional_outputs()
        .images(types![U8, S8, U16, F32], &Layout::ONE_CHANNEL),
    ]
    .concat()
}
