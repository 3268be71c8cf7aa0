//! The one place where errors and panics become a status, and where calls are logged.

use super::agreement;
use super::log::{Level, log};
use super::status::NppStatus::{self, *};
use crate::error::{Error, Fault, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the body of the exported function `symbol`, logs the outcome, and returns its status. A
/// panic is caught here, so that it never unwinds into the C caller.
pub fn guard(symbol: &str, body: &mut dyn FnMut() -> Result<()>) -> NppStatus {
    let outcome = catch_unwind(AssertUnwindSafe(|| agreement::check().and_then(|()| body())))
        .unwrap_or_else(|_| Err(Error::new(Fault::Other, "a bug in rnpp (it panicked)")));
    match outcome {
        Ok(()) => {
            log(Level::Trace, format_args!("{symbol}: NPP_SUCCESS"));
            NppStatus::NPP_SUCCESS
        }
        Err(error) => {
            let (status, reason) = (status_of(error.fault), error.reason());
            log(Level::Error, format_args!("{symbol}: {status:?} ({}): {reason}", status as i32));
            status
        }
    }
}

fn status_of(fault: Fault) -> NppStatus {
    match fault {
        Fault::NullPointer => NPP_NULL_POINTER_ERROR,
        Fault::Size => NPP_SIZE_ERROR,
        Fault::Step => NPP_STEP_ERROR,
        Fault::UnevenStep => NPP_NOT_EVEN_STEP_ERROR,
        Fault::Alignment => NPP_ALIGNMENT_ERROR,
        Fault::Channel => NPP_COI_ERROR,
        Fault::Range => NPP_RANGE_ERROR,
        Fault::LevelCount => NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR,
        Fault::RoundMode => NPP_ROUND_MODE_NOT_SUPPORTED_ERROR,
        Fault::CrossingType => NPP_ZC_MODE_NOT_SUPPORTED_ERROR,
        Fault::BadArgument => NPP_BAD_ARGUMENT_ERROR,
        Fault::HostPointer => NPP_INVALID_HOST_POINTER_ERROR,
        Fault::OutOfMemory => NPP_MEMORY_ALLOCATION_ERR,
        Fault::Driver => NPP_CUDA_KERNEL_EXECUTION_ERROR,
        Fault::Other => NPP_ERROR,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard("test", &mut || panic!("on purpose")), NppStatus::NPP_ERROR);
    }
}
