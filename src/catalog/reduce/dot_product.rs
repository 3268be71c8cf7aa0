//! Dot products. None conjugates.

use super::family::Family;
use crate::{Layout, Operator, Reduction, Statistic};

const DOT_PRODUCT: Operator = Operator { family: "dot_product", name: "DotProd" };

const SIGNALS: &str = "
    16s_Sfs 16s32s_Sfs 16s64s 16s32f 16s32s32s_Sfs 32s_Sfs 32f 32f64f 64f
    16sc_Sfs 16sc32sc_Sfs 16sc64sc 16sc32fc 32sc_Sfs 32fc 32fc64fc 64fc
    16s16sc_Sfs 16s16sc32sc_Sfs 16s16sc64sc 16s16sc32fc 32s32sc_Sfs 32f32fc 32f32fc64fc 64f64fc";

pub fn rows() -> Vec<Reduction> {
    let family = Family::new("DotProd", DOT_PRODUCT, "the dot product")
        .sources(2)
        .output("Dp", Statistic::Total);
    let images =
        family.images("8u64f 8s64f 16u64f 16s64f 32u64f 32s64f 32f64f", &Layout::EACH_CHANNEL);
    [family.signals(SIGNALS), images].concat()
}
