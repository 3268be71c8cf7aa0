//! One parameter of a function: its role, its direction, its memory space and its extent.

use crate::matching::Border;
use crate::{Role, Type};
use std::fmt;

/// The type of a value, or of what a pointer leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int,
    /// A length or a count of bytes, which is `int` or `size_t` according to the ABI.
    Size,
    Number(Type),
    NppiSize,
    NppiRect,
    NppiPoint32f,
    NppiProfileData,
    NppiImageDescriptor,
    NppiBufferDescriptor,
    NppRoundMode,
    NppCmpOp,
    NppsZCType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// Where a parameter's elements are. On the host backend, device memory is host memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The one element is passed by value.
    Value,
    Host,
    Device,
    /// A host array holds one device pointer for each channel.
    DeviceByChannel,
}

/// How many pixels a parameter has. Each pixel is [`Param::channels`] elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Single,
    OfLength,
    OfRoi,
    /// One more row and one more column than the ROI.
    OfRoiPlusOne,
    /// The ROI, extended by the far corner of the rectangle.
    OfRoiPlusRect,
    OfTemplate,
    /// One for each window that is scored.
    OfWindows(Border),
    /// One fewer than the levels.
    OfBins,
    OfLevels,
    OfRings,
    OfBatch,
    /// What the function's size query reports.
    OfQuery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: &'static str,
    pub role: Role,
    pub element: Element,
    pub channels: usize,
    pub direction: Direction,
    pub space: Space,
    pub extent: Extent,
}

impl Param {
    pub const LENGTH: Param = Param::value("nLength", Role::Length, Element::Size);
    pub const ROI: Param = Param::value("oSizeROI", Role::Roi, Element::NppiSize);
    pub const SCALE_FACTOR: Param = Param::int("nScaleFactor", Role::ScaleFactor);
    pub const SCRATCH: Param = Param {
        direction: Direction::InOut,
        ..Param::output("pDeviceBuffer", Role::Scratch, Type::U8, Extent::OfQuery)
    };

    pub const fn value(name: &'static str, role: Role, element: Element) -> Param {
        let (direction, space, extent) = (Direction::In, Space::Value, Extent::Single);
        Param { name, role, element, channels: 1, direction, space, extent }
    }

    pub const fn int(name: &'static str, role: Role) -> Param {
        Param::value(name, role, Element::Int)
    }

    pub const fn number(name: &'static str, role: Role, element: Type) -> Param {
        Param::value(name, role, Element::Number(element))
    }

    /// A pointer to device memory that is only read.
    pub const fn input(name: &'static str, role: Role, element: Type, extent: Extent) -> Param {
        Param { space: Space::Device, extent, ..Param::number(name, role, element) }
    }

    /// A pointer to device memory that is only written.
    pub const fn output(name: &'static str, role: Role, element: Type, extent: Extent) -> Param {
        Param { direction: Direction::Out, ..Param::input(name, role, element, extent) }
    }

    pub const fn named(self, name: &'static str) -> Param {
        Param { name, ..self }
    }

    pub const fn with_channels(self, channels: usize) -> Param {
        Param { channels, ..self }
    }

    /// The form that a function of several channels takes: a host array with one item for each.
    pub const fn for_each_of(self, channels: usize) -> Param {
        let space = match self.space {
            _ if channels == 1 => self.space,
            Space::Value => Space::Host,
            _ => Space::DeviceByChannel,
        };
        Param { space, channels, ..self }
    }

    /// This pointer to an image, and its step. NPP calls the step of `pSrc` `nSrcStep`.
    pub fn with_step(self) -> [Param; 2] {
        [self, Param::int(format!("n{}Step", &self.name[1..]).leak(), Role::Step)]
    }

    pub fn is_pointer(&self) -> bool {
        self.space != Space::Value
    }

    /// The type of its elements, if they are numbers.
    pub fn number_type(&self) -> Option<Type> {
        if let Element::Number(element) = self.element { Some(element) } else { None }
    }

    /// Its type as Rust spells it. NPP declares no host pointer `const`.
    pub fn rust_type(&self) -> String {
        let device = if self.direction == Direction::In { "*const " } else { "*mut " };
        match self.space {
            Space::Value => self.element.to_string(),
            Space::Host => format!("*mut {}", self.element),
            Space::Device => format!("{device}{}", self.element),
            Space::DeviceByChannel => format!("*mut {device}{}", self.element),
        }
    }
}

/// The type's name in Rust.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Int => write!(f, "c_int"),
            Element::Size => write!(f, "RnppSize"),
            Element::Number(element) => write!(f, "Npp{element}"),
            other => write!(f, "{other:?}"),
        }
    }
}
