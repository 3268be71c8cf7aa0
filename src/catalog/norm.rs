//! Norms of a signal.

use crate::Role::{Length, Output, ScaleFactor, Scratch, Source};
use crate::Type::{F32, F32C, F64, F64C, S16, S32};
use crate::{Layout, Operator, Reduction, Type};

const NORM_INF: Operator = Operator { family: "norm", name: "NormInf" };

pub fn rows() -> Vec<Reduction> {
    vec![
        norm_inf("32f", F32, F32),
        norm_inf("64f", F64, F64),
        norm_inf("16s32f", S16, F32),
        norm_inf("32fc32f", F32C, F32),
        norm_inf("64fc64f", F64C, F64),
        norm_inf("16s32s_Sfs", S16, S32),
    ]
}

fn norm_inf(suffix: &str, source: Type, norm: Type) -> Reduction {
    let mut params =
        vec![Source(source).named("pSrc"), Length.named("nLength"), Output(norm).named("pNorm")];
    let size = if source.is_complex() { "modulus" } else { "absolute value" };
    let mut summary = format!("Writes the largest {size} in a signal of {source} elements");
    if source.is_float() {
        summary += ", skipping NaN";
    }
    if !norm.is_float() {
        params.push(ScaleFactor.named("nScaleFactor"));
        summary += ", times 2^-nScaleFactor, with ties rounded to even";
    }
    params.push(Scratch.named("pDeviceBuffer"));
    Reduction {
        name: format!("nppsNorm_Inf_{suffix}"),
        size_query: format!("nppsNormInfGetBufferSize_{suffix}"),
        summary,
        operator: NORM_INF,
        layout: Layout::C1,
        params,
        ulps: if source.is_complex() { 2 } else { 0 },
    }
}
