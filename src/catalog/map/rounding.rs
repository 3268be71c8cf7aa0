//! How a result becomes an integer. The kernels get this through cbindgen.

/// The modes of `NppRoundMode`, with its values.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rounding {
    /// To the nearest, with ties to even.
    #[default]
    Even,
    /// To the nearest, with ties away from zero.
    Away,
    /// Towards zero.
    Zero,
}
