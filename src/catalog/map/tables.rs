//! Every elementwise function: a line for each family and operator.

use super::Checks::*;
use super::Rounding::*;
use super::Row;
use super::family::Term::{At, Filled};
use super::family::{Family, Shape, family, shape};
use super::operators::*;
use super::slots::*;
use crate::Layout::{AC4, C1, C3, C4};
use crate::Type::*;
use crate::suffix::{Suffix, types};
use crate::{Element, ModeUse};

const UNARY: Shape = shape(&[SRC, DST, LENGTH], &[At(0)]);
const SQUARE: Shape = shape(UNARY.params, &[At(0), At(0)]);
const BINARY: Shape = shape(&[SRC1, SRC2, DST, LENGTH], &[At(0), At(1)]);
const REVERSED: Shape = shape(BINARY.params, &[At(1), At(0)]);
const CONSTANT: Shape = shape(&[SRC, VALUE, DST, LENGTH], BINARY.operands);
const CONSTANT_FIRST: Shape = shape(CONSTANT.params, REVERSED.operands);
/// The parameters of a function whose second source has the type of the result.
const MIXED: &[Slot] = &[SRC1, SRC2.of_last_type(), DST, LENGTH];

const REAL: &[Suffix] = types![F32, F64];
const COMPLEX: &[Suffix] = types![F32C, F64C];
const NARROW: &[Suffix] = types![U8.sfs(), U16.sfs(), S16.sfs()];

pub fn all() -> Vec<Row> {
    let groups = [
        sums,
        products,
        quotients,
        functions,
        logic,
        initialization,
        conversions,
        thresholds,
        extremes,
        magnitudes,
        extensions,
    ];
    groups.into_iter().flat_map(|group| group().concat()).collect()
}

fn sums() -> Vec<Vec<Row>> {
    let all = &[NARROW, types![S16C.sfs(), S32.sfs(), S32C.sfs()], REAL, COMPLEX].concat();
    let add = family("Add", BINARY, "{0} + {1}");
    let sub = family("Sub", REVERSED, "{1} - {0}");
    vec![
        add.by(ADD, all),
        add.by(ADD, types![S16]),
        add.apart().by(ADD, types![U16, U32, U8.to(U16), S16.to(F32), S64.sfs()]),
        add.in_place().shaped(MIXED).by(ADD, types![S16.and(S32)]),
        family("AddC", CONSTANT, "{0} + {1}").by(ADD, all),
        sub.by(SUB, all),
        sub.by(SUB, types![S16]),
        sub.apart().by(SUB, types![S16.to(F32)]),
        family("SubC", CONSTANT, "{0} - {1}").by(SUB, all),
        family("SubCRev", CONSTANT_FIRST, "{1} - {0}").by(SUB, all),
        family("Abs", UNARY, "the absolute value of {0}").by(ABS, types![S16, S32, F32, F64]),
    ]
}

fn products() -> Vec<Vec<Row>> {
    const IN_TARGET: Shape = shape(&[VALUE, DST, LENGTH], &[At(1), At(0)]);
    const ACCUMULATING: Shape = shape(BINARY.params, &[At(0), At(1), At(2)]);
    let mul = family("Mul", BINARY, "{0} * {1}");
    let by_constant = family("MulC", CONSTANT, "{0} * {1}");
    let square = family("Sqr", SQUARE, "{0} * {0}");
    let add_product = family("AddProduct", ACCUMULATING, "{2} + {0} * {1}").apart();
    let complex = &[types![S16C.sfs()], COMPLEX].concat();
    let mut rows = vec![
        mul.by(MUL, types![S16]),
        mul.apart().by(MUL, types![U8.to(U16), S16.to(F32), S16.to(S32).sfs()]),
        mul.apart().shaped(MIXED).by(MUL, types![U16.and(S16).sfs()]),
        mul.shaped(MIXED).by(MUL_REAL_COMPLEX, types![S32.and(S32C).sfs(), F32.and(F32C)]),
        mul.named("Mul_Low").apart().by(MUL_WRAPPING, types![S32.sfs()]),
        by_constant.apart().by(MUL_ROUNDED, types![F32.to(S16).sfs()]),
        by_constant.named("MulC_Low").apart().by(MUL_ROUNDED, types![F32.to(S16)]),
        family("MulC", IN_TARGET, "{1} * {0}")
            .in_place()
            .unscaled(Zero)
            .checks(Silent)
            .by(MUL_LONG, types![F64.to(S64).sfs()]),
        // The order of the factors decides which products are rounded before they are added.
        Family { shape: REVERSED, ..mul }.apart().by(MUL_COMPLEX, complex),
        mul.in_place().by(MUL_COMPLEX, complex),
        by_constant.by(MUL_COMPLEX, complex),
        mul.by(MUL_EXACTLY, types![S32C.sfs()]),
        by_constant.by(MUL_EXACTLY, types![S32C.sfs()]),
        square.by(MUL_COMPLEX, COMPLEX),
        square.by(MUL_EXACTLY, types![S16C.sfs()]),
        add_product.by(ADD_PRODUCT, types![F32, F64, S32.sfs(), S16.to(S32).sfs()]),
        add_product.checks(LengthFirst).by(ADD_PRODUCT, types![S16.sfs()]),
        add_product.by(ADD_COMPLEX_PRODUCT, COMPLEX),
        add_product.named("AddProductC").shaped(CONSTANT.params).by(ADD_PRODUCT, types![F32]),
    ];
    rows.extend([mul, by_constant, square].map(|each| each.by(MUL, &[NARROW, REAL].concat())));
    rows.extend([mul, by_constant].map(|each| each.by(MUL, types![S32.sfs()])));
    rows
}

fn quotients() -> Vec<Vec<Row>> {
    const WIDE_DIVIDEND: &[Slot] = &[SRC1.of_last_type(), SRC2, DST, LENGTH];
    const WITH_MODE: &[Slot] = &[SRC1, SRC2, DST, LENGTH, round_mode("nRndMode", ModeUse::Lenient)];
    const NORMALIZING: Shape = shape(&[SRC, DST, LENGTH, SUBTRAHEND, DIVISOR], &[At(0), At(3)]);
    const BY_INT: &[Slot] = &[SRC, DST, LENGTH, SUBTRAHEND, DIVISOR.of(Element::Int)];
    let div = family("Div", REVERSED, "{1} / {0}");
    let normalize = family("Normalize", NORMALIZING, "({0} - {3}) / {4}").apart();
    let mut rows = vec![
        div.unscaled(Zero).by(DIV_WIDE, types![S32.sfs()]),
        div.apart().shaped(WIDE_DIVIDEND).by(DIV_WIDE, types![S32.to(S16).sfs()]),
        div.named("Div_Round").shaped(WITH_MODE).by(DIV, NARROW),
        family("DivCRev", CONSTANT_FIRST, "{1} / {0}").unscaled(Away).by(DIV, types![U16, F32]),
        normalize.by(NORMALIZE, &[REAL, COMPLEX].concat()),
        normalize
            .shaped(BY_INT)
            .rounding([Away, Zero, Away])
            .by(NORMALIZE_INTEGER, types![S16.sfs()]),
        normalize
            .shaped(BY_INT)
            .rounding([Away, Zero, Even])
            .by(NORMALIZE_PART, types![S16C.sfs()]),
    ];
    for each in [div, family("DivC", CONSTANT, "{0} / {1}")] {
        rows.extend([
            each.unscaled(Zero).by(DIV, types![U8.sfs()]),
            each.unscaled(Away).by(DIV, types![U16.sfs(), S16.sfs(), F32, F64]),
            each.by(DIV_COMPLEX_INTEGER, types![S16C.sfs()]),
            each.by(DIV_COMPLEX, COMPLEX),
        ]);
    }
    rows
}

fn functions() -> Vec<Vec<Row>> {
    const WITH_WIDTH: Shape = shape(&[SRC, DST, LENGTH, WIDTH], &[At(0)]);
    const TO_PAIR: Shape = shape(&[SRC, DST, SECOND_DERIVATIVE, LENGTH, WIDTH], &[At(0)]);
    let sqrt = family("Sqrt", UNARY, "the square root of {0}");
    let exp = family("Exp", UNARY, "e to the power of {0}");
    let ln = family("Ln", UNARY, "the natural logarithm of {0}").unscaled(Away);
    let cauchy = |name, shape, formula, operator| {
        family(name, shape, formula).in_place().by(operator, types![F32])
    };
    vec![
        sqrt.unscaled(Away).by(SQRT, &[NARROW, types![S64.sfs()], REAL].concat()),
        sqrt.apart().unscaled(Away).by(SQRT, types![S32.to(S16).sfs(), S64.to(S16).sfs()]),
        sqrt.by(SQRT_COMPLEX, COMPLEX),
        sqrt.rounding([Zero; 3]).by(SQRT_COMPLEX_INTEGER, types![S16C.sfs()]),
        family("Cubrt", UNARY, "the cube root of {0}")
            .apart()
            .unscaled(Away)
            .by(CUBE_ROOT, types![F32, S32.to(S16).sfs()]),
        exp.by(EXP, types![S16.sfs(), S32.sfs(), F32, F64]),
        exp.apart().by(EXP, types![F32.to(F64)]),
        exp.unscaled(Zero).by(EXP, types![S64.sfs()]),
        ln.by(LN, types![S16.sfs(), S32.sfs(), F32, F64]),
        ln.apart().by(LN, types![S32.to(S16).sfs(), F64.to(F32)]),
        family("10Log10", UNARY, "ten times the decimal logarithm of {0}")
            .unscaled(Zero)
            .by(DECIBELS, types![S32.sfs()]),
        family("Arctan", UNARY, "the inverse tangent of {0}").by(ARCTAN, REAL),
        cauchy("Cauchy", WITH_WIDTH, "ln(1 + ({0} / {3})^2) / 2", CAUCHY),
        cauchy("CauchyD", WITH_WIDTH, "the derivative of nppsCauchy at {0}", CAUCHY_SLOPE),
        cauchy(
            "CauchyDD2",
            TO_PAIR,
            "the first two derivatives of nppsCauchy at {0}",
            CAUCHY_DERIVATIVES,
        ),
    ]
}

fn logic() -> Vec<Vec<Row>> {
    const SHIFT: Shape = shape(&[SRC, BITS, DST, LENGTH], &[At(0)]);
    const WITH_ONES: Shape = shape(UNARY.params, &[At(0), Filled(0xff)]);
    let (unsigned, all): (&[_], &[_]) = (types![U8, U16, U32], types![U8, U16, S16, U32, S32]);
    let families = [
        ("And", BINARY, "{0} & {1}", AND, unsigned),
        ("AndC", CONSTANT, "{0} & {1}", AND, unsigned),
        ("Or", BINARY, "{0} | {1}", OR, unsigned),
        ("OrC", CONSTANT, "{0} | {1}", OR, unsigned),
        ("Xor", BINARY, "{0} ^ {1}", XOR, unsigned),
        ("XorC", CONSTANT, "{0} ^ {1}", XOR, unsigned),
        ("Not", WITH_ONES, "the complement of {0}", XOR, unsigned),
        ("LShiftC", SHIFT, "{0} << {1}", SHIFT_LEFT, all),
        ("RShiftC", SHIFT, "{0} >> {1}", SHIFT_RIGHT, all),
    ];
    let rows = |(name, shape, formula, operator, types)| {
        family(name, shape, formula).checks(Silent).by(operator, types)
    };
    families.map(rows).into()
}

fn initialization() -> Vec<Vec<Row>> {
    const SET: Shape = shape(&[VALUE, DST, LENGTH], &[At(0)]);
    const CLEAR: Shape = shape(&[DST, LENGTH], &[Filled(0)]);
    let common = types![U8, S16, S16C, S32, S32C, F32, F32C, S64, S64C, F64C];
    let rows = |name, shape, formula, more: &[Suffix]| {
        Family { header: Some("npps_initialization.h"), ..family(name, shape, formula) }
            .apart()
            .by(COPY, &[common, more].concat())
    };
    vec![
        rows("Set", SET, "{0}", types![S8, U16, U32, F64]),
        rows("Zero", CLEAR, "zero", types![F64]),
        rows("Copy", UNARY, "{0}", &[]),
    ]
}

fn conversion(name: &'static str, shape: Shape, formula: &'static str) -> Family {
    Family { header: Some("npps_conversion_functions.h"), ..family(name, shape, formula) }
}

fn conversions() -> Vec<Vec<Row>> {
    const IF_SCALED_DOWN: Slot = round_mode("eRoundMode", ModeUse::WhenScaledDown);
    const OF_FLOATS: &[Slot] = &[SRC, DST, LENGTH, round_mode("eRoundMode", ModeUse::Always)];
    const UNSIGNED_LENGTH: &[Slot] = &[SRC, DST, LENGTH.of(Element::Number(U32)), IF_SCALED_DOWN];
    let convert = conversion("Convert", UNARY, "{0} in the destination's type").apart();
    let scaled = |source: crate::Type, results: &[crate::Type]| {
        results.iter().map(|&result| source.to(result).sfs()).collect::<Vec<_>>()
    };
    vec![
        convert.by(CONVERT, types![S8.to(S16), S16.to(S32), S32.to(S16)]),
        convert.by(CONVERT, &[S8, U8, S16, U16, S32].map(|source| source.to(F32))),
        convert
            .rounding([Away; 3])
            .by(CONVERT, &[scaled(S16, &[F32]), scaled(S32, &[F32, S16])].concat()),
        convert
            .checks(LengthFirst)
            .by(CONVERT, types![S32.to(F64), F32.to(F64), S64.to(F64), F64.to(F32)]),
        convert.checks(LengthFirst).by(CONVERT, types![S16.to(F64).sfs(), S32.to(F64).sfs()]),
        convert.shaped(OF_FLOATS).by(CONVERT, &scaled(F32, &[S8, U8, S16, U16, S32])),
        convert.shaped(OF_FLOATS).checks(LengthFirst).by(CONVERT, &scaled(F64, &[S16, S32, S64])),
        convert.shaped(UNSIGNED_LENGTH).by(CONVERT, &scaled(S16, &[S8])),
        convert.shaped(&[SRC, DST, LENGTH, IF_SCALED_DOWN]).by(CONVERT_LONG, &scaled(S64, &[S32])),
    ]
}

fn thresholds() -> Vec<Vec<Row>> {
    const LIMITING: Shape = shape(&[SRC, DST, LENGTH, LEVEL], &[At(0)]);
    const REPLACING: Shape = shape(&[SRC, DST, LENGTH, LEVEL, REPLACEMENT], &[At(0)]);
    const COMPARING: Shape = shape(&[SRC, DST, LENGTH, LEVEL, COMPARISON], &[At(0)]);
    let families = [
        ("Threshold", COMPARING, false, "{0} limited by {3}"),
        ("Threshold_LT", LIMITING, false, "{0} raised to {3}"),
        ("Threshold_GT", LIMITING, true, "{0} lowered to {3}"),
        ("Threshold_LTVal", REPLACING, false, "{4} if {0} is below {3}, or else {0}"),
        ("Threshold_GTVal", REPLACING, true, "{4} if {0} is above {3}, or else {0}"),
    ];
    let rows = families.map(|(name, shape, above, formula)| {
        let family = Family { above, ..conversion(name, shape, formula) };
        [
            family.by(THRESHOLD, types![S16, F32, F64]),
            family.by(THRESHOLD_COMPLEX, types![S16C, F32C, F64C]),
        ]
    });
    rows.concat()
}

fn extremes() -> Vec<Vec<Row>> {
    const OF_IMAGES: Shape = shape(&[SRC, SRC_DST, ROI], &[At(1), At(0)]);
    let families: [(_, _, _, &[_]); 2] = [
        ("MinEvery", "the lesser of {0} and {1}", [LEAST, LEAST_COLOUR], types![F64]),
        ("MaxEvery", "the greater of {0} and {1}", [GREATEST, GREATEST_COLOUR], &[]),
    ];
    let rows = families.map(|(name, formula, [whole, colours], more)| {
        let signals = Family { header: None, ..family(name, BINARY, formula) }.in_place();
        let images = |layouts| Family { prefix: "nppi", shape: OF_IMAGES, layouts, ..signals };
        [
            signals.checks(LengthFirst).by(whole, &[types![U8, U16, S16, S32, F32], more].concat()),
            images(&[C1, C3, C4]).by(whole, types![U8, U16, S16, F32]),
            images(&[AC4]).by(colours, types![U8, U16, S16, F32]),
        ]
    });
    rows.concat()
}

fn magnitudes() -> Vec<Vec<Row>> {
    const OF_IMAGE: Shape = shape(&[SRC, DST, ROI], &[At(0)]);
    let rows = |name, formula, operator| {
        let (header, family) = (Some("nppi_linear_transforms.h"), family(name, OF_IMAGE, formula));
        let family = Family { prefix: "nppi", header, layouts: &[C1], ..family };
        family.apart().checks(SourceFirst).by(operator, types![F32C.to(F32)])
    };
    vec![
        rows("Magnitude", "the modulus of {0}", MAGNITUDE),
        rows("MagnitudeSqr", "the squared modulus of {0}", MAGNITUDE_SQUARED),
    ]
}

/// Functions that NPP lacks.
fn extensions() -> Vec<Vec<Row>> {
    let rows = |name, formula, operator| {
        let header = Some("rnpp_signal_functions.h");
        Family { prefix: "rnpps", header, ..family(name, UNARY, formula) }.by(operator, REAL)
    };
    vec![
        rows("Log1p", "the natural logarithm of 1 + {0}", LOG1P),
        rows("CosPi", "the cosine of pi * {0}", COS_PI),
    ]
}
