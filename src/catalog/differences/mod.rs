//! The functions to which each heading of `docs/differences.md` applies. The reference lists them,
//! and `rnpp compare` names them beside a difference.

pub mod headings;

use crate::Statistic::{self, *};
use crate::number::range;
use crate::{Domain, Kind, Layout, Reduction, Role, Signature, Type};
use headings::*;

/// For all but the reductions: patterns of names without their first four letters, with spaces
/// between them. `*` stands for any text.
pub const BY_NAME: &[(&str, &str)] = &[
    (WIDE_LEVELS, "HistogramEven_*"),
    (PAST_LAST_BIN, "HistogramEven_16*C3R HistogramEven_16*C4R"),
    (HIGH_BINS, "Histogram*_16s_*"),
    (MANY_ROWS, "Integral_8u* SqrIntegral_*"),
    (ELLIPTICAL_RINGS, "Elliptical*"),
    (TWO_STEPS, "*SSIMBatch*"),
    (BORDER, "CrossCorrFull_NormLevel_* CrossCorrSame_NormLevel_*"),
    (NARROW_TEMPLATE, "CrossCorrValid_NormLevelAdvanced_*"),
    (SPREADING_NAN, "*NormLevelAdvanced_32f_* *NormLevelAdvanced_64f_*"),
    (FLAT_WINDOWS, "*_NormLevel*"),
    (FAINT_DETAIL, "*_NormLevel*_16u* *_NormLevel*_32f_* *_NormLevelAdvanced_64f_*"),
    (INFINITE_SCORES, "CrossCorr*Sfs SqrDistance*Sfs"),
    (WRAPPED_CORRELATION, "CrossCorr*_Norm_8u_*Sfs"),
    (SCALED_UP, "RectStdDev*Sfs CrossCorr*Sfs SqrDistance*Sfs"),
    (SCALED_UP, "MulC_32f16s_Sfs Normalize_16sc_* Sqrt_16sc_*"),
    (OVERFLOW, "Mul_8u_* MulC_8u_* Sqr_8u_* Sqr_16sc_* Add_64s_* Abs_32s*"),
    (OVERFLOW, "Mul_32s* MulC_32s* AddProduct_32s_* AddProduct_16s32s_*"),
    (OVERFLOW, "Threshold_16sc* Threshold_LT_16sc* Div_16sc_* DivC_16sc_*"),
    (UNSIGNED_SOURCE, "Mul_16u16s_Sfs"),
    (SCALE_OF_MULC, "MulC_64f64s_ISfs"),
    (BY_ZERO, "Div_32s* Normalize_16sc_*"),
    (OFF_BY_ONE, "Div_32s*"),
    (WHOLE_LOGARITHM, "Ln_64f32f"),
    (RANGE, "Magnitude_* Normalize_32f* Normalize_64f* Cauchy* Div*fc* Sqrt*fc* Threshold*fc*"),
    (CANCELLATION, "Sqrt*fc* Cauchy_* CauchyDD2_*"),
    (INFINITIES, "Mul_32f32fc*"),
    (SHARED_WORD, "M*Every_8u_C1IR M*Every_16*_C1IR"),
];

/// The headings of a function that is no reduction.
pub fn of(kind: Kind, signature: &Signature) -> Vec<&'static str> {
    let applies = |patterns: &str| patterns.split(' ').any(|it| matches(it, &signature.name[4..]));
    let named = BY_NAME.iter().filter(|(_, patterns)| applies(patterns));
    let is_scaled_map = kind == Kind::Map && signature.has(Role::ScaleFactor);
    named.map(|&(heading, _)| heading).chain(is_scaled_map.then_some(FAR_SCALES)).collect()
}

pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start)
        .is_some_and(|name| (0..=name.len()).any(|at| matches(rest, &name[at..])))
}

pub fn of_reduction(row: &Reduction) -> Vec<&'static str> {
    let is = |operators: &[&str]| operators.contains(&row.operator.name);
    let gives = |wanted: &[Statistic]| row.outputs().any(|it| wanted.contains(&it.statistic));
    let (element, image, masked) =
        (row.element(), row.domain() == Domain::Image, row.has(Role::Mask));
    let (float, pair, scaled) = (element.is_float(), element.is_pair(), row.has(Role::ScaleFactor));
    let place = gives(&[MinX, MaxX, MinPoint, MaxPoint]);
    let deviation = gives(&[StdDev, SampleStdDev]);
    let relative = is(&["MaxRelative", "SumRelative"]);
    let mixed = is(&["DotProd"]) && row.sources().filter(|it| it.is_pair()).count() == 1;
    let cancels = mixed || is(&["NormDiffInf", "NormRelInf", "MaxRelative"]);
    let overflows = deviation
        || is(&["NormL2"])
        || is(&["Sum", "Moments"]) && image
        || is(&["Sum"]) && gives(&[Mean]) && element.part() == Type::F32
        || is(&["NormInf", "NormL1"]) && pair
        || is(&["DotProd"]) && row.sources().any(Type::is_pair);
    let has_32s = row.sources().any(|it| it.part() == Type::S32);
    let is_16s_ac4 = element == Type::S16 && row.layout == Layout::AC4;
    let rules = [
        (TIED_PLACE, place),
        (PLACE_OF_LEAST, gives(&[MaxX, MaxPoint])),
        (INFINITE_EXTREME, float && gives(&[Min, Max])),
        (AVERAGE_ERRORS, !image && is(&["NormDiffL1", "SumRelative"]) && gives(&[Mean])),
        (NEGATIVE_RELATIVE, !image && relative && !pair && range(element).0 < 0.0),
        (SCALED_UP, scaled && gives(&[Mean, Root, SampleStdDev])),
        (WRAPPED_DOT_PRODUCT, scaled && is(&["DotProd"]) && has_32s),
        (WRAPPED_COUNT, is(&["CountInRange"]) && element == Type::U8),
        (UNSIGNED_NORM, is(&["NormInf", "NormRelInf"]) && is_16s_ac4),
        (EMPTY_MASK, masked && is(&["NormDiffInf", "NormRelInf"])),
        (NAN, float && (cancels || relative || is(&["NormInf"]) || masked && place)),
        (INFINITIES, float && cancels),
        (RANGE, float && overflows),
        (OFFSET_DEVIATION, deviation && (element == Type::F32 || element == Type::U16)),
        (LATER_QUALITY, gives(&[Quality]) && row.results() > 1),
        (FLAT_QUALITY, gives(&[Quality])),
        (OFFSET_QUALITY, gives(&[Quality]) && element != Type::U8),
    ];
    rules.into_iter().filter_map(|(heading, applies)| applies.then_some(heading)).collect()
}
