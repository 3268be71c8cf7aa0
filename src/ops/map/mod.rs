//! Elementwise functions and the running sum.

mod checks;
mod gather;
mod running_sum;

pub use crate::gpu::map::Settings;
pub use gather::{Map, signal};
pub use running_sum::{running_sum, running_sum_scratch_size};

use super::{Call, On, Plane};
use crate::abi::NppStatus;
use crate::gpu::map::{MOST_OPERANDS, MOST_TARGETS};
use crate::gpu::{self, Kernel};
use rnpp_catalog::map::Checks;

/// A call that passed its checks. Its pixels are the operator's elements, so a complex number or
/// a pixel may count as several. A signal is one row, and so is an image without padding.
pub struct Job {
    /// The operands and then the targets. A constant has no plane.
    pub planes: [Option<Plane>; MOST_OPERANDS + MOST_TARGETS],
    pub width: usize,
    pub height: usize,
    pub settings: Settings,
}

impl Job {
    pub fn operands(&self) -> &[Option<Plane>] {
        &self.planes[..MOST_OPERANDS]
    }

    pub fn targets(&self) -> &[Option<Plane>] {
        &self.planes[MOST_OPERANDS..]
    }

    pub fn target(&self) -> Plane {
        self.targets()[0].expect("every function writes something")
    }
}

impl Map {
    /// # Safety
    /// The arguments keep NPP's contract, and `kernel` and `on_host` are for their types.
    #[inline(never)]
    pub unsafe fn run(&self, call: Call, kernel: &Kernel, on_host: unsafe fn(&Job)) -> NppStatus {
        let mut refused = false;
        let status = call.guard(&mut || {
            let Some(job) = self.check().inspect_err(|_| refused = true)? else { return Ok(()) };
            match call.on()? {
                // SAFETY: the caller vouches for the memory and the kernel.
                On::Gpu(stream) => unsafe { gpu::map::map(&stream, kernel, &job)? },
                // SAFETY: likewise, and here its pointers are host pointers.
                On::Host => unsafe { on_host(&job) },
            }
            Ok(())
        });
        if refused && self.checks == Checks::Silent { NppStatus::NPP_SUCCESS } else { status }
    }
}
