//! Reductions: an export gathers the raw arguments, they are checked, and a backend runs them.

mod checks;
mod gather;
mod results;

use super::{Call, On, Sources};
use crate::abi::NppStatus;
use crate::gpu::{self, Kernel};
pub use gather::Reduction;
pub use results::{Bound, MAX_CHANNELS, Results, Scalars};

/// A reduction that passed its checks.
pub struct Job {
    pub sources: Sources,
    /// Whether each element is paired with the next. The sources' width, which may then be 0,
    /// leaves the last element out.
    pub adjacent: bool,
    /// Channels in a pixel of a source.
    pub channels: usize,
    /// The channel of the first result. It is 0 unless the caller chose one.
    pub first_channel: usize,
    pub scalars: [Scalars; MAX_CHANNELS],
    pub results: Results,
}

impl Reduction {
    /// # Safety
    /// Pointers that pass the checks lead to as much of the backend's memory as NPP asks for,
    /// and `kernel` and `on_host` are for the gathered types and channels.
    #[inline(never)]
    pub unsafe fn run(&self, call: Call, kernel: &Kernel, on_host: unsafe fn(&Job)) -> NppStatus {
        call.guard(&mut || {
            let Some(job) = self.check()? else { return Ok(()) };
            match call.on()? {
                // SAFETY: the arguments passed their checks; the caller vouches for the rest.
                On::Gpu(stream) => unsafe {
                    gpu::reduce::reduce(&stream, kernel, &job, self.scratch.address)
                },
                On::Host => {
                    // SAFETY: as above, and on this backend the pointers are host pointers.
                    unsafe { on_host(&job) };
                    Ok(())
                }
            }
        })
    }
}
