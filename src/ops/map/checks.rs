//! Checks an elementwise function's arguments, in NPP's order.

use super::gather::{Extent, Map};
use super::{Job, Settings};
use crate::abi::NppStatus::*;
use crate::abi::types::NppiSize;
use crate::abi::{Error, Result};
use crate::gpu::map::{MOST_OPERANDS, MOST_TARGETS};
use crate::ops::{Plane, RawPlane, check, sources};
use rnpp_catalog::map::Checks;

impl Map {
    /// An empty ROI gives no job: the call succeeds and writes nothing.
    pub(super) fn check(&self) -> Result<Option<Job>> {
        let (width, height) = match self.extent {
            Extent::Length(length) => (self.check_signal(check::length(length))?, 1),
            Extent::UnsignedLength(length) => (self.check_signal(Ok(length as usize))?, 1),
            Extent::Roi(roi) => self.check_image(roi)?,
        };
        if width == 0 || height == 0 {
            return Ok(None);
        }
        let (width, height) =
            sources::joined(self.raw_planes().map(RawPlane::view), width, height)?;
        let mut planes = [None; MOST_OPERANDS + MOST_TARGETS];
        for &(raw, place) in &self.planes[..self.plane_count] {
            let pixel_bytes = (raw.pixel_bytes as u32 / self.lanes as u32) as usize;
            planes[place] = Some(Plane { pixel_bytes, ..raw.view() });
        }
        let rounding = self.rounding[(self.settings.scale.signum() + 1) as usize];
        let unknown = || Error::new(NPP_ROUND_MODE_NOT_SUPPORTED_ERROR, "eRoundMode is unknown");
        Ok(Some(Job {
            planes,
            width: width * self.lanes,
            height,
            settings: Settings { rounding: rounding.ok_or_else(unknown)?, ..self.settings },
        }))
    }

    fn raw_planes(&self) -> impl Iterator<Item = &RawPlane> {
        self.planes[..self.plane_count].iter().map(|(plane, _)| plane)
    }

    fn check_not_null(&self) -> Result<()> {
        self.raw_planes().try_for_each(|plane| plane.pointer.check_not_null())
    }

    fn check_signal(&self, length: Result<usize>) -> Result<usize> {
        if self.checks != Checks::LengthFirst {
            self.check_not_null()?;
        }
        let length = length?;
        if length == 0 {
            return Err(Error::new(NPP_SIZE_ERROR, "nLength is 0"));
        }
        self.check_not_null()?;
        if let Some(level) = self.modulus_level.filter(|&level| level <= 0.0) {
            let reason = format_args!("nLevel is {level}, but a modulus needs one above 0");
            return Err(Error::new(NPP_BAD_ARGUMENT_ERROR, reason));
        }
        self.raw_planes().try_for_each(|plane| plane.pointer.check_aligned())?;
        Ok(length)
    }

    fn check_image(&self, roi: NppiSize) -> Result<(usize, usize)> {
        let source_first = self.checks == Checks::SourceFirst;
        let early = self.raw_planes().take(if source_first { 1 } else { 2 });
        early.into_iter().try_for_each(|plane| plane.pointer.check_not_null())?;
        let (width, height) = check::sides(roi)?;
        if width == 0 || height == 0 {
            return Ok((width, height));
        }
        for (index, plane) in self.raw_planes().enumerate() {
            if source_first || index != 1 {
                plane.check(width)?;
            } else {
                // NPP lets these rows overlap or run upwards, so a step of 0 repeats one row.
                let forwards = plane.step.bytes.wrapping_abs() & i32::MAX;
                check::Step { bytes: forwards, ..plane.step }.check(0, plane.pointer.alignment)?;
                plane.pointer.check_aligned()?;
            }
        }
        Ok((width, height))
    }
}
