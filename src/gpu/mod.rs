//! The only code that calls the CUDA driver.

mod context;
mod counters;
pub mod device;
mod driver;
mod kernel;
mod module;
mod params;
mod stream;
mod tag;

pub mod fidelity;
pub mod find;
pub mod histogram;
pub mod integral;
pub mod map;
pub mod matching;
pub mod profile;
pub mod quality;
pub mod reduce;
pub mod regions;

pub use driver::{Driver, NoDriver};
pub use kernel::Kernel;
pub use stream::Stream;

use crate::error::Result;

/// A job that the GPU can run.
pub trait Launch {
    /// The kernels that differ between the functions of this job.
    type Kernels;

    /// Enqueues the job on `stream`.
    ///
    /// # Safety
    /// The stream's device can use the job's memory, and `kernels` are for the job's types.
    unsafe fn launch(&self, kernels: &Self::Kernels, stream: &Stream) -> Result<()>;
}

/// Every kernel of the catalog, as `build/kernels.rs` names them.
#[allow(non_upper_case_globals)]
pub mod kernels {
    use crate::gpu::Kernel;
    use crate::gpu::module::{Aligned, Library, Module, embed_module};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
