//! Makes the rows of a family of elementwise functions, by NPP's rules for names and parameters.

use super::slots::{SRC, SRC_DST, Slot};
use super::{Checks, Operand, Operator, Rounding, Row};
use crate::suffix::Suffix;
use crate::{Direction, Domain, Extent, Layout, Param, Role, Signature};

/// Where one of an operator's operands comes from, in terms of the parameters of a [`Shape`].
#[derive(Clone, Copy)]
pub enum Term {
    /// The parameter at this index.
    At(usize),
    /// A constant that has this value in every byte.
    Filled(u8),
}

/// A pattern for a family's parameters, and the operands that its operator takes from them. It
/// lists the parameters of the out-of-place function, without the steps and `nScaleFactor`.
#[derive(Clone, Copy)]
pub struct Shape {
    pub params: &'static [Slot],
    pub operands: &'static [Term],
}

pub const fn shape(params: &'static [Slot], operands: &'static [Term]) -> Shape {
    Shape { params, operands }
}

/// A group of functions whose names differ only in their types, their layout and whether they work
/// in place.
#[derive(Clone, Copy)]
pub struct Family {
    /// The prefix of the names, such as `npps`.
    pub prefix: &'static str,
    /// The header that declares the functions, or `None` for their library's header of statistics
    /// functions.
    pub header: Option<&'static str>,
    pub name: &'static str,
    /// The formula of the result, for the documentation. `{0}`, `{1}` and so on stand for the names
    /// of the parameters.
    pub formula: &'static str,
    pub shape: Shape,
    /// The forms that exist: `false` for the out-of-place function, and `true` for the in-place
    /// one.
    pub in_place: &'static [bool],
    /// The channel layouts of the image functions. This is empty for signal functions.
    pub layouts: &'static [Layout],
    pub rounding: [Rounding; 3],
    pub checks: Checks,
    /// Whether a threshold acts on values above its level, unless an argument chooses the
    /// direction.
    pub above: bool,
}

/// Starts a family of arithmetic functions on signals, with an out-of-place and an in-place form.
pub const fn family(name: &'static str, shape: Shape, formula: &'static str) -> Family {
    Family {
        prefix: "npps",
        header: Some("npps_arithmetic_and_logical_operations.h"),
        name,
        formula,
        shape,
        in_place: &[false, true],
        layouts: &[],
        rounding: [Rounding::Even; 3],
        checks: Checks::Usual,
        above: false,
    }
}

impl Family {
    pub fn named(self, name: &'static str) -> Family {
        Family { name, ..self }
    }

    pub fn shaped(self, params: &'static [Slot]) -> Family {
        Family { shape: Shape { params, ..self.shape }, ..self }
    }

    /// Keeps only the out-of-place form.
    pub fn apart(self) -> Family {
        Family { in_place: &[false], ..self }
    }

    /// Keeps only the in-place form.
    pub fn in_place(self) -> Family {
        Family { in_place: &[true], ..self }
    }

    /// Sets the rounding for a scale factor of 0, for which NPP often departs from ties to even.
    pub fn unscaled(self, rounding: Rounding) -> Family {
        self.rounding([Rounding::Even, rounding, Rounding::Even])
    }

    pub fn rounding(self, rounding: [Rounding; 3]) -> Family {
        Family { rounding, ..self }
    }

    pub fn checks(self, checks: Checks) -> Family {
        Family { checks, ..self }
    }

    /// Returns the family's functions for the types in `suffixes`, all computed by `operator`.
    pub fn by(self, operator: Operator, suffixes: &[Suffix]) -> Vec<Row> {
        let images = self.layouts.iter().copied().map(Some);
        let layouts: Vec<_> = images.chain(self.layouts.is_empty().then_some(None)).collect();
        let mut rows = Vec::new();
        for &suffix in suffixes {
            for &layout in &layouts {
                rows.extend(
                    self.in_place.iter().map(|&form| self.row(operator, suffix, layout, form)),
                );
            }
        }
        rows
    }

    fn row(
        &self,
        operator: Operator,
        suffix: Suffix,
        layout: Option<Layout>,
        in_place: bool,
    ) -> Row {
        let (params, merged) = self.params(suffix, layout, in_place);
        let mut formula = self.formula.to_owned();
        for (index, param) in params.iter().enumerate() {
            formula = formula.replace(&format!("{{{index}}}"), param.name);
        }
        let scaled = if suffix.is_scaled { ", times 2 to the power of -nScaleFactor" } else { "" };
        let mut signature = Signature::new(
            if layout.is_some() { Domain::Image } else { Domain::Signal },
            self.symbol(suffix, layout, in_place),
            format!("Writes for each element {formula}{scaled}"),
        );
        signature.header = self.header.unwrap_or(signature.header);
        for (_, &param) in params.iter().enumerate().filter(|&(index, _)| Some(index) != merged) {
            let is_image = param.extent == Extent::OfRoi;
            signature = if is_image { signature.with_image(param) } else { signature.with(param) };
        }
        let operand = |term: &Term| match *term {
            Term::At(index) => Operand::of(&params[index]),
            Term::Filled(byte) => Operand::Bytes(byte, suffix.last()),
        };
        Row {
            signature: signature.with_all(suffix.is_scaled.then_some(Param::SCALE_FACTOR)),
            family: self.name,
            operator,
            operands: self.shape.operands.iter().map(operand).collect(),
            result: suffix.last(),
            layout,
            rounding: self.rounding,
            checks: if self.checks == Checks::Silent && !in_place {
                Checks::Usual
            } else {
                self.checks
            },
            above: self.above,
        }
    }

    /// Returns the shape's parameters for these types. If the in-place form merges the last source
    /// with the destination, this also returns that source's index.
    fn params(
        &self,
        suffix: Suffix,
        layout: Option<Layout>,
        in_place: bool,
    ) -> (Vec<Param>, Option<usize>) {
        let extent = if layout.is_some() { Extent::OfRoi } else { Extent::OfLength };
        let param = |slot: &Slot| slot.param(suffix, extent, layout.map_or(1, Layout::channels));
        let mut params: Vec<_> = self.shape.params.iter().map(param).collect();
        let target = params.iter().position(|param| param.role == Role::Destination);
        let target = target.expect("every function writes something");
        let is_read = |term: &Term| matches!(*term, Term::At(index) if index == target);
        if self.shape.operands.iter().any(is_read) {
            params[target].direction = Direction::InOut;
            return (params, None);
        }
        let merged = params.iter().rposition(|param| in_place && param.role == Role::Source);
        if let Some(merged) = merged {
            params[0].name = SRC.name;
            params[target] =
                Param { name: SRC_DST.name, direction: Direction::InOut, ..params[target] };
            params[merged] = params[target];
        }
        (params, merged)
    }

    fn symbol(&self, suffix: Suffix, layout: Option<Layout>, in_place: bool) -> String {
        let place = if in_place { "I" } else { "" };
        let form = match layout {
            Some(layout) => format!("_{layout:?}{place}R"),
            None if suffix.is_scaled => format!("_{place}Sfs"),
            None if in_place => "_I".into(),
            None => String::new(),
        };
        format!("{}{}_{suffix}{form}", self.prefix, self.name)
    }
}
