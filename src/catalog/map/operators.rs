//! The operators, by the files that define them.

use super::Operator;

const fn plain(family: &'static str, name: &'static str) -> Operator {
    Operator { family, name, mixes_types: false, by_parts: false, moves_bits: false }
}

const fn mixing(family: &'static str, name: &'static str) -> Operator {
    Operator { mixes_types: true, ..plain(family, name) }
}

const fn by_parts(operator: Operator) -> Operator {
    Operator { by_parts: true, ..operator }
}

const fn moving_bits(operator: Operator) -> Operator {
    Operator { moves_bits: true, ..operator }
}

pub const ADD: Operator = by_parts(mixing("sums", "Add"));
pub const SUB: Operator = by_parts(mixing("sums", "Sub"));
pub const ABS: Operator = plain("sums", "Abs");

pub const MUL: Operator = mixing("products", "Mul");
pub const MUL_WRAPPING: Operator = plain("products", "MulWrapping");
pub const MUL_ROUNDED: Operator = plain("products", "MulRounded");
pub const MUL_LONG: Operator = plain("products", "MulLong");
pub const ADD_PRODUCT: Operator = mixing("products", "AddProduct");

pub const MUL_COMPLEX: Operator = plain("complex", "MulComplex");
pub const MUL_REAL_COMPLEX: Operator = plain("complex", "MulRealComplex");
pub const MUL_EXACTLY: Operator = plain("complex", "MulExactly");
pub const ADD_COMPLEX_PRODUCT: Operator = plain("complex", "AddComplexProduct");
pub const DIV_COMPLEX: Operator = plain("complex", "DivComplex");
pub const DIV_COMPLEX_INTEGER: Operator = plain("complex", "DivComplexInteger");
pub const SQRT_COMPLEX: Operator = plain("complex", "SqrtComplex");
pub const SQRT_COMPLEX_INTEGER: Operator = plain("complex", "SqrtComplexInteger");
pub const MAGNITUDE: Operator = plain("complex", "Magnitude");
pub const MAGNITUDE_SQUARED: Operator = plain("complex", "MagnitudeSquared");

pub const DIV: Operator = plain("quotients", "Div");
pub const DIV_WIDE: Operator = mixing("quotients", "DivWide");
pub const NORMALIZE: Operator = by_parts(plain("quotients", "Normalize"));
pub const NORMALIZE_INTEGER: Operator = plain("quotients", "NormalizeInteger");
pub const NORMALIZE_PART: Operator = by_parts(plain("quotients", "NormalizePart"));

pub const SQRT: Operator = mixing("functions", "Sqrt");
pub const CUBE_ROOT: Operator = mixing("functions", "CubeRoot");
pub const EXP: Operator = mixing("functions", "Exp");
pub const LN: Operator = mixing("functions", "Ln");
pub const DECIBELS: Operator = plain("functions", "Decibels");
pub const ARCTAN: Operator = plain("functions", "Arctan");
pub const LOG1P: Operator = plain("functions", "Log1p");
pub const COS_PI: Operator = plain("functions", "CosPi");
pub const CAUCHY: Operator = plain("functions", "Cauchy");
pub const CAUCHY_SLOPE: Operator = plain("functions", "CauchySlope");
pub const CAUCHY_DERIVATIVES: Operator = plain("functions", "CauchyDerivatives");

pub const AND: Operator = plain("logic", "And");
pub const OR: Operator = plain("logic", "Or");
pub const XOR: Operator = plain("logic", "Xor");
pub const SHIFT_LEFT: Operator = moving_bits(plain("logic", "ShiftLeft"));
pub const SHIFT_RIGHT: Operator = plain("logic", "ShiftRight");

pub const COPY: Operator = moving_bits(by_parts(plain("conversions", "Copy")));
pub const CONVERT: Operator = mixing("conversions", "Convert");
pub const CONVERT_LONG: Operator = plain("conversions", "ConvertLong");

pub const THRESHOLD: Operator = plain("limits", "Threshold");
pub const THRESHOLD_COMPLEX: Operator = plain("limits", "ThresholdComplex");
pub const LEAST: Operator = plain("limits", "Least");
pub const GREATEST: Operator = plain("limits", "Greatest");
pub const LEAST_COLOUR: Operator = plain("limits", "LeastColour");
pub const GREATEST_COLOUR: Operator = plain("limits", "GreatestColour");
