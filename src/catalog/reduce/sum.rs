//! Sums, means and standard deviations.

use super::family::Family;
use crate::Statistic::{Mean, SampleStdDev, StdDev, Total};
use crate::Type::F64;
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
    let deviation_types = "16s_Sfs 16s32s_Sfs 32f 64f";
    [
        sum.clone()
            .output("Sum", Total)
            .signals("16s_Sfs 16s32s_Sfs 16sc_Sfs 16sc32sc_Sfs 32s_Sfs 32f 32fc 64f 64fc"),
        of_image(sum.clone(), "Sum", Total).images("8u 16u 16s 32f", &Layout::EACH_CHANNEL),
        sum.output("Sum", Total).scratch_first().images("8u64s", &[Layout::C1, Layout::C4]),
        mean(SUM).output("Mean", Mean).signals("16s_Sfs 16sc_Sfs 32s_Sfs 32f 32fc 64f 64fc"),
        of_image(mean(SUM), "Mean", Mean).images("8u 16u 16s 32f", &Layout::EACH_CHANNEL),
        of_image(mean(MASKED_MEAN), "Mean", Mean).images("8u 8s 16u 32f", &Layout::MASKED),
        Family::new("SumLn", SUM_LN, "the sum of the natural logarithms")
            .output("Dst", Total)
            .signals("16s32f 32f 32f64f 64f"),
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
        .images("8u 8s 16u 32f", &Layout::ONE_CHANNEL),
    ]
    .concat()
}
