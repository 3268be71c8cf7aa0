//! The only code that calls the CUDA driver.

mod context;
mod counters;
#[cfg(feature = "standalone")]
pub mod device;
mod driver;
mod kernel;
mod module;
mod params;
mod stream;

pub mod histogram;
pub mod integral;
pub mod map;
pub mod matching;
pub mod profile;
pub mod quality;
pub mod reduce;

pub use driver::{Driver, NoDriver};
pub use kernel::Kernel;
pub use stream::Stream;

/// Every kernel of the catalog, as `build/kernels.rs` names them.
#[allow(non_upper_case_globals)]
pub mod kernels {
    use super::Kernel;
    use super::module::{Aligned, Library, Module, embed_module};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
