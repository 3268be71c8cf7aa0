//! The choice between the GPU and the host, made once for the process.

use crate::error::{Error, Fault, Result};
use crate::gpu::{Driver, NoDriver};
use crate::heap;
use crate::platform;
use once_cell::race::OnceBox;
use std::ffi::CStr;

#[allow(clippy::large_enum_variant, reason = "a process has only one")]
pub enum Backend {
    Cuda(Driver),
    Host,
}

impl Backend {
    /// The backend in use. A failure is not remembered, so a later call tries again.
    pub fn get() -> Result<&'static Backend> {
        static BACKEND: OnceBox<Backend> = OnceBox::new();
        BACKEND.get_or_try_init(|| heap::boxed(Backend::choose()?))
    }

    pub fn name(&self) -> &'static CStr {
        match self {
            Backend::Cuda(_) => c"cuda",
            Backend::Host => c"host",
        }
    }

    /// Unless it is forced, the host serves only where no GPU can exist: anywhere else the
    /// caller's pointers may be device pointers.
    #[cold]
    fn choose() -> Result<Backend> {
        let forced = platform::variable(c"RNPP_BACKEND");
        let forced = forced.text();
        match forced {
            "host" => Ok(Backend::Host),
            "" | "cuda" => match Driver::load() {
                Ok(driver) => Ok(Backend::Cuda(driver)),
                Err(NoDriver::NoGpu(_)) if forced.is_empty() => Ok(Backend::Host),
                Err(failure) => Err(failure.into_error()),
            },
            _ => Err(Error::new(
                Fault::Other,
                format_args!("RNPP_BACKEND is {forced:?}; use cuda or host, or leave it unset"),
            )),
        }
    }
}
