//! Reads a case back, one element at a time, for the model.

use super::expected::Expected;
use super::{integers, reals};
use rnpp_catalog::map::Row;
use rnpp_catalog::{Layout, Param, Role, Type};
use rnpp_harness::call::{Case, Values};
use rnpp_harness::number::Number;
use std::cell::OnceCell;
use std::fmt;

/// A complex number, or a real one and zero.
pub type Pair = [Number; 2];

/// All that one value of a result depends on.
#[derive(Clone, Copy)]
pub struct Element {
    /// From the buffers that the function reads, in the order of its parameters.
    pub sources: [Pair; 3],
    /// `nValue` or `vSub`.
    pub value: Pair,
    /// `nLevel`, `vDiv` or `nParam`.
    pub parameter: Number,
    pub scale: i32,
    /// `eRoundMode`, `nRndMode` or `nRelOp`.
    pub mode: Option<i32>,
    /// Which of two outputs, or which part of a complex one.
    pub part: usize,
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Element { sources: [[a, b], [c, d], [e, g]], value: [v, w], .. } = self;
        let Element { parameter, scale, mode, part, .. } = self;
        write!(f, "part {part} of ({a}, {b}), ({c}, {d}), ({e}, {g}) with ({v}, {w}), ")?;
        write!(f, "{parameter}, scale {scale} and mode {mode:?}")
    }
}

/// The buffers that a function reads, with their types. The model goes by NPP's names here, so
/// that it checks the directions that the catalog states.
pub fn sources(row: &Row) -> Vec<(&str, Type)> {
    let reads_target =
        row.family.starts_with("AddProduct") || row.signature.name.ends_with("_ISfs");
    let pointers = row.signature.params.iter().filter(|param| param.is_pointer());
    let read = pointers.filter(|param| param.name.starts_with("pSrc") || reads_target);
    read.filter_map(|param| Some((param.name, param.number_type()?))).collect()
}

/// The buffers that a function writes.
pub fn targets(row: &Row) -> Vec<&'static str> {
    row.signature.all(Role::Destination).map(|param| param.name).collect()
}

/// The parameter that NPP calls `name`.
pub fn named<'a>(row: &'a Row, name: &str) -> Option<&'a Param> {
    row.signature.params.iter().find(|param| param.name == name)
}

pub struct Inputs<'a> {
    row: &'a Row,
    case: &'a Case,
    /// Most comparisons find nothing that needs them.
    sources: OnceCell<Vec<(Type, Values)>>,
    scalars: Element,
}

const ZERO: Number = Number::Int(0);

impl<'a> Inputs<'a> {
    pub fn new(row: &'a Row, case: &'a Case) -> Inputs<'a> {
        let scalar = |names: &[&str]| {
            let param = names.iter().find_map(|name| named(row, name))?;
            let element = param.number_type().unwrap_or(Type::S32);
            let numbers = case.numbers(param.name, element.part());
            Some([numbers[0], if element.is_pair() { numbers[1] } else { ZERO }])
        };
        let int = |names: &[&str]| scalar(names).map(|[number, _]| number.bits() as i32);
        let scalars = Element {
            sources: [[ZERO; 2]; 3],
            value: scalar(&["nValue", "vSub"]).unwrap_or([ZERO; 2]),
            parameter: scalar(&["nLevel", "vDiv", "nParam"]).map_or(ZERO, |pair| pair[0]),
            scale: int(&["nScaleFactor"]).unwrap_or(0),
            mode: int(&["eRoundMode", "nRndMode", "nRelOp"]),
            part: 0,
        };
        Inputs { row, case, sources: OnceCell::new(), scalars }
    }

    /// The right value at `index` of an output, and what it comes from.
    pub fn expect(&self, output: usize, index: usize) -> (Element, Expected) {
        let row = self.row;
        let (at, part) =
            if row.result.is_pair() { (index / 2, index % 2) } else { (index, output) };
        let mut element = Element { part, ..self.scalars };
        let read = |(name, element)| (element, self.case.buffer(name).values());
        let planes = self.sources.get_or_init(|| sources(row).into_iter().map(read).collect());
        for (pair, (ty, values)) in element.sources.iter_mut().zip(planes) {
            let parts = values.bytes[at * ty.bytes()..][..ty.bytes()].chunks(values.part.bytes());
            pair.iter_mut()
                .zip(parts)
                .for_each(|(to, from)| *to = Number::decode(values.part, from));
        }
        let right = if row.layout == Some(Layout::AC4) && index % 4 == 3 {
            Expected::exactly(element.sources[1][0])
        } else if let Some(chosen) = chosen(row, &element) {
            Expected::exactly(chosen)
        } else if row.result.is_float() {
            reals::expect(row, &element)
        } else {
            integers::expect(row, planes[0].0, &element)
        };
        (element, right)
    }
}

/// Whether a threshold acts on what is above its level.
pub fn limits_from_above(row: &Row, element: &Element) -> bool {
    row.family.contains("GT") || element.mode.is_some_and(|mode| mode != 0)
}

/// The result of a function that only picks one of its arguments.
fn chosen(row: &Row, element: &Element) -> Option<Number> {
    let [a, b, _] = element.sources.map(|pair| pair[element.part]);
    // Where neither is better, a signal takes its source and an image keeps its destination.
    let (standing, rival) = if row.layout.is_some() { (b, a) } else { (a, b) };
    Some(match row.family {
        "Set" => element.value[element.part],
        "Zero" => Number::new(row.result.part(), 0.0),
        "Copy" => a,
        "MinEvery" if rival.value() < standing.value() => rival,
        "MaxEvery" if rival.value() > standing.value() => rival,
        "MinEvery" | "MaxEvery" => standing,
        family if family.starts_with("Threshold") && !row.result.is_pair() => {
            let (x, level) = (a.value(), element.parameter.value());
            match if limits_from_above(row, element) { x > level } else { x < level } {
                false => a,
                true if family.ends_with("Val") => element.value[0],
                true => element.parameter,
            }
        }
        _ => return None,
    })
}
