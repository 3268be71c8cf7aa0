//! Reductions: an export gathers the raw arguments, they are checked, and a backend runs them.

mod checks;
mod gather;

use super::results::{MAX_CHANNELS, Results, Scalars};
use super::{Backend, Sources, plain_stream};
use crate::abi::types::NppStreamContext;
use crate::abi::{NppStatus, guard};
use crate::gpu::{self, Kernel};
pub use gather::Reduction;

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
    /// Runs the call named `symbol`. A plain call has no `context`.
    ///
    /// # Safety
    /// Pointers that pass the checks lead to as much of the backend's memory as NPP asks for,
    /// and `kernel` and `on_host` are for the gathered types and channels.
    #[inline(never)]
    pub unsafe fn run(
        &self,
        symbol: &str,
        kernel: &Kernel,
        on_host: unsafe fn(&Job),
        context: Option<&NppStreamContext>,
    ) -> NppStatus {
        guard(symbol, &mut || {
            let Some(job) = self.check()? else { return Ok(()) };
            match Backend::get()? {
                Backend::Cuda(driver) => {
                    let context = context.copied().map_or_else(plain_stream::context, Ok)?;
                    let stream = gpu::Stream::of(driver, &context)?;
                    // SAFETY: the arguments passed their checks; the caller vouches for the rest.
                    unsafe { gpu::reduce(&stream, kernel, &job, self.scratch.address) }
                }
                Backend::Host => {
                    // SAFETY: as above, and on this backend the pointers are host pointers.
                    unsafe { on_host(&job) };
                    Ok(())
                }
            }
        })
    }
}
