//! The parameters of elementwise functions, before a function's types are known.

use crate::suffix::Suffix;
use crate::{Direction, Element, Extent, ModeUse, Param, Role, Space, Type};

/// Which type a parameter's elements have.
#[derive(Clone, Copy, PartialEq)]
enum Of {
    /// The first type in the function's name.
    First,
    /// The last type in the name.
    Last,
    /// The type of the real and imaginary parts of the first type, or that type itself if it is
    /// real.
    Part,
    Fixed(Element),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub name: &'static str,
    pub role: Role,
    of: Of,
}

const fn slot(name: &'static str, role: Role, of: Of) -> Slot {
    Slot { name, role, of }
}

pub const SRC: Slot = slot("pSrc", Role::Source, Of::First);
pub const SRC1: Slot = slot("pSrc1", Role::Source, Of::First);
pub const SRC2: Slot = slot("pSrc2", Role::Source, Of::First);
pub const DST: Slot = slot("pDst", Role::Destination, Of::Last);
pub const SRC_DST: Slot = slot("pSrcDst", Role::Destination, Of::Last);
pub const SECOND_DERIVATIVE: Slot = slot("pD2FVal", Role::Destination, Of::Last);
pub const LENGTH: Slot = slot("nLength", Role::Length, Of::Fixed(Element::Size));
pub const ROI: Slot = slot("oSizeROI", Role::Roi, Of::Fixed(Element::NppiSize));
pub const VALUE: Slot = slot("nValue", Role::Constant, Of::First);
pub const SUBTRAHEND: Slot = slot("vSub", Role::Constant, Of::First);
pub const DIVISOR: Slot = slot("vDiv", Role::Parameter, Of::Part);
pub const BITS: Slot = slot("nValue", Role::Parameter, Of::Fixed(Element::Int));
pub const WIDTH: Slot = slot("nParam", Role::Parameter, Of::First);
pub const LEVEL: Slot = slot("nLevel", Role::Level, Of::Part);
pub const REPLACEMENT: Slot = slot("nValue", Role::Replacement, Of::First);
pub const COMPARISON: Slot = slot("nRelOp", Role::Comparison, Of::Fixed(Element::NppCmpOp));

pub const fn round_mode(name: &'static str, applies: ModeUse) -> Slot {
    slot(name, Role::RoundMode(applies), Of::Fixed(Element::NppRoundMode))
}

impl Slot {
    pub const fn of_last_type(self) -> Slot {
        Slot { of: Of::Last, ..self }
    }

    pub const fn of(self, element: Element) -> Slot {
        Slot { of: Of::Fixed(element), ..self }
    }

    /// Makes the concrete parameter for a function of these types, whose signals or images have
    /// this extent.
    pub fn param(self, suffix: Suffix, extent: Extent, channels: usize) -> Param {
        let number = |element: Type| Element::Number(element);
        let value = Param::value(
            self.name,
            self.role,
            match self.of {
                Of::First => number(suffix.source),
                Of::Last => number(suffix.last()),
                Of::Part => number(suffix.source.part()),
                Of::Fixed(element) => element,
            },
        );
        let pointer = Param { space: Space::Device, extent, channels, ..value };
        match self.role {
            Role::Source => pointer,
            Role::Destination => Param { direction: Direction::Out, ..pointer },
            _ => value,
        }
    }
}
