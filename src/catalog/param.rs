//! One parameter of a function: its role, its direction, its memory space and its extent.

use crate::matching::Border;
use crate::{Role, Type};
use std::fmt;

/// The type of a value, or for a pointer the type that it points to.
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
    RnppiRegion,
    RnppiStatistics,
    RnppiMatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// The memory space that holds a parameter's elements. On the host backend, `Device` also means
/// host memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The parameter is a single element that is passed by value.
    Value,
    Host,
    Device,
    /// The parameter is a host array that holds one device pointer for each channel.
    DeviceByChannel,
}

/// How many pixels a parameter points to. Each pixel has [`Param::channels`] elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Single,
    OfLength,
    OfRoi,
    /// One more row and one more column than the ROI.
    OfRoiPlusOne,
    /// The ROI, enlarged by the rectangle's offset plus its size.
    OfRoiPlusRect,
    OfTemplate,
    /// One pixel for each window that template matching scores.
    OfWindows(Border),
    /// One for each bin of a histogram, which is one fewer than the number of levels.
    OfBins,
    OfLevels,
    OfRings,
    OfBatch,
    OfRegions,
    OfMatches,
    /// One pixel for each 11x11 window that lies within the ROI.
    OfSsimWindows,
    /// As many bytes as the function's size query reports.
    OfQuery,
}

impl Extent {
    /// The width and the height in pixels. `int(role, index)` gives the integer at that index in
    /// the argument that has the role. `channel` chooses among per-channel arguments. Scratch has
    /// no size that follows from the arguments, and counts as one pixel.
    pub fn sides(self, channel: usize, int: impl Fn(Role, usize) -> i64) -> [i64; 2] {
        let roi = |axis| int(Role::Roi, axis);
        match self {
            Extent::Single | Extent::OfQuery => [1, 1],
            Extent::OfLength => [int(Role::Length, 0), 1],
            Extent::OfRoi => [0, 1].map(roi),
            Extent::OfRoiPlusOne => [0, 1].map(|axis| roi(axis) + 1),
            Extent::OfRoiPlusRect => {
                [0, 1].map(|axis| roi(axis) + int(Role::Rect, axis) + int(Role::Rect, axis + 2))
            }
            Extent::OfTemplate => [0, 1].map(|axis| int(Role::TemplateRoi, axis)),
            Extent::OfWindows(border) => {
                [0, 1].map(|axis| border.windows(roi(axis), int(Role::TemplateRoi, axis)))
            }
            Extent::OfBins => [int(Role::LevelCount, channel) - 1, 1],
            Extent::OfLevels => [int(Role::LevelCount, channel), 1],
            Extent::OfRings => [int(Role::RingCount, 0), 1],
            Extent::OfBatch => [int(Role::BatchSize, 0), 1],
            Extent::OfRegions => [int(Role::RegionCount, 0), 1],
            Extent::OfMatches => [int(Role::MatchCount, 0), 1],
            Extent::OfSsimWindows => [0, 1].map(|axis| roi(axis) - 10),
        }
    }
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

    /// The per-channel form of this parameter. With several channels, it becomes a host array with
    /// one item for each.
    pub const fn for_each_of(self, channels: usize) -> Param {
        let space = match self.space {
            _ if channels == 1 => self.space,
            Space::Value => Space::Host,
            _ => Space::DeviceByChannel,
        };
        Param { space, channels, ..self }
    }

    /// This image pointer, followed by its step parameter. As in NPP, the step of `pSrc` is named
    /// `nSrcStep`.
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

    /// The parameter's type in Rust syntax. Host pointers are always `*mut`, because NPP declares
    /// none of them `const`.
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
