//! The types of the elements of signals and images.

use rnpp_catalog::Type;
use std::fmt::Debug;

/// A number that rnpp computes with: `u8`, `i8`, `u16`, `i16`, `u32`, `i32`, `i64`, `f32` or `f64`.
///
/// Each operation lists the types that it takes. It fails with
/// [`ErrorKind::Unsupported`](super::ErrorKind::Unsupported) for the others.
pub trait Element: Copy + Debug + Default + PartialOrd + Send + Sync + 'static + Sealed {}

/// Other crates cannot name this trait, so they cannot implement [`Element`].
pub trait Sealed {
    #[doc(hidden)]
    const TYPE: Type;

    /// The bytes of the number, from the low end. The rest are zero.
    #[doc(hidden)]
    fn bits(self) -> u128;
}

macro_rules! elements {
    ($($number:ty: $name:ident),*) => {$(
        impl Element for $number {}

        impl Sealed for $number {
            const TYPE: Type = Type::$name;

            fn bits(self) -> u128 {
                let mut bytes = [0; 16];
                bytes[..size_of::<$number>()].copy_from_slice(&self.to_le_bytes());
                u128::from_le_bytes(bytes)
            }
        }
    )*};
}

elements!(u8: U8, i8: S8, u16: U16, i16: S16, u32: U32, i32: S32, i64: S64, f32: F32, f64: F64);
