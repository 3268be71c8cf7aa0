//! Calls any NPP, NVIDIA's or rnpp, through its C ABI, as the catalog describes it.
//!
//! The conformance tests and the benchmark are built on this. Neither links the library.

pub mod cuda;
pub mod input;
pub mod library;
pub mod memory;
pub mod number;
mod shard;
pub mod staging;

pub use shard::Shard;
