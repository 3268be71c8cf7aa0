//! Checks the arguments of an integral image, in NPP's order.

mod deviation;

use super::check::{self, RawPlane};
use super::{Call, On, Plane};
use crate::abi::types::NppiSize;
use crate::abi::{Error, NppStatus, Result};
pub use crate::gpu::integral::Integrand;
use crate::{gpu, host};
pub use deviation::{Deviations, RectStdDev};

/// A column's sum is kept in the 32 bits of a float's place.
const MOST_FLOAT_ROWS: usize = 1 << 24;

/// What an output sums, and the value that it starts from.
#[derive(Clone, Copy)]
pub struct Target {
    pub integrand: Integrand,
    pub start: f64,
}

/// An integral that passed its checks. The outputs have one more row and column than the source.
pub struct Job {
    pub source: Plane,
    pub width: usize,
    pub height: usize,
    pub outputs: [Option<(Plane, Target)>; 2],
}

/// # Safety
/// Pointers that pass the checks lead to as much of the backend's memory as NPP asks for.
#[inline(never)]
pub unsafe fn run(
    call: Call,
    source: RawPlane,
    roi: NppiSize,
    outputs: &[(RawPlane, Target)],
) -> NppStatus {
    call.guard(&mut || {
        let Some(job) = check(source, roi, outputs)? else { return Ok(()) };
        // SAFETY: the job passed its checks, and the caller vouches for the rest.
        unsafe {
            match call.on()? {
                On::Gpu(stream) => gpu::integral::integrate(&stream, &job)?,
                On::Host => host::integral::integrate(&job),
            }
        }
        Ok(())
    })
}

fn check(source: RawPlane, roi: NppiSize, outputs: &[(RawPlane, Target)]) -> Result<Option<Job>> {
    source.pointer.check_not_null()?;
    let (width, height) = check::sides(roi)?;
    if width == 0 || height == 0 {
        return Ok(None);
    }
    let source = source.checked(width, height)?;
    let checked = |&(plane, target): &(RawPlane, Target)| {
        if target.integrand == Integrand::Sums32f && height > MOST_FLOAT_ROWS {
            let reason =
                format_args!("a 32f integral has at most {MOST_FLOAT_ROWS} rows, not {height}");
            return Err(Error::new(NppStatus::NPP_SIZE_ERROR, reason));
        }
        Ok((plane.checked(width + 1, height + 1)?, target))
    };
    let output = |index: usize| outputs.get(index).map(checked).transpose();
    let outputs = [output(0)?, output(1)?];
    Ok(Some(Job { source, width, height, outputs }))
}
