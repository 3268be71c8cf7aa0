//! Dot products. None conjugates.

use super::family::Family;
use crate::Type::*;
use crate::suffix::{Suffix, types};
use crate::{Layout, Operator, Reduction, Statistic};

const DOT_PRODUCT: Operator = Operator { family: "dot_product", name: "DotProd" };

const SIGNALS: &[Suffix] = types![
    S16.sfs(),
    S16.to(S32).sfs(),
    S16.to(S64),
    S16.to(F32),
    S16.and(S32).to(S32).sfs(),
    S32.sfs(),
    F32,
    F32.to(F64),
    F64,
    S16C.sfs(),
    S16C.to(S32C).sfs(),
    S16C.to(S64C),
    S16C.to(F32C),
    S32C.sfs(),
    F32C,
    F32C.to(F64C),
    F64C,
    S16.and(S16C).sfs(),
    S16.and(S16C).to(S32C).sfs(),
    S16.and(S16C).to(S64C),
    S16.and(S16C).to(F32C),
    S32.and(S32C).sfs(),
    F32.and(F32C),
    F32.and(F32C).to(F64C),
    F64.and(F64C)
];

pub fn rows() -> Vec<Reduction> {
    let family = Family::new("DotProd", DOT_PRODUCT, "the dot product")
        .sources(2)
        .output("Dp", Statistic::Total);
    let images = family.images(
        types![
            U8.to(F64),
            S8.to(F64),
            U16.to(F64),
            S16.to(F64),
            U32.to(F64),
            S32.to(F64),
            F32.to(F64)
        ],
        &Layout::EACH_CHANNEL,
    );
    [family.signals(SIGNALS), images].concat()
}
