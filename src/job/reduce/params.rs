//! A reduction's outputs and scalar arguments. Kernels get these types through cbindgen.

use crate::types::*;
use rnpp_catalog::{Statistic, Type};

/// The scratch that every reduction asks for.
pub const REDUCE_SCRATCH_BYTES: usize = 128 * 1024;

pub const MAX_OUTPUTS: usize = 4;
pub const MAX_CHANNELS: usize = 4;

/// The outputs of a call, checked for alignment, and what their last step needs to know.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Results {
    /// 0 for an output that the call lacks or does not want.
    pub addresses: [usize; MAX_OUTPUTS],
    /// The type of their elements, or of the parts where those are pairs.
    pub parts: [Type; MAX_OUTPUTS],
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

/// A type that the end of a range can have.
pub trait Bound: Copy {
    fn with_bits(bits: u32) -> Self;
}

impl Bound for Npp8u {
    fn with_bits(bits: u32) -> Self {
        bits as Self
    }
}

impl Bound for Npp32s {
    fn with_bits(bits: u32) -> Self {
        bits as Self
    }
}

impl Bound for Npp32f {
    fn with_bits(bits: u32) -> Self {
        Self::from_bits(bits)
    }
}
