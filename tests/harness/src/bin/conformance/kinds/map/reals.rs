//! The definitions of the functions whose results are floats, with the bounds of `docs/map.md`.

use super::expected::{Expected, scaled, ulp};
use super::extensions;
use super::inputs::{Element, limits_from_above};
use rnpp_catalog::Type::{self, *};
use rnpp_catalog::map::Row;
use rnpp_harness::number::{self, Number};

/// The bound for a function of a real number, in ulp.
const REAL_ULPS: f64 = 3.0;
/// The bound for each part of a complex result, in ulp of its modulus.
const COMPLEX_ULPS: f64 = 5.0;

type Complex = [f64; 2];

pub fn expect(row: &Row, element: &Element) -> Expected {
    let (to, part) = (row.result.part(), element.part);
    let [x, y, z] = element.sources.map(|pair| pair.map(Number::value));
    let (value, parameter) = (element.value.map(Number::value), element.parameter.value());
    let (a, b, c) = (x[part], y[part], value[part]);
    let rounded = |value| Expected::near(to, value, 0.0);
    let within = |ulps: f64, value| Expected::near(to, value, ulps * ulp(to, value));
    let fused = |a: f64, b: f64, c: f64| match to {
        F32 => rounded((a as f32).mul_add(b as f32, c as f32).into()),
        _ => rounded(a.mul_add(b, c)),
    };
    let least_normal = if to == F32 { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    match row.family {
        "Add" => rounded(a + b),
        "AddC" => rounded(a + c),
        "Sub" => rounded(b - a),
        "SubC" => rounded(a - c),
        "SubCRev" => rounded(c - a),
        "Normalize" => within(REAL_ULPS, Number::new(to, a - c).value() / parameter),
        "Mul" if row.signature.name.contains("32f32fc") => rounded(x[0] * b),
        _ if row.result.is_pair() => complex(row, element, [x, y, z, value]),

        "Abs" => rounded(a.abs()),
        "Convert" if to == F32 && element.scale != 0 => {
            rounded(scaled(f64::from(a as f32), element.scale))
        }
        "Convert" => rounded(scaled(a, element.scale)),
        "Mul" => rounded(a * b),
        "MulC" => rounded(a * c),
        "Sqr" => rounded(a * a),
        "AddProduct" => fused(a, b, z[0]),
        "AddProductC" => fused(a, c, b),
        "Div" => rounded(b / a),
        "DivC" => rounded(a / c),
        "DivCRev" => rounded(c / a),
        "Sqrt" => rounded(a.sqrt()),
        "Cubrt" => within(REAL_ULPS, a.cbrt()),
        "Exp" => within(REAL_ULPS, a.exp().max(least_normal).min(number::range(to).1)),
        "Ln" => within(REAL_ULPS, a.ln()),
        "Arctan" => within(REAL_ULPS, a.atan()),
        "Log1p" => extensions::expect(to, extensions::log1p(a)),
        "CosPi" => extensions::expect(to, extensions::cos_pi(a)),
        "Magnitude" => within(REAL_ULPS, (x[0] * x[0] + x[1] * x[1]).sqrt()),
        "MagnitudeSqr" => within(REAL_ULPS, x[0] * x[0] + x[1] * x[1]),
        "Cauchy" => within(8.0, (a / parameter).powi(2).ln_1p() / 2.0),
        "CauchyD" | "CauchyDD2" => {
            let (x, squares) = (x[0], x[0] * x[0] + parameter * parameter);
            let curvature = (parameter - x) * (parameter + x) / (squares * squares);
            within(8.0, [x / squares, curvature][part])
        }
        other => panic!("the model lacks {other}"),
    }
}

fn product([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

fn modulus([re, im]: Complex) -> f64 {
    re.hypot(im)
}

/// `z` as a number of about unit size, and an even power of two.
fn split(z: Complex) -> (Complex, i32) {
    let power = (z[0].abs().max(z[1].abs()).log2().clamp(-1100.0, 1100.0) / 2.0) as i32 * 2;
    (z.map(|part| scaled(part, power)), power)
}

fn quotient(above: Complex, below: Complex) -> Complex {
    let ((above, up), ([c, d], down)) = (split(above), split(below));
    product(above, [c, -d]).map(|part| scaled(part / (c * c + d * d), down - up))
}

fn root(square: Complex) -> Complex {
    let (z, power) = split(square);
    let larger = ((modulus(z) + z[0].abs()) / 2.0).sqrt();
    let smaller = if larger == 0.0 { 0.0 } else { z[1].abs() / (2.0 * larger) };
    let [re, im] = if square[0] < 0.0 { [smaller, larger] } else { [larger, smaller] };
    [re, if square[1] < 0.0 { -im } else { im }].map(|part| scaled(part, -power / 2))
}

/// Nothing is promised where an operand is not finite, or the result is close to overflow.
fn complex(row: &Row, element: &Element, operands: [Complex; 4]) -> Expected {
    let (to, part, [x, y, z, value]) = (row.result.part(), element.part, operands);
    if !operands.as_flattened().iter().all(|part| part.is_finite()) {
        return Expected::unspecified(to);
    }
    let result = match row.family {
        "Mul" | "AddProduct" => product(x, y),
        "MulC" => product(x, value),
        "Sqr" => product(x, x),
        "Div" => quotient(y, x),
        "DivC" => quotient(x, value),
        "Sqrt" => root(x),
        _ => return threshold(to, row, element, x),
    };
    let size = modulus(result) + modulus(z);
    if size.is_nan() || size > number::range(to).1 / 2.0 {
        return Expected::unspecified(to);
    }
    Expected::near(to, result[part] + z[part], COMPLEX_ULPS * ulp(to, size))
}

fn threshold(to: Type, row: &Row, element: &Element, z: Complex) -> Expected {
    assert!(row.family.starts_with("Threshold"), "the model lacks {}", row.family);
    let (level, part, (unit, power)) = (element.parameter.value(), element.part, split(z));
    let size = Number::new(to, scaled(modulus(unit), -power)).value();
    let beyond = if limits_from_above(row, element) { size > level } else { size < level };
    // The last bit of the modulus may decide, unless the modulus is exact.
    let is_exact = z.contains(&0.0) || z.iter().all(|part| part.fract() == 0.0 && size < 4096.0);
    if !is_exact && (size - level).abs() <= 2.0 * ulp(to, level) {
        Expected::unspecified(to)
    } else if size == 0.0 || !beyond {
        Expected::exactly(element.sources[0][part])
    } else if row.family.ends_with("Val") {
        Expected::exactly(element.value[part])
    } else {
        Expected::near(to, unit[part] / modulus(unit) * level, COMPLEX_ULPS * ulp(to, level))
    }
}
