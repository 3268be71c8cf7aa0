//! Checks the arguments of a radial profile, in NPP's order.

use super::check::{self, Pointer, RawPlane};
use super::{Call, On};
use crate::abi::types::{NppiPoint32f, NppiProfileData, NppiSize};
use crate::abi::{Error, NppStatus, Result};
use crate::gpu::profile::{Ellipse, ProfileParams};
use crate::{gpu, host};

pub struct Profile {
    pub source: RawPlane,
    pub roi: NppiSize,
    pub centre: NppiPoint32f,
    /// An ellipse has a ratio, of its length to its width, and an angle: that of its long axis,
    /// clockwise from the vertical.
    pub stretch: Option<(f32, f32)>,
    pub rings: *mut NppiProfileData,
    pub ring_count: u16,
}

impl Profile {
    /// # Safety
    /// Pointers that pass the checks lead to as much of the backend's memory as NPP asks for.
    #[inline(never)]
    pub unsafe fn run(&self, call: Call) -> NppStatus {
        call.guard(&mut || {
            let job = self.check()?;
            // SAFETY: the job passed its checks, and the caller vouches for the rest.
            unsafe {
                match call.on()? {
                    _ if job.ring_count == 0 => {}
                    On::Gpu(stream) => gpu::profile::profile(&stream, &job)?,
                    On::Host => host::profile::profile(&job),
                }
            }
            Ok(())
        })
    }

    /// An empty ROI has empty rings.
    fn check(&self) -> Result<ProfileParams> {
        let rings = Pointer::new("pProfileData", self.rings);
        self.source.pointer.check_not_null()?;
        let (width, height) = check::sides(self.roi)?;
        rings.check_not_null()?;
        let (ratio, angle) = self.stretch.unwrap_or((1.0, 0.0));
        if !(1.0..f32::INFINITY).contains(&ratio) {
            let reason = format_args!("nAstigmatismRatio is {ratio}, not a number from 1 up");
            return Err(Error::new(NppStatus::NPP_RANGE_ERROR, reason));
        }
        rings.check_aligned()?;
        if width != 0 && height != 0 {
            self.source.checked(width, height)?;
        }
        Ok(ProfileParams {
            origin: self.source.pointer.address,
            step: self.source.step.bytes.into(),
            width: width as i32,
            height: if width == 0 { 0 } else { height as i32 },
            ellipse: self.ellipse(ratio.into(), angle.into()),
            filled: self.stretch.is_some(),
            rings: rings.address,
            ring_count: self.ring_count.into(),
        })
    }

    fn ellipse(&self, ratio: f64, angle: f64) -> Ellipse {
        let (sin, cos) = angle.sin_cos();
        // The square of a point's radius is a x^2 + 2 b x y + c y^2, where a c - b^2 = 1 / ratio^2.
        let squeeze = 1.0 - 1.0 / (ratio * ratio);
        let (a, b) = (1.0 - squeeze * sin * sin, squeeze * sin * cos);
        Ellipse {
            x: self.centre.x,
            y: self.centre.y,
            slant: (-b / a) as f32,
            wide: (1.0 / a.sqrt()) as f32,
            tall: (ratio * a.sqrt()) as f32,
            flat: (1.0 / (ratio * a.sqrt())) as f32,
        }
    }
}
