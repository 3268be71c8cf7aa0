//! Calls any NPP, NVIDIA's or rnpp, through its C ABI, as the catalog describes it.
//!
//! The conformance tests and the benchmark are built on this. Neither links the library.

pub mod arguments;
pub mod call;
pub mod cuda;
pub mod input;
pub mod library;
pub mod memory;
pub mod number;
pub mod photograph;
mod shard;
pub mod staging;

pub use shard::Shard;

/// Whether this is one of the functions that are tested and timed most closely, and that stand
/// for the traversal that all share.
pub fn is_core(row: &rnpp_catalog::Reduction) -> bool {
    ["nppsNorm_Inf_", "nppiMinMax_"].iter().any(|prefix| row.name.starts_with(prefix))
}

/// Whether NVIDIA's function is right only on the null stream. Its quality index looks at the
/// variances without waiting for a non-blocking stream, and refuses if they are not there yet.
pub fn needs_null_stream(row: &rnpp_catalog::Reduction) -> bool {
    row.operator.name == "QualityIndex"
}
