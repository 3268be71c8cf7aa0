//! Measures of how far two sources are apart.

use super::family::Family;
use super::norm;
use crate::Layout::{AC4, C1, C2, C3, C4};
use crate::Statistic::{Mean, Psnr, Quality, Total};
use crate::Type::*;
use crate::suffix::{Suffix, types};
use crate::{Operator, Reduction};

const fn relative(name: &'static str) -> Operator {
    Operator { family: "relative_error", name }
}

const IMAGE_TYPES: &[Suffix] = types![U8, S8, U16, S16, S16C, U32, S32, S32C, F32, F32C, F64];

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
            Family::new(name, operator, writes).sources(2).output_of(output, statistic, F64)
        };
        rows.extend(family("Dst").signals(&[IMAGE_TYPES, types![S64, S64C, F64C]].concat()));
        rows.extend(family("Error").pooled().images(IMAGE_TYPES, &[C1, C2, C3, C4]));
    }
    for (name, writes, statistic) in [
        ("MSE", "the mean squared error", Mean),
        ("PSNR", "the peak signal-to-noise ratio in decibels", Psnr),
    ] {
        let family = Family::new(name, norm::operator("NormDiffL2"), writes).sources(2);
        rows.extend(family.output_of(name, statistic, F32).images(types![U8], &[C1, C3]));
    }
    let operator = Operator { family: "quality_index", name: "QualityIndex" };
    let family = Family::new("QualityIndex", operator, "the universal quality index").sources(2);
    rows.extend(
        family.output("Dst", Quality).images(types![U8.to(F32), U16.to(F32), F32], &[C1, C3, AC4]),
    );
    rows
}
