//! The kinds of integral image. Kernels get this type through cbindgen.

/// What an output sums, and in which type.
#[repr(u32)]
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Integrand {
    #[default]
    Sums32s,
    Sums32f,
    Squares32s,
    Squares64f,
}
