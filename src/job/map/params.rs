//! The scalar arguments of an elementwise function. Kernels get these types through cbindgen.

use rnpp_catalog::map::Rounding;

pub const MOST_OPERANDS: usize = 3;
pub const MOST_TARGETS: usize = 2;

/// A call's scalars, as both backends see them.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// The constant operand, or what a threshold writes. It is repeated to fill the words.
    pub constant: [u32; 4],
    /// A level, a divisor or a count of bits, repeated likewise.
    pub parameter: [u32; 4],
    /// The scale factor, within the range in which it makes a difference.
    pub scale: i32,
    pub rounding: Rounding,
    /// Whether a threshold acts on what is above its level, rather than below.
    pub above: bool,
    /// Whether a complex threshold writes the constant, rather than changing the modulus.
    pub replaces: bool,
    /// 2^-scale, as a product of two that stay in the type's range.
    pub factors: [f32; 2],
    pub wide_factors: [f64; 2],
}
