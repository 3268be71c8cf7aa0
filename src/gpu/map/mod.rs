//! Launches an elementwise function, or the running sum.

mod params;
mod plan;
pub mod running_sum;
mod tuning;

use super::kernel::Block;
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::map::Job;

impl Launch for Job {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let (params, blocks) = plan::plan(self);
        // SAFETY: the plan keeps every access inside the job's images, which are device memory by
        // this function's contract.
        unsafe {
            kernel.on(stream)?.launch(
                stream,
                [blocks, 1, 1],
                Block::of(tuning::MAP_THREADS),
                &params,
            )
        }
    }
}
