//! Every function that rnpp serves, declared once.
//!
//! The exports, the headers, the kernel instances, the conformance tests and the benchmark all
//! come from these rows.

mod abi;
mod memory;
mod min_max;
mod norm;
mod row;
mod types;

pub use abi::Abi;
pub use memory::{Allocator, ImageAllocator, allocators, image_allocators};
pub use row::{Domain, Operator, Param, Reduction, Role};
pub use types::{Layout, Type};

/// Every reduction. Each stands for four symbols: the function and its size query, plain and `_Ctx`.
pub fn reductions() -> Vec<Reduction> {
    [norm::rows(), min_max::rows()].concat()
}
