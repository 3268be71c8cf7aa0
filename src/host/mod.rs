//! The host backend, which implements every operation in plain Rust. It serves machines without a
//! GPU, and it is the reference that the kernels are tested against.
//!
//! Each kind of function has a module here and a folder of the same name in `cuda/`.

pub mod fidelity;
pub mod find;
pub mod histogram;
pub mod integral;
pub mod map;
pub mod matching;
pub mod profile;
pub mod quality;
pub mod reduce;
pub mod regions;
mod vector;
