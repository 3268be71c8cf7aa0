//! Turns a line of the tables into rows, by NPP's rules for names and parameters.

use super::{Checks, Operand, Operator, Rounding, Row};
use crate::{CType, Layout, Signature, Type};

/// The parameters of a function that is not in place, and the operands that they give.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Without `nScaleFactor`. `pDst` has the last type of the function's name, and other elements
    /// have the first, unless one of `:last`, `:part`, `:int` and `:32u` follows them.
    pub params: &'static str,
    /// Parameters, or a byte in hexadecimal.
    pub operands: &'static str,
}

pub const fn shape(params: &'static str, operands: &'static str) -> Shape {
    Shape { params, operands }
}

/// The functions of one family that share an operator.
#[derive(Clone, Copy)]
pub struct Line {
    /// What the names start with.
    pub prefix: &'static str,
    pub header: &'static str,
    pub family: &'static str,
    /// What is written, in terms of the parameters. Spaces set each one apart.
    pub formula: &'static str,
    pub shape: Shape,
    pub operator: Operator,
    /// The ends of the names. `+` after one adds its in-place form.
    pub endings: &'static str,
    pub rounding: [Rounding; 3],
    pub checks: Checks,
}

/// A family, before it has an operator and functions.
pub fn family(family: &'static str, shape: Shape, formula: &'static str) -> Line {
    Line {
        prefix: "npps",
        header: "npps_arithmetic_and_logical_operations.h",
        family,
        formula,
        shape,
        operator: super::operators::COPY,
        endings: "",
        rounding: [Rounding::Even; 3],
        checks: Checks::Usual,
    }
}

impl Line {
    pub fn by(self, operator: Operator, endings: &'static str) -> Line {
        Line { operator, endings, ..self }
    }

    pub fn shaped(self, params: &'static str) -> Line {
        Line { shape: Shape { params, ..self.shape }, ..self }
    }

    /// NPP often rounds otherwise when the scale factor is 0.
    pub fn unscaled(self, rounding: Rounding) -> Line {
        Line { rounding: [Rounding::Even, rounding, Rounding::Even], ..self }
    }

    pub fn rounding(self, rounding: [Rounding; 3]) -> Line {
        Line { rounding, ..self }
    }

    pub fn checks(self, checks: Checks) -> Line {
        Line { checks, ..self }
    }

    pub fn rows(&self) -> Vec<Row> {
        let forms = |ending: &str| match ending.strip_suffix('+') {
            None => vec![ending.to_owned()],
            Some(plain) if plain.ends_with("_Sfs") => {
                vec![plain.into(), plain.replace("_Sfs", "_ISfs")]
            }
            Some(plain) => vec![plain.into(), format!("{plain}_I")],
        };
        self.endings.split_whitespace().flat_map(forms).map(|ending| self.row(&ending)).collect()
    }

    fn row(&self, ending: &str) -> Row {
        let (types, form) = ending.split_once('_').unwrap_or((ending, ""));
        let (types, in_place) = (Type::parse_all(types), form.starts_with('I'));
        let (first, last) = (types[0], types[types.len() - 1]);
        let scale = form.ends_with("Sfs").then_some("nScaleFactor");
        let params = self.shape.params.split(' ').chain(scale);
        let params: Vec<_> = params.map(|text| param(text, first, last)).collect();

        // In place, the last source and the destination are one.
        let merged = if self.shape.params.contains("pSrc2") { "pSrc2" } else { "pSrc" };
        let renamed = |name: &'static str| match name {
            _ if !in_place || !self.shape.params.contains(merged) => name,
            _ if name == merged || name == "pDst" => "pSrcDst",
            "pSrc1" => "pSrc",
            _ => name,
        };
        let words = self.formula.split(' ').map(renamed).collect::<Vec<_>>().join(" ");
        let words = words.replace("( ", "(").replace(" )", ")");
        let scaled = if scale.is_some() { ", times 2 to the power of -nScaleFactor" } else { "" };
        let summary = format!("Writes for each element {words}{scaled}");
        let mut signature =
            Signature::new(format!("{}{}_{ending}", self.prefix, self.family), summary);
        for (name, ctype) in params.iter().filter(|(name, _)| !in_place || *name != merged) {
            signature = signature.with(renamed(name), ctype.clone());
        }

        let operand = |name: &'static str| match params.iter().find(|(known, _)| *known == name) {
            Some((_, CType::Element(element))) => Operand::Constant(name.into(), *element),
            Some((_, CType::Const(to) | CType::Mut(to))) => match **to {
                CType::Element(element) => Operand::Source(renamed(name).into(), element),
                _ => unreachable!("every pointer here is to elements"),
            },
            _ => Operand::Bytes(u8::from_str_radix(name, 16).expect("it is no parameter"), last),
        };
        let written = signature.params.iter().filter(|(_, ctype)| matches!(ctype, CType::Mut(_)));
        let named = |layout: &Layout| form.starts_with(&format!("{layout:?}"));
        Row {
            family: self.family,
            operator: self.operator,
            operands: self.shape.operands.split(' ').map(operand).collect(),
            targets: written.map(|(name, _)| name.clone()).collect(),
            result: last,
            layout: Layout::EACH_CHANNEL.into_iter().find(named),
            rounding: self.rounding,
            checks: if self.checks == Checks::Silent && !in_place {
                Checks::Usual
            } else {
                self.checks
            },
            signature: signature.in_header(self.header),
        }
    }
}

fn param(text: &'static str, first: Type, last: Type) -> (&'static str, CType) {
    let (name, marker) = text.split_once(':').unwrap_or((text, ""));
    let element = match marker {
        "last" => last,
        "part" => first.part(),
        "32u" => Type::U32,
        _ => first,
    };
    let ctype = match name {
        _ if marker == "int" || name.ends_with("Step") => CType::Int,
        "nScaleFactor" => CType::Int,
        "nLength" if marker.is_empty() => CType::Size,
        "oSizeROI" => CType::ROI,
        "eRoundMode" | "nRndMode" => CType::Enum("NppRoundMode"),
        "nRelOp" => CType::Enum("NppCmpOp"),
        "pDst" | "pSrcDst" | "pD2FVal" => CType::target(last),
        _ if name.starts_with('p') => CType::source(element),
        _ => CType::Element(element),
    };
    (name, ctype)
}
