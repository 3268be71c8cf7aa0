//! The generated ends of a call (see `build.rs`), and the types that are passed by value.

#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, clippy::too_many_arguments)]

use std::mem::{transmute, transmute_copy};

/// `NppStreamContext`. It holds only integers, so it is passed as any such struct of its size.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Context([usize; 6]);

impl Context {
    pub fn stream(&self) -> usize {
        self.0[0]
    }
}

macro_rules! structs {
    ($($name:ident: $alignment:literal, $fields:ty;)*) => {$(
        #[repr(C, align($alignment))]
        #[derive(Clone, Copy)]
        pub struct $name($fields);
    )*};
}

structs! {
    Npp16sc: 4, [i16; 2];
    Npp32sc: 8, [i32; 2];
    Npp64sc: 16, [i64; 2];
    Npp32fc: 8, [f32; 2];
    Npp64fc: 16, [f64; 2];
    NppiSize: 4, [i32; 2];
    NppiRect: 4, [i32; 4];
    NppiPoint32f: 4, [f32; 2];
}

/// Calls the function at an address with packed arguments, and with the context if it takes one.
pub type Invoker = unsafe fn(usize, &[u128], &Context) -> i32;

/// An argument's bytes, from the low end.
fn pack<T: Copy>(value: T) -> u128 {
    const { assert!(size_of::<T>() <= size_of::<u128>() && cfg!(target_endian = "little")) };
    let mut bits = 0;
    // SAFETY: the value fits, and no type of an argument has padding.
    unsafe { (&raw mut bits).cast::<T>().write_unaligned(value) };
    bits
}

fn unpack<T>(bits: u128) -> T {
    // SAFETY: every type of an argument is at most 16 bytes of numbers, so any bits are one.
    unsafe { transmute_copy(&bits) }
}

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
