//! What every export knows beside its arguments: its symbol, and where it is to run.

use super::{Backend, plain_stream};
use crate::abi::types::NppStreamContext;
use crate::abi::{NppStatus, Result, guard};
use crate::gpu::Stream;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub symbol: &'a &'a str,
    /// A plain call has none.
    pub context: Option<&'a NppStreamContext>,
}

/// Where a call that passed its checks runs.
pub enum On {
    Gpu(Stream<'static>),
    /// Here the caller's pointers are host pointers.
    Host,
}

impl Call<'_> {
    /// Runs the call's body, and turns its errors and panics into a status.
    pub fn guard(self, body: &mut dyn FnMut() -> Result<()>) -> NppStatus {
        guard(self.symbol, body)
    }

    pub fn on(self) -> Result<On> {
        let Backend::Cuda(driver) = Backend::get()? else { return Ok(On::Host) };
        let context = self.context.copied().map_or_else(plain_stream::context, Ok)?;
        Stream::of(driver, &context).map(On::Gpu)
    }
}
