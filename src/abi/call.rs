//! The way from an export to a backend: check the arguments into a job, and dispatch it.

use super::arguments::Arguments;
use super::backend::Backend;
use super::guard::guard;
use super::plain_stream;
use super::status::NppStatus;
use crate::dispatch::{Function, Place};
use crate::error::Result;
use crate::gpu::{Launch, Stream};
use crate::types::NppStreamContext;

/// What every export knows beside its arguments.
pub struct Call<'a> {
    pub symbol: &'static str,
    /// A plain call has none.
    pub context: Option<&'a NppStreamContext>,
}

impl Call<'_> {
    /// Callers leave most fields of a context unset, so only the stream and the device are read.
    fn place(&self) -> Result<Place<'static>> {
        let Backend::Cuda(driver) = Backend::get()? else { return Ok(Place::Host) };
        let context = self.context.copied().map_or_else(plain_stream::context, Ok)?;
        Stream::new(driver, context.hStream, context.nCudaDeviceId).map(Place::Gpu)
    }
}

/// The typed descriptor to which an export passes its arguments.
pub trait Entry {
    /// # Safety
    /// The arguments are those of the function that this describes, and keep NPP's contract.
    unsafe fn call(&self, call: &Call, arguments: &Arguments) -> NppStatus;
}

/// A row of the catalog, which knows how NPP checks the arguments of its function.
pub trait Check {
    type Job: Launch + 'static;

    /// There is no job if the call succeeds without writing anything.
    ///
    /// # Safety
    /// The arguments are those of the row's function, and its host arrays are null or long enough.
    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Self::Job>>;

    /// Whether a call that fails its checks reports success all the same, as in NPP.
    fn is_silent(&self) -> bool {
        false
    }
}

/// The descriptor of a function that runs a job.
pub struct Export<Row: Check> {
    pub row: Row,
    pub function: &'static Function<Row::Job>,
}

impl<Row: Check> Entry for Export<Row> {
    #[inline(never)]
    unsafe fn call(&self, call: &Call, arguments: &Arguments) -> NppStatus {
        let mut refused = false;
        // SAFETY: by NPP's contract the host arrays are long enough, and pointers that pass the
        // checks lead to the backend's memory. The generator pairs the row with its function.
        let status = guard(call.symbol, &mut || unsafe {
            match &self.row.check(arguments).inspect_err(|_| refused = true)? {
                Some(job) => self.function.run(job, &call.place()?),
                None => Ok(()),
            }
        });
        if refused && self.row.is_silent() { NppStatus::NPP_SUCCESS } else { status }
    }
}
