//! Measures of how far two sources are apart.

use super::family::Family;
use super::norm;
use crate::Layout::{AC4, C1, C2, C3, C4};
use crate::Statistic::{Mean, Psnr, Quality, Total};
use crate::{Operator, Reduction, Type};

const fn relative(name: &'static str) -> Operator {
    Operator { family: "relative_error", name }
}

const IMAGE_TYPES: &str = "8u 8s 16u 16s 16sc 32u 32s 32sc 32f 32fc 64f";

pub fn rows() -> Vec<Reduction> {
    let mut rows = Vec::new();
    for (name, operator, writes, statistic) in [
        ("MaximumError", norm::operator("NormDiffInf"), "the largest |a - b|", Total),
        ("AverageError", norm::operator("NormDiffL1"), "the mean |a - b|", Mean),
        (
            "MaximumRelativeError",
            relative("MaxRelative"),
            "the largest |a - b| / max(|a|, |b|)",
            Total,
        ),
        ("AverageRelativeError", relative("SumRelative"), "the mean |a - b| / max(|a|, |b|)", Mean),
    ] {
        let family = |output| {
            Family::new(name, operator, writes).sources(2).output_of(output, statistic, Type::F64)
        };
        rows.extend(family("Dst").signals(&format!("{IMAGE_TYPES} 64s 64sc 64fc")));
        rows.extend(family("Error").pooled().images(IMAGE_TYPES, &[C1, C2, C3, C4]));
    }
    for (name, writes, statistic) in [
        ("MSE", "the mean squared error", Mean),
        ("PSNR", "the peak signal-to-noise ratio in decibels", Psnr),
    ] {
        let family = Family::new(name, norm::operator("NormDiffL2"), writes).sources(2);
        rows.extend(family.output_of(name, statistic, Type::F32).images("8u", &[C1, C3]));
    }
    let operator = Operator { family: "quality_index", name: "QualityIndex" };
    let family = Family::new("QualityIndex", operator, "the universal quality index").sources(2);
    rows.extend(family.output("Dst", Quality).images("8u32f 16u32f 32f", &[C1, C3, AC4]));
    rows
}
