//! Every function that rnpp serves, declared once.
//!
//! The exports, the headers, the kernel instances, the conformance tests and the benchmark all
//! come from these rows.

mod abi;
pub mod histogram;
pub mod integral;
mod library;
pub mod map;
pub mod matching;
mod memory;
pub mod profile;
pub mod quality;
mod reduce;
mod signature;
mod types;

pub use abi::Abi;
pub use library::Library;
pub use memory::{Allocator, ImageAllocator, allocators, image_allocators};
pub use reduce::{Domain, Operator, Output, Param, Reduction, Role, Statistic, reductions};
pub use signature::{CType, Forms, Signature, family_of};
pub use types::{Layout, Type};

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
