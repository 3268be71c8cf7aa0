//! Every function that rnpp serves, declared once.
//!
//! The exports, the headers, the kernel instances, the conformance tests and the benchmark all
//! come from these rows.

mod abi;
mod describe;
pub mod differences;
pub mod fidelity;
pub mod find;
pub mod histogram;
pub mod integral;
mod kind;
mod library;
pub mod map;
pub mod matching;
mod memory;
pub mod number;
mod param;
pub mod profile;
pub mod quality;
pub mod reduce;
pub mod regions;
mod role;
mod signature;
mod suffix;
mod types;

pub use abi::Abi;
pub use kind::{Kind, Query};
pub use library::Library;
pub use memory::{Allocator, ImageAllocator, allocators, image_allocators};
pub use param::{Direction, Element, Extent, Param, Space};
pub use reduce::{Operator, Output, Reduction, Statistic, reductions};
pub use role::{ModeUse, Role};
pub use signature::{Domain, Forms, Signature, family_of};
pub use types::{Layout, Type};

/// Every function that returns a status, size queries included.
pub fn signatures() -> Vec<Signature> {
    Kind::ALL.into_iter().flat_map(Kind::signatures).collect()
}
