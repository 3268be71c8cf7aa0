//! Norms of a source, of a difference, and of a difference relative to the second source.

use super::family::Family;
use crate::Statistic::{Root, Total, TotalOrZero};
use crate::Type::*;
use crate::suffix::{Suffix, types};
use crate::{Layout, Operator, Reduction};

pub const fn operator(name: &'static str) -> Operator {
    Operator { family: "norm", name }
}

const INF: &[Suffix] = types![S16.to(F32), S16.to(S32).sfs(), F32, F32C.to(F32), F64, F64C.to(F64)];
const L1: &[Suffix] =
    types![S16.to(F32), S16.to(S32).sfs(), S16.to(S64).sfs(), F32, F32C.to(F64), F64, F64C.to(F64)];
const L2: &[Suffix] = types![S16.to(F32), S16.to(S32).sfs(), F32, F32C.to(F64), F64, F64C.to(F64)];
const L2_SQUARED: &[Suffix] = types![S16.to(S64).sfs()];

pub fn rows() -> Vec<Reduction> {
    let of_one = |name, of, writes| Family::new(name, operator(of), writes);
    let of_two = |name, of, writes| of_one(name, of, writes).sources(2);
    let largest = of_one("Norm_Inf", "NormInf", "the largest magnitude");
    let mut rows =
        largest.clone().output_of("Norm", TotalOrZero, F64).images(types![S32], &[Layout::C1]);
    // Each entry has a family, the name of its image functions' output, the statistics of its
    // signal and its image functions, and the types of its signal functions.
    for (family, output, [of_signal, of_image], suffixes) in [
        (largest, "Norm", [Total, TotalOrZero], INF),
        (of_one("Norm_L1", "NormL1", "the sum of the magnitudes"), "Norm", [Total; 2], L1),
        (of_one("Norm_L2", "NormL2", "the Euclidean norm"), "Norm", [Root; 2], L2),
        (
            of_two("NormDiff_Inf", "NormDiffInf", "the largest absolute difference"),
            "NormDiff",
            [Total, TotalOrZero],
            INF,
        ),
        (
            of_two("NormDiff_L1", "NormDiffL1", "the sum of the absolute differences"),
            "NormDiff",
            [Total; 2],
            L1,
        ),
        (of_two("NormDiff_L2", "NormDiffL2", "the Euclidean distance"), "NormDiff", [Root; 2], L2),
    ] {
        rows.extend(family.clone().output("Norm", of_signal).signals(suffixes));
        rows.extend(images(&family.output_of(output, of_image, F64)));
    }
    for family in [
        of_one("Norm_L2Sqr", "NormL2", "the sum of the squares"),
        of_two("NormDiff_L2Sqr", "NormDiffL2", "the sum of the squared differences"),
    ] {
        rows.extend(family.output("Norm", Total).signals(L2_SQUARED));
    }
    for (norm, of) in [("Inf", "NormRelInf"), ("L1", "NormRelL1"), ("L2", "NormRelL2")] {
        let writes = format!("the {norm} norm of the difference over that of the second");
        let family = Family::new(format!("NormRel_{norm}"), operator(of), writes).sources(2);
        rows.extend(images(&family.output_of("NormRel", Total, F64)));
    }
    rows
}

fn images(family: &Family) -> Vec<Reduction> {
    let whole = family.images(types![U8, U16, S16, F32], &Layout::EACH_CHANNEL);
    [whole, family.images(types![U8, S8, U16, F32], &Layout::MASKED)].concat()
}
