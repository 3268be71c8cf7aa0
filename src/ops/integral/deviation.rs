//! Checks the arguments of `nppiRectStdDev`, in NPP's order.

use crate::abi::NppStatus::{self, *};
use crate::abi::types::{NppiRect, NppiSize};
use crate::abi::{Error, Result};
use crate::gpu::{self, Kernel};
use crate::ops::check::{self, RawPlane};
use crate::ops::{Call, On, Plane};

pub struct RectStdDev {
    /// The sums, the squares and the output.
    pub planes: [RawPlane; 3],
    pub roi: NppiSize,
    pub rect: NppiRect,
    pub scale_factor: i32,
}

/// A call that passed its checks. The two integrals start at the rectangle's first corner.
pub struct Deviations {
    pub sums: Plane,
    pub squares: Plane,
    pub output: Plane,
    pub width: usize,
    pub height: usize,
    /// The rectangle's width and height.
    pub window: [usize; 2],
    pub scale_factor: i32,
}

impl RectStdDev {
    /// # Safety
    /// Pointers that pass the checks lead to as much of the backend's memory as NPP asks for, and
    /// `kernel` and `on_host` are for the planes' types.
    #[inline(never)]
    pub unsafe fn run(
        &self,
        call: Call,
        kernel: &Kernel,
        on_host: unsafe fn(&Deviations),
    ) -> NppStatus {
        call.guard(&mut || {
            let Some(job) = self.check()? else { return Ok(()) };
            // SAFETY: the job passed its checks, and the caller vouches for the rest.
            unsafe {
                match call.on()? {
                    On::Gpu(stream) => gpu::integral::deviations(&stream, kernel, &job)?,
                    On::Host => on_host(&job),
                }
            }
            Ok(())
        })
    }

    fn check(&self) -> Result<Option<Deviations>> {
        let [sums, squares, output] = &self.planes;
        sums.pointer.check_not_null()?;
        let (width, height) = check::sides(self.roi)?;
        if width == 0 || height == 0 {
            return Ok(None);
        }
        let NppiRect { x, y, width: across, height: down } = self.rect;
        if x < 0 || y < 0 || across < 1 || down < 1 {
            return Err(Error::new(
                NPP_SIZE_ERROR,
                format_args!("oRect is {across}x{down} at ({x}, {y})"),
            ));
        }
        let [x, y, across, down] = [x, y, across, down].map(|value| value as usize);
        let integral = |raw: &RawPlane| {
            // NPP holds the step only to the ROI, so those faults come first.
            raw.check(width)?;
            let plane = raw.checked(width + x + across, height + y + down)?;
            if plane.step < 0 {
                return Err(Error::new(
                    NPP_STEP_ERROR,
                    format_args!("{} is negative", raw.step.name),
                ));
            }
            Ok(Plane { origin: plane.row(y) + x * plane.pixel_bytes, ..plane })
        };
        Ok(Some(Deviations {
            sums: integral(sums)?,
            squares: integral(squares)?,
            output: output.checked(width, height)?,
            width,
            height,
            window: [across, down],
            scale_factor: self.scale_factor,
        }))
    }
}
