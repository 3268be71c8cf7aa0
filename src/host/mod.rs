//! Every operation in plain Rust. It serves machines without a GPU, and it is the reference that
//! the kernels are tested against.
//!
//! Each family has a file here and one of the same name in `cuda/operators/`.

pub mod count;
pub mod dot_product;
pub mod index;
pub mod min_max;
pub mod moments;
mod monoids;
pub mod norm;
mod numbers;
mod reduce;
pub mod relative_error;
mod results;
mod sizes;
pub mod sum;
pub mod sum_ln;

pub use reduce::reduce;
