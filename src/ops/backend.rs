//! The choice between the GPU and the host, made once for the process.

use crate::abi::{Error, NppStatus, Result};
use crate::gpu::{Driver, NoDriver};
use once_cell::sync::OnceCell;
use std::env;
use std::ffi::CStr;

pub enum Backend {
    Cuda(Box<Driver>),
    Host,
}

impl Backend {
    /// The backend in use. A failure is not remembered, so a later call tries again.
    pub fn get() -> Result<&'static Backend> {
        static BACKEND: OnceCell<Backend> = OnceCell::new();
        BACKEND.get_or_try_init(Backend::choose)
    }

    pub fn name(&self) -> &'static CStr {
        match self {
            Backend::Cuda(_) => c"cuda",
            Backend::Host => c"host",
        }
    }

    /// Unless it is forced, the host serves only where no GPU can exist: anywhere else the
    /// caller's pointers may be device pointers.
    fn choose() -> Result<Backend> {
        let forced = env::var_os("RNPP_BACKEND").unwrap_or_default();
        match forced.to_str() {
            Some("host") => Ok(Backend::Host),
            Some("" | "cuda") => match Driver::load() {
                Ok(driver) => Ok(Backend::Cuda(Box::new(driver))),
                Err(NoDriver::NoGpu(_)) if forced.is_empty() => Ok(Backend::Host),
                Err(NoDriver::NoGpu(error) | NoDriver::Broken(error)) => Err(error),
            },
            _ => Err(Error::new(
                NppStatus::NPP_ERROR,
                format_args!("RNPP_BACKEND is {forced:?}; use cuda or host, or leave it unset"),
            )),
        }
    }
}
