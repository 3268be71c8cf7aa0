//! Every operation in plain Rust. It serves machines without a GPU, and it is the reference that
//! the kernels are tested against.
//!
//! Each family has a file here and one of the same name in `cuda/operators/`.

pub mod min_max;
mod monoids;
pub mod norm;
mod reduce;
mod results;

pub use reduce::reduce;
