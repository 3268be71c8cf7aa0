//! What all kernels share with Rust. cbindgen turns this file into their `params.h`.

/// The width of the widest load or store.
pub const VECTOR_BYTES: usize = 16;

/// Counters of blocks in each module.
pub const COUNTERS: usize = 4096;
