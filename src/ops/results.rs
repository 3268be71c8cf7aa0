//! A reduction's outputs and scalar arguments. Kernels get these types through cbindgen.

use crate::abi::types::*;
use rnpp_catalog::Statistic;

pub const MAX_OUTPUTS: usize = 4;
pub const MAX_CHANNELS: usize = 4;

/// The type of an output's elements, or of their parts where they are pairs.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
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
}

/// The outputs of a call, checked for alignment, and what their last step needs to know.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Results {
    /// 0 for an output that the call lacks or does not want.
    pub addresses: [usize; MAX_OUTPUTS],
    pub kinds: [Kind; MAX_OUTPUTS],
    pub statistics: [Statistic; MAX_OUTPUTS],
    /// The count of values in each channel, masked or not.
    pub count: u64,
    /// The ROI's width, which turns a position into a point.
    pub width: u32,
    /// How many channels, from the first, have a result.
    pub channels: u32,
    pub scale_factor: i32,
    pub masked: bool,
}

/// The arguments that an operator sees beside each element of one channel.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Scalars {
    /// The bits of a range's lower end, or an `NppsZCType`.
    pub lower: u32,
    /// The bits of its upper end.
    pub upper: u32,
}

/// A type that an output can have.
pub trait Element {
    const KIND: Kind;
    /// What NPP wants its address to be a multiple of.
    const ALIGNMENT: usize;
}

macro_rules! elements {
    ($($($element:ty)|+ => $kind:ident,)*) => {
        $($(impl Element for $element {
            const KIND: Kind = Kind::$kind;
            const ALIGNMENT: usize = align_of::<Self>();
        })+)*
    };
}

elements! {
    Npp8u => U8,
    Npp8s => S8,
    Npp16u => U16,
    Npp16s | Npp16sc => S16,
    Npp32u => U32,
    Npp32s | Npp32sc | NppiPoint => S32,
    Npp64s | Npp64sc => S64,
    Npp32f | Npp32fc => F32,
    Npp64f | Npp64fc => F64,
}

/// A type that the end of a range can have.
pub trait Bound: Copy + Into<f64> {
    fn bits(self) -> u32;
    fn with_bits(bits: u32) -> Self;
}

impl Bound for Npp8u {
    fn bits(self) -> u32 {
        self.into()
    }

    fn with_bits(bits: u32) -> Self {
        bits as Self
    }
}

impl Bound for Npp32s {
    fn bits(self) -> u32 {
        self as u32
    }

    fn with_bits(bits: u32) -> Self {
        bits as Self
    }
}

impl Bound for Npp32f {
    fn bits(self) -> u32 {
        self.to_bits()
    }

    fn with_bits(bits: u32) -> Self {
        Self::from_bits(bits)
    }
}
