//! Launches the search for a template.

use crate::error::{Error, Fault, Result};

impl super::Launch for crate::job::find::Job {
    type Kernels = ();

    unsafe fn launch(&self, _: &(), _: &super::Stream) -> Result<()> {
        Err(Error::new(Fault::Other, "this build finds templates only on the host"))
    }
}
