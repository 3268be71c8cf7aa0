//! Launches an elementwise function, or the running sum.

mod params;
mod rows;
pub mod running_sum;
mod signal;
mod tuning;

use super::kernel::{Block, Loaded};
use super::params::VECTOR_BYTES;
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::Image;
use crate::job::map::Job;

/// A misaligned source of narrower elements is loaded as whole words of this size, which reach past
/// both ends of a pack.
const WORD_BYTES: usize = 4;

/// A kernel's parameter, and the blocks that it is launched with.
struct Plan<P> {
    params: P,
    blocks: u32,
    threads: u32,
}

impl<P> Plan<P> {
    /// # Safety
    /// The kernel takes a `P`, and the plan is that of a job whose images are device memory.
    unsafe fn launch(&self, kernel: &Loaded, stream: &Stream) -> Result<()> {
        let (grid, block) = ([self.blocks, 1, 1], Block::of(self.threads));
        // SAFETY: a plan keeps every access inside its job's images.
        unsafe { kernel.launch(stream, grid, block, &self.params) }
    }
}

impl Launch for Job {
    /// The kernel for one row, and for an image function the kernel for several.
    type Kernels = (&'static Kernel, Option<&'static Kernel>);

    unsafe fn launch(&self, &(one, several): &Self::Kernels, stream: &Stream) -> Result<()> {
        let several = several.filter(|_| self.target().height > 1);
        let kernel = several.unwrap_or(one).on(stream)?;
        // SAFETY: each kernel gets its own type of plan, and the images are device memory by this
        // function's contract.
        unsafe {
            match several {
                Some(_) => rows::plan(self, kernel).launch(kernel, stream),
                None => signal::plan(self, kernel).launch(kernel, stream),
            }
        }
    }
}

/// The elements in a pack, which are as many as fill a vector of the job's widest type.
fn pack_length(job: &Job) -> usize {
    let widest = job.images.iter().flatten().map(|image| image.pixel_bytes).fold(1, usize::max);
    VECTOR_BYTES >> widest.trailing_zeros()
}

/// Counts an address or a step in elements, so that the alignments of images of different types can
/// be compared. Element sizes are powers of two, so a shift can replace a division, which would add
/// measurably to the time of a small call.
fn in_elements(bytes: usize, image: &Image) -> usize {
    bytes >> image.pixel_bytes.trailing_zeros()
}
