//! NPP's faults in the elementwise functions whose results are floats. Most come from the
//! textbook formula, worked out in the result's own type.

use super::super::expected::ulp;
use super::super::inputs::limits_from_above;
use super::Disagreement;
use crate::subject::headings::*;
use rnpp_catalog::Type::{self, F32};
use rnpp_harness::number::Number;

/// How far NPP's value may be from the formula's, in ulp.
const ULPS: f64 = 4.0;

/// Arithmetic in a float type. A sum of two products fuses the first or the second.
#[derive(Clone, Copy)]
struct Floats {
    part: Type,
    fuses_first: [bool; 2],
}

impl Floats {
    fn round(self, value: f64) -> f64 {
        Number::new(self.part, value).value()
    }

    fn is_normal(self, value: f64) -> bool {
        if self.part == F32 { (value as f32).is_normal() } else { value.is_normal() }
    }

    fn dot(self, first: [f64; 2], second: [f64; 2], fuses_first: bool) -> f64 {
        let ([a, b], [c, d]) = if fuses_first { (first, second) } else { (second, first) };
        self.round(a.mul_add(b, self.round(c * d)))
    }

    fn squares(self, [a, b]: [f64; 2]) -> f64 {
        self.dot([a, a], [b, b], self.fuses_first[0])
    }

    fn modulus(self, z: [f64; 2]) -> f64 {
        self.round(self.squares(z).sqrt())
    }
}

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    let (part, npp) = (it.row.result.part(), it.npp.value());
    let orders = [[true, true], [true, false], [false, true], [false, false]];
    orders.into_iter().find_map(|fuses_first| {
        let floats = Floats { part, fuses_first };
        let (predicted, heading) = formula(it, floats)?;
        let predicted = floats.round(predicted);
        let is_near =
            predicted.is_finite() && (npp - predicted).abs() <= ULPS * ulp(part, predicted);
        (is_near || it.npp.is_near(Number::F64(predicted), 0.0)).then_some(heading)
    })
}

/// NPP's value, if the element meets the condition of a heading.
fn formula(it: &Disagreement, floats: Floats) -> Option<(f64, &'static str)> {
    let Disagreement { row, element, .. } = *it;
    let [x, y, _] = element.sources.map(|pair| pair.map(Number::value));
    let (value, parameter) = (element.value.map(Number::value), element.parameter.value());
    let (part, round) = (element.part, |value| floats.round(value));
    let in_range = |steps: &[f64]| steps.iter().all(|&step| floats.is_normal(step));
    let out_of_range = |steps: &[f64], value| (!in_range(steps)).then_some((value, RANGE));
    let either = |steps: &[f64]| if in_range(steps) { CANCELLATION } else { RANGE };
    match row.family {
        "Ln" if row.signature.name == "nppsLn_64f32f" => {
            let logarithm = round(x[0]).ln();
            let whole = if logarithm.is_nan() { i64::MIN } else { logarithm.round() as i64 };
            Some((whole as f64, WHOLE_LOGARITHM))
        }
        // NPP gives the real source an imaginary part of 0, and multiplies by that too.
        "Mul" if row.signature.name.contains("32f32fc") => {
            (!y[1 - part].is_finite()).then_some((f64::NAN, INFINITIES))
        }
        "Magnitude" => out_of_range(&[floats.squares(x)], floats.modulus(x)),
        "Normalize" => {
            let reciprocal = round(1.0 / parameter);
            out_of_range(&[reciprocal], round(x[part] - value[part]) * reciprocal)
        }
        "Cauchy" => {
            let ratio = round(x[0] / parameter);
            let sum = round(ratio.mul_add(ratio, 1.0));
            Some((sum.ln() / 2.0, either(&[sum])))
        }
        "CauchyD" | "CauchyDD2" => {
            let squares = floats.squares([x[0], parameter]);
            if part == 0 {
                return out_of_range(&[squares], x[0] / squares);
            }
            let above = floats.dot([parameter, parameter], [-x[0], x[0]], floats.fuses_first[1]);
            let below = round(squares * squares);
            Some((above / below, either(&[below])))
        }
        _ if !row.result.is_pair() => None,
        "Div" | "DivC" => {
            let ([a, b], [c, d]) = if row.family == "Div" { (y, x) } else { (x, value) };
            let [first, second] = [[[a, c], [b, d]], [[b, c], [-a, d]]][part];
            let above = floats.dot(first, second, floats.fuses_first[1]);
            let below = floats.squares([c, d]);
            out_of_range(&[above, below], above / below)
        }
        "Sqrt" => {
            let (along, sign) = [(x[0], 1.0), (-x[0], if x[1] < 0.0 { -1.0 } else { 1.0 })][part];
            let half = round(round(floats.modulus(x) + along) / 2.0);
            Some((sign * half.sqrt(), either(&[floats.squares(x)])))
        }
        family if family.starts_with("Threshold") => {
            let size = floats.modulus(x);
            let beyond =
                if limits_from_above(row, &element) { size > parameter } else { size < parameter };
            let limited = match family.ends_with("Val") {
                _ if size == 0.0 || !beyond => x[part],
                true => value[part],
                false => round(x[part] * parameter) / size,
            };
            out_of_range(&[floats.squares(x)], limited)
        }
        _ => None,
    }
}
