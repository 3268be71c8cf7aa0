//! Element types and channel layouts, as NPP's names spell them.

use std::fmt;

/// The type of one element. `C` marks a complex pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    U8,
    S8,
    U16,
    S16,
    U32,
    S32,
    S64,
    F32,
    F64,
    S16C,
    S32C,
    S64C,
    F32C,
    F64C,
}

impl Type {
    /// The type of each part of a complex pair; a real type is its own part.
    pub fn part(self) -> Type {
        match self {
            Type::S16C => Type::S16,
            Type::S32C => Type::S32,
            Type::S64C => Type::S64,
            Type::F32C => Type::F32,
            Type::F64C => Type::F64,
            real => real,
        }
    }

    pub fn is_complex(self) -> bool {
        self.part() != self
    }

    pub fn is_float(self) -> bool {
        matches!(self.part(), Type::F32 | Type::F64)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Type::U8 | Type::U16 | Type::U32)
    }

    pub fn bytes(self) -> usize {
        match self {
            Type::U8 | Type::S8 => 1,
            Type::U16 | Type::S16 => 2,
            Type::U32 | Type::S32 | Type::F32 => 4,
            Type::S64 | Type::F64 => 8,
            complex => 2 * complex.part().bytes(),
        }
    }
}

/// NPP's suffix, such as `8u` or `32fc`. The type's name is `Npp` and this in C, CUDA and Rust.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = match (self.is_float(), self.is_unsigned()) {
            (true, _) => "f",
            (_, true) => "u",
            _ => "s",
        };
        let complex = if self.is_complex() { "c" } else { "" };
        write!(f, "{}{kind}{complex}", self.part().bytes() * 8)
    }
}

/// The channels of a pixel. A signal is [`Layout::C1`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    C1,
    C3,
    C4,
    /// Four channels, of which the last is ignored.
    AC4,
}

impl Layout {
    /// Channels stored in a pixel.
    pub fn channels(self) -> usize {
        match self {
            Layout::C1 => 1,
            Layout::C3 => 3,
            Layout::C4 | Layout::AC4 => 4,
        }
    }

    /// Channels that have a result.
    pub fn results(self) -> usize {
        self.channels() - usize::from(self == Layout::AC4)
    }
}
