//! Elementwise functions, and the running sum of a signal.

mod family;
mod operators;
mod rounding;
mod slots;
mod tables;

pub use rounding::Rounding;

use crate::{Domain, Extent, Forms, Layout, Param, Role, Signature, Type};

/// The operation that is applied to each element. `cuda/map/operators/FAMILY.cuh` defines it under
/// `name`, and `src/host/map/FAMILY.rs` under the same name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub family: &'static str,
    pub name: &'static str,
    /// Whether the operator has a type argument for each operand as well as for the result.
    /// Otherwise it has one only for the result.
    pub mixes_types: bool,
    /// Whether it processes the two parts of a complex number as independent real numbers.
    pub by_parts: bool,
    /// Whether it treats elements as plain bits, so that all types of one size share a kernel.
    pub moves_bits: bool,
}

/// One input of an operator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The elements that the named parameter points to.
    Source(&'static str, Type),
    /// The value of the named parameter, which is the same for every element.
    Constant(&'static str, Type),
    /// A constant that has this value in every byte.
    Bytes(u8, Type),
}

impl Operand {
    fn of(param: &Param) -> Operand {
        let element = param.number_type().expect("an operand is a number");
        let operand = if param.is_pointer() { Operand::Source } else { Operand::Constant };
        operand(param.name, element)
    }

    pub fn element(&self) -> Type {
        let (Operand::Source(_, ty) | Operand::Constant(_, ty) | Operand::Bytes(_, ty)) = self;
        *ty
    }
}

/// The order in which a function checks its arguments and how it reports a failure, which vary
/// among NPP's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Checks for null pointers, and then checks the size.
    Usual,
    /// Checks the signal's length, and then checks for null pointers.
    LengthFirst,
    /// Checks as usual, but a rejected call returns success.
    Silent,
    /// Checks the source image for null, then the ROI, and only then the destination.
    SourceFirst,
}

/// One elementwise function.
#[derive(Clone, Debug)]
pub struct Row {
    pub signature: Signature,
    /// The function's name without its prefix, types and form, such as `SubCRev`.
    pub family: &'static str,
    pub operator: Operator,
    /// The operands, in the order in which the operator takes them.
    pub operands: Vec<Operand>,
    pub result: Type,
    /// The channel layout of an image function, or `None` for a signal function.
    pub layout: Option<Layout>,
    /// The rounding for a negative, a zero and a positive scale factor, unless an argument chooses
    /// the mode.
    pub rounding: [Rounding; 3],
    pub checks: Checks,
    /// Whether a threshold acts on values above its level, unless an argument chooses the
    /// direction.
    pub above: bool,
}

/// Where an operand comes from at run time.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// The argument at this index.
    Argument(usize),
    /// A constant that has this value in every byte.
    Fill(u8),
}

/// What the argument checks need to know about a function, in addition to its parameters.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// The operands, in the order in which the operator takes them.
    pub operands: [Option<Input>; 3],
    /// The number of elements into which each of the caller's pixels or complex numbers is split
    /// for the operator.
    pub lanes: usize,
    pub rounding: [Rounding; 3],
    pub checks: Checks,
    pub above: bool,
    /// Whether a threshold's level applies to the modulus of complex numbers.
    pub is_complex: bool,
}

impl Row {
    pub fn channels(&self) -> usize {
        self.layout.map_or(1, Layout::channels)
    }

    pub fn form(&self) -> Form {
        let input = |operand: &Operand| match *operand {
            Operand::Source(name, _) | Operand::Constant(name, _) => {
                let index = self.signature.params.iter().position(|param| param.name == name);
                Input::Argument(index.expect("an operand is a parameter"))
            }
            Operand::Bytes(byte, _) => Input::Fill(byte),
        };
        let lanes = match self.layout {
            Some(Layout::AC4) => 1,
            _ if self.operator.by_parts && self.result.is_pair() => 2,
            _ => self.channels(),
        };
        let Row { rounding, checks, above, .. } = *self;
        let operands = [0, 1, 2].map(|index| self.operands.get(index).map(input));
        Form { operands, lanes, rounding, checks, above, is_complex: self.result.is_pair() }
    }

    /// The operator's type arguments.
    pub fn operator_types(&self) -> Vec<Type> {
        let seen = |element: Type| match element.part().bytes() {
            1 if self.operator.moves_bits => Type::U8,
            2 if self.operator.moves_bits => Type::U16,
            4 if self.operator.moves_bits => Type::U32,
            _ if self.operator.moves_bits => Type::S64,
            _ if self.operator.by_parts => element.part(),
            _ => element,
        };
        let operands = self.operands.iter().filter(|_| self.operator.mixes_types);
        operands.map(Operand::element).chain([self.result]).map(seen).collect()
    }
}

pub fn rows() -> Vec<Row> {
    tables::all()
}

/// `nppsIntegral_32s`.
#[derive(Clone, Copy, Debug)]
pub struct RunningSum;

pub fn running_sum() -> Signature {
    let summary = "Writes for each element the sum of those before it";
    Signature::new(Domain::Signal, "nppsIntegral_32s", summary)
        .with(Param::input("pSrc", Role::Source, Type::S32, Extent::OfLength))
        .with(Param::output("pDst", Role::Destination, Type::S32, Extent::OfLength))
        .with(Param::LENGTH)
        .with_scratch(Param::SCRATCH, running_sum_query())
        .in_header("npps_filtering_functions.h")
}

pub fn running_sum_query() -> Signature {
    let name = "nppsIntegralGetBufferSize_32s";
    Signature::size_query(Domain::Signal, name, "nppsIntegral_32s", &[Param::LENGTH])
        .in_forms(Forms::Plain)
        .in_header("npps_filtering_functions.h")
}

pub fn signatures() -> Vec<Signature> {
    let others = [running_sum(), running_sum_query()];
    rows().into_iter().map(|row| row.signature).chain(others).collect()
}
