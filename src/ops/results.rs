//! Where a reduction's results go. Kernels get these types through cbindgen.

use crate::abi::types::*;

/// The most outputs that a reduction has.
pub const MAX_OUTPUTS: usize = 4;

/// The type of an output's elements, or of their parts where they are complex.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    U8,
    U16,
    S16,
    S32,
    F32,
    F64,
}

/// The outputs of a call, checked for null and alignment. Their types and the scale factor are
/// run-time values, so that functions which differ only in them share a kernel.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Results {
    pub addresses: [usize; MAX_OUTPUTS],
    pub kinds: [Kind; MAX_OUTPUTS],
    /// How many channels, from the first, have a result.
    pub channels: u32,
    pub scale_factor: i32,
}

/// A type that an output can have.
pub trait Element: Copy {
    const KIND: Kind;
}

macro_rules! elements {
    ($($element:ty => $kind:ident),*) => {
        $(impl Element for $element {
            const KIND: Kind = Kind::$kind;
        })*
    };
}

elements!(Npp8u => U8, Npp16u => U16, Npp16s => S16, Npp32s => S32, Npp32f => F32, Npp64f => F64);
