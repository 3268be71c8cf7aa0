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
pub mod histogram;
pub mod integral;
pub mod map;
pub mod matching;
mod memory;
mod norm;
pub mod profile;
pub mod quality;
mod row;
mod signature;
mod statistic;
mod sum;
mod types;

pub use abi::Abi;
pub use memory::{Allocator, ImageAllocator, allocators, image_allocators};
pub use row::{Domain, Operator, Output, Param, Reduction, Role};
pub use signature::{CType, Forms, Signature, family_of};
pub use statistic::Statistic;
pub use types::{Layout, Type};

/// Every reduction. Each has a size query.
pub fn reductions() -> Vec<Reduction> {
    [norm::rows(), extremes::rows(), sum::rows(), dot_product::rows(), count::rows(), error::rows()]
        .concat()
}

/// Every function that returns a status, size queries included.
pub fn signatures() -> Vec<Signature> {
    let both = |row: Reduction| [row.query_signature(), row.signature()];
    [
        reductions().into_iter().flat_map(both).collect(),
        histogram::signatures(),
        integral::signatures(),
        map::signatures(),
        matching::signatures(),
        profile::signatures(),
        quality::signatures(),
    ]
    .concat()
}
