//! The only code that calls the CUDA driver.

mod counters;
#[cfg(feature = "standalone")]
pub mod device;
mod driver;
mod kernel;
mod params;
mod plan;
mod reduce;
mod stream;
mod tuning;

pub use driver::{Driver, NoDriver};
pub use kernel::Kernel;
pub use params::REDUCE_SCRATCH_BYTES;
pub use reduce::reduce;
pub use stream::Stream;

/// Every kernel of the catalog, as `build/kernels.rs` names them.
#[allow(non_upper_case_globals)]
pub mod kernels {
    use super::kernel::{Aligned, Kernel, Module, embed_module};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
