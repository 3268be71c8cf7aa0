//! Hands a job to a backend.

use crate::error::Result;
use crate::gpu::{Launch, Stream};

/// Where a job runs, and so where its memory is.
pub enum Place<'a> {
    Gpu(Stream<'a>),
    Host,
}

/// One operation on one set of types, as each backend implements it. `J` is its kind's job.
pub struct Function<J: Launch> {
    kernels: J::Kernels,
    on_host: unsafe fn(&J),
}

impl<J: Launch> Function<J> {
    /// On the GPU this only enqueues the job.
    ///
    /// # Safety
    /// The job's memory is at `place`, it is the job's to use, and it holds this function's types.
    #[inline]
    pub unsafe fn run(&self, job: &J, place: &Place) -> Result<()> {
        // SAFETY: this function's contract is that of each backend.
        unsafe {
            match place {
                Place::Gpu(stream) => job.launch(&self.kernels, stream)?,
                Place::Host => (self.on_host)(job),
            }
        }
        Ok(())
    }
}

/// Every function of the catalog, as `build/functions.rs` writes them.
#[allow(non_upper_case_globals)]
pub mod functions {
    use crate::dispatch::Function;
    use crate::gpu::{self, kernels};
    use crate::host;
    use crate::job;
    use crate::types::*;

    include!(concat!(env!("OUT_DIR"), "/functions.rs"));
}
