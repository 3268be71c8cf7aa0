//! Every elementwise function: a line for each family and operator.

use super::Checks::*;
use super::Rounding::*;
use super::line::{Line, Shape, family, shape};
use super::operators::*;

const UNARY: Shape = shape("pSrc pDst nLength", "pSrc");
const SQUARE: Shape = shape(UNARY.params, "pSrc pSrc");
const BINARY: Shape = shape("pSrc1 pSrc2 pDst nLength", "pSrc1 pSrc2");
const MIXED: Shape = shape("pSrc1 pSrc2:last pDst nLength", BINARY.operands);
const REVERSED: Shape = shape(BINARY.params, "pSrc2 pSrc1");
const CONSTANT: Shape = shape("pSrc nValue pDst nLength", "pSrc nValue");
const CONSTANT_FIRST: Shape = shape(CONSTANT.params, "nValue pSrc");

pub fn all() -> Vec<Line> {
    let within = |prefix, header, lines: Vec<Line>| {
        lines.into_iter().map(|line| Line { prefix, header, ..line }).collect()
    };
    let magnitude = |name, formula, operator| {
        family(name, shape("pSrc nSrcStep pDst nDstStep oSizeROI", "pSrc"), formula)
            .by(operator, "32fc32f_C1R")
            .checks(SourceFirst)
    };
    let magnitudes = vec![
        magnitude("Magnitude", "the modulus of pSrc", MAGNITUDE),
        magnitude("MagnitudeSqr", "the squared modulus of pSrc", MAGNITUDE_SQUARED),
    ];
    let extensions = vec![
        family("Log1p", UNARY, "the natural logarithm of 1 + pSrc").by(LOG1P, "32f+ 64f+"),
        family("CosPi", UNARY, "the cosine of pi * pSrc").by(COS_PI, "32f+ 64f+"),
    ];
    [
        sums(),
        products(),
        quotients(),
        functions(),
        logic(),
        within("npps", "npps_initialization.h", initialization()),
        within("npps", "npps_conversion_functions.h", [conversions(), thresholds()].concat()),
        within("npps", "npps_statistics_functions.h", signal_extremes()),
        within("nppi", "nppi_statistics_functions.h", image_extremes()),
        within("nppi", "nppi_linear_transforms.h", magnitudes),
        within("rnpps", "rnpp_signal_functions.h", extensions),
    ]
    .concat()
}

fn sums() -> Vec<Line> {
    let all = "8u_Sfs+ 16u_Sfs+ 16s_Sfs+ 16sc_Sfs+ 32s_Sfs+ 32sc_Sfs+ 32f+ 32fc+ 64f+ 64fc+";
    let add = family("Add", BINARY, "pSrc1 + pSrc2");
    let sub = family("Sub", REVERSED, "pSrc2 - pSrc1");
    vec![
        add.by(ADD, all),
        add.by(ADD, "16s+ 16u 32u 8u16u 16s32f 64s_Sfs"),
        add.by(ADD, "16s32s_I").shaped(MIXED.params),
        family("AddC", CONSTANT, "pSrc + nValue").by(ADD, all),
        sub.by(SUB, all),
        sub.by(SUB, "16s+ 16s32f"),
        family("SubC", CONSTANT, "pSrc - nValue").by(SUB, all),
        family("SubCRev", CONSTANT_FIRST, "nValue - pSrc").by(SUB, all),
        family("Abs", UNARY, "the absolute value of pSrc").by(ABS, "16s+ 32s+ 32f+ 64f+"),
    ]
}

fn products() -> Vec<Line> {
    let real = "8u_Sfs+ 16u_Sfs+ 16s_Sfs+ 32f+ 64f+";
    let mul = family("Mul", BINARY, "pSrc1 * pSrc2");
    let by_constant = family("MulC", CONSTANT, "pSrc * nValue");
    let in_target = shape("nValue pDst nLength", "pDst nValue");
    let square = family("Sqr", SQUARE, "pSrc * pSrc");
    let product = shape(BINARY.params, "pSrc1 pSrc2 pDst");
    let add_product = family("AddProduct", product, "pDst + pSrc1 * pSrc2");
    let constant_product = shape(CONSTANT.params, "pSrc nValue pDst");
    let mut lines = vec![
        mul.by(MUL, "16s+ 8u16u 16s32f 16s32s_Sfs"),
        mul.by(MUL, "16u16s_Sfs").shaped(MIXED.params),
        mul.by(MUL_REAL_COMPLEX, "32s32sc_Sfs+ 32f32fc+").shaped(MIXED.params),
        Line { family: "Mul_Low", ..mul.by(MUL_WRAPPING, "32s_Sfs") },
        by_constant.by(MUL_ROUNDED, "32f16s_Sfs"),
        Line { family: "MulC_Low", ..by_constant.by(MUL_ROUNDED, "32f16s") },
        family("MulC", in_target, "pDst * nValue")
            .by(MUL_LONG, "64f64s_ISfs")
            .unscaled(Zero)
            .checks(Silent),
        // The order of the factors decides which products are rounded before they are added.
        Line { shape: REVERSED, ..mul.by(MUL_COMPLEX, "16sc_Sfs 32fc 64fc") },
        mul.by(MUL_COMPLEX, "16sc_ISfs 32fc_I 64fc_I"),
        by_constant.by(MUL_COMPLEX, "16sc_Sfs+ 32fc+ 64fc+"),
        mul.by(MUL_EXACTLY, "32sc_Sfs+"),
        by_constant.by(MUL_EXACTLY, "32sc_Sfs+"),
        square.by(MUL_COMPLEX, "32fc+ 64fc+"),
        square.by(MUL_EXACTLY, "16sc_Sfs+"),
        add_product.by(ADD_PRODUCT, "32f 64f 32s_Sfs 16s32s_Sfs"),
        add_product.by(ADD_PRODUCT, "16s_Sfs").checks(LengthFirst),
        add_product.by(ADD_COMPLEX_PRODUCT, "32fc 64fc"),
        family("AddProductC", constant_product, "pDst + pSrc * nValue").by(ADD_PRODUCT, "32f"),
    ];
    lines.extend([mul, by_constant, square].map(|line| line.by(MUL, real)));
    lines.extend([mul, by_constant].map(|line| line.by(MUL, "32s_Sfs+")));
    lines
}

fn quotients() -> Vec<Line> {
    let div = family("Div", REVERSED, "pSrc2 / pSrc1");
    let normalize = shape("pSrc pDst nLength vSub vDiv:part", "pSrc vSub");
    let normalize = family("Normalize", normalize, "( pSrc - vSub ) / vDiv");
    let of_integers = normalize.shaped("pSrc pDst nLength vSub vDiv:int");
    let mut lines = vec![
        div.by(DIV_WIDE, "32s_Sfs+").unscaled(Zero),
        div.by(DIV_WIDE, "32s16s_Sfs").shaped("pSrc1:last pSrc2 pDst nLength"),
        Line { family: "Div_Round", ..div.by(DIV, "8u_Sfs+ 16u_Sfs+ 16s_Sfs+") }
            .shaped("pSrc1 pSrc2 pDst nLength nRndMode"),
        family("DivCRev", CONSTANT_FIRST, "nValue / pSrc").by(DIV, "16u+ 32f+").unscaled(Away),
        normalize.by(NORMALIZE, "32f 32fc 64f 64fc"),
        of_integers.by(NORMALIZE_INTEGER, "16s_Sfs").rounding([Away, Zero, Away]),
        of_integers.by(NORMALIZE_PART, "16sc_Sfs").rounding([Away, Zero, Even]),
    ];
    for line in [div, family("DivC", CONSTANT, "pSrc / nValue")] {
        lines.extend([
            line.by(DIV, "8u_Sfs+").unscaled(Zero),
            line.by(DIV, "16u_Sfs+ 16s_Sfs+ 32f+ 64f+").unscaled(Away),
            line.by(DIV_COMPLEX_INTEGER, "16sc_Sfs+"),
            line.by(DIV_COMPLEX, "32fc+ 64fc+"),
        ]);
    }
    lines
}

fn functions() -> Vec<Line> {
    let sqrt = family("Sqrt", UNARY, "the square root of pSrc");
    let exp = family("Exp", UNARY, "e to the power of pSrc");
    let cauchy = shape("pSrc pDst nLength nParam", "pSrc");
    vec![
        sqrt.by(SQRT, "8u_Sfs+ 16u_Sfs+ 16s_Sfs+ 64s_Sfs+ 32s16s_Sfs 64s16s_Sfs 32f+ 64f+")
            .unscaled(Away),
        sqrt.by(SQRT_COMPLEX, "32fc+ 64fc+"),
        sqrt.by(SQRT_COMPLEX_INTEGER, "16sc_Sfs+").rounding([Zero; 3]),
        family("Cubrt", UNARY, "the cube root of pSrc")
            .by(CUBE_ROOT, "32f 32s16s_Sfs")
            .unscaled(Away),
        exp.by(EXP, "16s_Sfs+ 32s_Sfs+ 32f+ 64f+ 32f64f"),
        exp.by(EXP, "64s_Sfs+").unscaled(Zero),
        family("Ln", UNARY, "the natural logarithm of pSrc")
            .by(LN, "16s_Sfs+ 32s_Sfs+ 32s16s_Sfs 32f+ 64f+ 64f32f")
            .unscaled(Away),
        family("10Log10", UNARY, "ten times the decimal logarithm of pSrc")
            .by(DECIBELS, "32s_Sfs+")
            .unscaled(Zero),
        family("Arctan", UNARY, "the inverse tangent of pSrc").by(ARCTAN, "32f+ 64f+"),
        family("Cauchy", cauchy, "ln(1 + ( pSrc / nParam )^2) / 2").by(CAUCHY, "32f_I"),
        family("CauchyD", cauchy, "the derivative of nppsCauchy at pSrc").by(CAUCHY_SLOPE, "32f_I"),
        family("CauchyDD2", cauchy, "the first two derivatives of nppsCauchy at pSrc")
            .by(CAUCHY_DERIVATIVES, "32f_I")
            .shaped("pSrc pDst pD2FVal nLength nParam"),
    ]
}

fn logic() -> Vec<Line> {
    let (unsigned, all) = ("8u+ 16u+ 32u+", "8u+ 16u+ 16s+ 32u+ 32s+");
    let shift = shape("pSrc nValue:int pDst nLength", "pSrc");
    let lines = [
        family("And", BINARY, "pSrc1 & pSrc2").by(AND, unsigned),
        family("AndC", CONSTANT, "pSrc & nValue").by(AND, unsigned),
        family("Or", BINARY, "pSrc1 | pSrc2").by(OR, unsigned),
        family("OrC", CONSTANT, "pSrc | nValue").by(OR, unsigned),
        family("Xor", BINARY, "pSrc1 ^ pSrc2").by(XOR, unsigned),
        family("XorC", CONSTANT, "pSrc ^ nValue").by(XOR, unsigned),
        family("Not", shape(UNARY.params, "pSrc ff"), "the complement of pSrc").by(XOR, unsigned),
        family("LShiftC", shift, "pSrc << nValue").by(SHIFT_LEFT, all),
        family("RShiftC", shift, "pSrc >> nValue").by(SHIFT_RIGHT, all),
    ];
    lines.map(|line| line.checks(Silent)).into()
}

fn initialization() -> Vec<Line> {
    vec![
        family("Set", shape("nValue pDst nLength", "nValue"), "nValue")
            .by(COPY, "8u 8s 16u 16s 16sc 32u 32s 32sc 32f 32fc 64s 64sc 64f 64fc"),
        family("Zero", shape("pDst nLength", "00"), "zero")
            .by(COPY, "8u 16s 16sc 32s 32sc 32f 32fc 64s 64sc 64f 64fc"),
        family("Copy", UNARY, "pSrc").by(COPY, "8u 16s 16sc 32s 32sc 32f 32fc 64s 64sc 64fc"),
    ]
}

fn conversions() -> Vec<Line> {
    let convert = family("Convert", UNARY, "pSrc in the destination's type");
    let with_mode = convert.shaped("pSrc pDst nLength eRoundMode");
    vec![
        convert.by(CONVERT, "8s16s 8s32f 8u32f 16s32s 16s32f 16u32f 32s16s 32s32f"),
        convert.by(CONVERT, "16s32f_Sfs 32s32f_Sfs 32s16s_Sfs").rounding([Away; 3]),
        convert
            .by(CONVERT, "32s64f 32f64f 64s64f 64f32f 16s64f_Sfs 32s64f_Sfs")
            .checks(LengthFirst),
        with_mode.by(CONVERT, "32f8s_Sfs 32f8u_Sfs 32f16s_Sfs 32f16u_Sfs 32f32s_Sfs"),
        with_mode.by(CONVERT, "64f16s_Sfs 64f32s_Sfs 64f64s_Sfs").checks(LengthFirst),
        with_mode.by(CONVERT, "16s8s_Sfs").shaped("pSrc pDst nLength:32u eRoundMode"),
        with_mode.by(CONVERT_LONG, "64s32s_Sfs"),
    ]
}

fn thresholds() -> Vec<Line> {
    let (level, value) = ("pSrc pDst nLength nLevel:part", "pSrc pDst nLength nLevel:part nValue");
    let families = [
        ("Threshold", "pSrc pDst nLength nLevel:part nRelOp", "pSrc limited by nLevel"),
        ("Threshold_LT", level, "pSrc raised to nLevel"),
        ("Threshold_GT", level, "pSrc lowered to nLevel"),
        ("Threshold_LTVal", value, "nValue if pSrc is below nLevel, or else pSrc"),
        ("Threshold_GTVal", value, "nValue if pSrc is above nLevel, or else pSrc"),
    ];
    let lines = families.map(|(name, params, formula)| {
        let line = family(name, shape(params, "pSrc"), formula);
        [line.by(THRESHOLD, "16s+ 32f+ 64f+"), line.by(THRESHOLD_COMPLEX, "16sc+ 32fc+ 64fc+")]
    });
    lines.concat()
}

fn signal_extremes() -> Vec<Line> {
    let lines = [
        family("MinEvery", BINARY, "the lesser of pSrc1 and pSrc2")
            .by(LEAST, "8u_I 16u_I 16s_I 32s_I 32f_I 64f_I"),
        family("MaxEvery", BINARY, "the greater of pSrc1 and pSrc2")
            .by(GREATEST, "8u_I 16u_I 16s_I 32s_I 32f_I"),
    ];
    lines.map(|line| line.checks(LengthFirst)).into()
}

fn image_extremes() -> Vec<Line> {
    let both = shape("pSrc nSrcStep pSrcDst nSrcDstStep oSizeROI", "pSrcDst pSrc");
    let min = family("MinEvery", both, "the lesser of pSrc and pSrcDst");
    let max = family("MaxEvery", both, "the greater of pSrc and pSrcDst");
    let whole = "8u_C1IR 8u_C3IR 8u_C4IR 16u_C1IR 16u_C3IR 16u_C4IR \
                 16s_C1IR 16s_C3IR 16s_C4IR 32f_C1IR 32f_C3IR 32f_C4IR";
    let colours = "8u_AC4IR 16u_AC4IR 16s_AC4IR 32f_AC4IR";
    vec![
        min.by(LEAST, whole),
        min.by(LEAST_COLOUR, colours),
        max.by(GREATEST, whole),
        max.by(GREATEST_COLOUR, colours),
    ]
}
