//! Element types and channel layouts, as NPP's names spell them.

use std::fmt;

/// The type of one element. `C` marks a complex number.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    #[default]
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
    /// `NppiPoint`
    Point,
}

impl Type {
    /// The type of each part of a complex number or a point; a real type is its own part.
    pub fn part(self) -> Type {
        match self {
            Type::S16C => Type::S16,
            Type::S32C | Type::Point => Type::S32,
            Type::S64C => Type::S64,
            Type::F32C => Type::F32,
            Type::F64C => Type::F64,
            real => real,
        }
    }

    pub fn is_pair(self) -> bool {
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
            pair => 2 * pair.part().bytes(),
        }
    }

    /// The alignment in bytes that NPP requires of this type.
    pub fn alignment(self) -> usize {
        if self == Type::Point { self.part().bytes() } else { self.bytes() }
    }
}

/// Writes NPP's suffix, such as `8u` or `32fc`. In C, CUDA and Rust alike, the type's name is `Npp`
/// followed by this suffix.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Type::Point {
            return write!(f, "iPoint");
        }
        let kind = match (self.is_float(), self.is_unsigned()) {
            (true, _) => "f",
            (_, true) => "u",
            _ => "s",
        };
        let complex = if self.is_pair() { "c" } else { "" };
        write!(f, "{}{kind}{complex}", self.part().bytes() * 8)
    }
}

/// The channels of a pixel, and which of them a function processes. A signal is [`Layout::C1`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    C1,
    C2,
    C3,
    C4,
    /// Four channels, of which the last (alpha) is ignored.
    AC4,
    /// One channel, with a mask.
    C1M,
    /// Three channels, of which only the channel of interest is processed.
    C3C,
    /// Three channels, of which only the channel of interest is processed, with a mask.
    C3CM,
}

impl Layout {
    pub(crate) const EACH_CHANNEL: [Layout; 4] = [Layout::C1, Layout::C3, Layout::C4, Layout::AC4];
    pub(crate) const MASKED: [Layout; 2] = [Layout::C1M, Layout::C3CM];
    pub(crate) const ONE_CHANNEL: [Layout; 4] =
        [Layout::C1, Layout::C1M, Layout::C3C, Layout::C3CM];

    /// The number of channels that are stored in a pixel.
    pub fn channels(self) -> usize {
        match self {
            Layout::C1 | Layout::C1M => 1,
            Layout::C2 => 2,
            Layout::C3 | Layout::C3C | Layout::C3CM => 3,
            Layout::C4 | Layout::AC4 => 4,
        }
    }

    /// The number of channels for which a result is computed.
    pub fn results(self) -> usize {
        if self.picks_a_channel() { 1 } else { self.channels() - usize::from(self == Layout::AC4) }
    }

    pub fn is_masked(self) -> bool {
        Layout::MASKED.contains(&self)
    }

    pub fn picks_a_channel(self) -> bool {
        matches!(self, Layout::C3C | Layout::C3CM)
    }
}
