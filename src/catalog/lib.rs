//! Every function that rnpp serves, declared once.
//!
//! The exports, the headers, the kernel instances, the conformance tests and the benchmark all
//! come from these rows.

mod abi;
mod count;
mod dot_product;
mod error;
mod extremes;
mod family;
mod memory;
mod norm;
mod row;
mod statistic;
mod sum;
mod types;

pub use abi::Abi;
pub use memory::{Allocator, ImageAllocator, allocators, image_allocators};
pub use row::{Domain, Operator, Output, Param, Reduction, Role};
pub use statistic::Statistic;
pub use types::{Layout, Type};

/// Every reduction. Each stands for four symbols: the function and its size query, plain and `_Ctx`.
pub fn reductions() -> Vec<Reduction> {
    [norm::rows(), extremes::rows(), sum::rows(), dot_product::rows(), count::rows(), error::rows()]
        .concat()
}
