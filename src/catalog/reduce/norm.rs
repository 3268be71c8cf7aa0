//! Norms of a source, of a difference, and of a difference relative to the second source.

use super::family::Family;
use crate::Statistic::{Root, Total, TotalOrZero};
use crate::{Layout, Operator, Reduction, Statistic, Type};

pub const fn operator(name: &'static str) -> Operator {
    Operator { family: "norm", name }
}

const INF: &str = "16s32f 16s32s_Sfs 32f 32fc32f 64f 64fc64f";
const L1: &str = "16s32f 16s32s_Sfs 16s64s_Sfs 32f 32fc64f 64f 64fc64f";
const L2: &str = "16s32f 16s32s_Sfs 32f 32fc64f 64f 64fc64f";
const L2_SQUARED: &str = "16s64s_Sfs";

pub fn rows() -> Vec<Reduction> {
    let mut rows = Vec::new();
    for (name, operator, writes, statistic, suffixes) in [
        ("Norm_Inf", "NormInf", "the largest magnitude", Total, INF),
        ("Norm_L1", "NormL1", "the sum of the magnitudes", Total, L1),
        ("Norm_L2", "NormL2", "the Euclidean norm", Root, L2),
        ("Norm_L2Sqr", "NormL2", "the sum of the squares", Total, L2_SQUARED),
        ("NormDiff_Inf", "NormDiffInf", "the largest absolute difference", Total, INF),
        ("NormDiff_L1", "NormDiffL1", "the sum of the absolute differences", Total, L1),
        ("NormDiff_L2", "NormDiffL2", "the Euclidean distance", Root, L2),
        ("NormDiff_L2Sqr", "NormDiffL2", "the sum of the squared differences", Total, L2_SQUARED),
    ] {
        let family = family(name, operator, writes);
        rows.extend(family.clone().output("Norm", statistic).signals(suffixes));
        if suffixes != L2_SQUARED {
            let output = if name.starts_with("NormDiff") { "NormDiff" } else { "Norm" };
            let statistic = if suffixes == INF { TotalOrZero } else { statistic };
            let family = family.output_of(output, statistic, Type::F64);
            rows.extend(images(&family));
            if name == "Norm_Inf" {
                rows.extend(family.images("32s", &[Layout::C1]));
            }
        }
    }
    for (norm, operator) in [("Inf", "NormRelInf"), ("L1", "NormRelL1"), ("L2", "NormRelL2")] {
        let writes = format!("the {norm} norm of the difference over that of the second");
        let family = family(&format!("NormRel_{norm}"), operator, &writes);
        rows.extend(images(&family.output_of("NormRel", Statistic::Total, Type::F64)));
    }
    rows
}

fn family(name: &str, operator_name: &'static str, writes: &str) -> Family {
    Family::new(name, operator(operator_name), writes).sources(if name.starts_with("Norm_") {
        1
    } else {
        2
    })
}

fn images(family: &Family) -> Vec<Reduction> {
    let whole = family.images("8u 16u 16s 32f", &Layout::EACH_CHANNEL);
    [whole, family.images("8u 8s 16u 32f", &Layout::MASKED)].concat()
}
