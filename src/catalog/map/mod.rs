//! Elementwise functions, and the running sum of a signal.

mod line;
mod operators;
mod rounding;
mod tables;

pub use rounding::Rounding;

use crate::{CType, Forms, Layout, Signature, Type};

/// What is done to each element. `cuda/map/operators/FAMILY.cuh` defines it as `name`, and
/// `src/host/map/FAMILY.rs` as the same in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub family: &'static str,
    pub name: &'static str,
    /// Whether its type arguments are those of each operand and the result, or the result's alone.
    pub mixes_types: bool,
    /// Whether it takes a complex number as two real ones.
    pub by_parts: bool,
}

/// What an operator is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The elements that this parameter points at.
    Source(String, Type),
    /// This parameter, for every element.
    Constant(String, Type),
    /// Elements that have this in every byte.
    Bytes(u8, Type),
}

impl Operand {
    pub fn element(&self) -> Type {
        let (Operand::Source(_, ty) | Operand::Constant(_, ty) | Operand::Bytes(_, ty)) = self;
        *ty
    }
}

/// NPP's functions differ in how they check their arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Null pointers, and then the size.
    Usual,
    /// A signal's length, and then null pointers.
    LengthFirst,
    /// A refused call reports success.
    Silent,
    /// An image's source, its size, and then the destination.
    SourceFirst,
}

/// One elementwise function.
#[derive(Clone, Debug)]
pub struct Row {
    pub signature: Signature,
    /// Its name without library, types and form, such as `SubCRev`.
    pub family: &'static str,
    pub operator: Operator,
    /// In the operator's order.
    pub operands: Vec<Operand>,
    /// The parameters that point at its results.
    pub targets: Vec<String>,
    pub result: Type,
    /// A signal has none.
    pub layout: Option<Layout>,
    /// For scale factors below, at and above zero, unless a parameter says otherwise.
    pub rounding: [Rounding; 3],
    pub checks: Checks,
}

impl Row {
    /// The type of the parameter `name`, if it has one.
    pub fn param(&self, name: &str) -> Option<&CType> {
        self.signature.params.iter().find(|(known, _)| known == name).map(|(_, ctype)| ctype)
    }

    pub fn channels(&self) -> usize {
        self.layout.map_or(1, Layout::channels)
    }
}

pub fn rows() -> Vec<Row> {
    tables::all().iter().flat_map(line::Line::rows).collect()
}

/// `nppsIntegral_32s`.
pub fn running_sum() -> Signature {
    Signature::new("nppsIntegral_32s", "Writes for each element the sum of those before it")
        .with("pSrc", CType::source(Type::S32))
        .with("pDst", CType::target(Type::S32))
        .with("nLength", CType::Size)
        .with("pDeviceBuffer", CType::target(Type::U8))
        .in_header("npps_filtering_functions.h")
}

pub fn running_sum_query() -> Signature {
    let user = running_sum();
    Signature::size_query("nppsIntegralGetBufferSize_32s", &user.name, &[("nLength", CType::Size)])
        .in_forms(Forms::Plain)
        .in_header(user.header)
}

pub fn signatures() -> Vec<Signature> {
    rows()
        .into_iter()
        .map(|row| row.signature)
        .chain([running_sum(), running_sum_query()])
        .collect()
}
