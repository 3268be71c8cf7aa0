//! Every operation in plain Rust. It serves machines without a GPU, and it is the reference that
//! the kernels are tested against.
//!
//! Each family of reductions has a file here and one of the same name in `cuda/operators/`. Each
//! other kind of function has a module here and a folder of the same name in `cuda/`.

pub mod count;
pub mod dot_product;
pub mod histogram;
pub mod index;
pub mod integral;
pub mod map;
pub mod matching;
pub mod min_max;
pub mod moments;
mod monoids;
pub mod norm;
mod numbers;
pub mod profile;
pub mod quality;
pub mod quality_index;
mod reduce;
pub mod relative_error;
mod results;
mod sizes;
pub mod sum;
pub mod sum_ln;

pub use reduce::reduce;
