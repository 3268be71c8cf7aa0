//! The image quality metrics: checks, in NPP's order, into a job.

pub mod definition;
mod scratch;

use super::check::{self, Pointer};
use super::scratch::report_size;
use super::{Call, On, Plane, RawPlane};
use crate::abi::NppStatus::{self, NPP_BAD_ARGUMENT_ERROR, NPP_SIZE_ERROR};
use crate::abi::types::{NppiBufferDescriptor, NppiImageDescriptor, NppiSize, RnppSize};
use crate::abi::{Error, Result};
use crate::{gpu, host};
use rnpp_catalog::quality::Metric;
pub use scratch::{Scale, most_error_blocks};

/// A metric on 8u pixels of some channels.
#[derive(Clone, Copy)]
pub struct Measure {
    pub metric: Metric,
    pub channels: usize,
}

/// A batch's descriptors. Only the backend can read them.
#[derive(Clone, Copy)]
pub struct Lists {
    pub images: [*const NppiImageDescriptor; 2],
    pub buffers: *const NppiBufferDescriptor,
    pub count: i32,
    /// Whether each pair has the size of its first image, up to the ROI.
    pub own_sizes: bool,
}

pub enum Pairs {
    One { images: [Plane; 2], scratch: usize },
    Listed(Lists),
}

/// A call that passed its checks.
pub struct Job {
    pub measure: Measure,
    pub pairs: Pairs,
    /// Not empty.
    pub roi: [usize; 2],
    /// A float for each channel of each pair.
    pub scores: *mut f32,
}

impl Measure {
    /// # Safety
    /// `size` is null or points at a host `RnppSize`.
    #[inline(never)]
    pub unsafe fn scratch_size(self, call: Call, roi: NppiSize, size: *mut RnppSize) -> NppStatus {
        let bytes = || Ok(self.scratch_bytes(self.addressable(check::sides(roi)?.into())?));
        // SAFETY: the caller vouches for `size`.
        unsafe { report_size(call, size, &bytes) }
    }

    /// # Safety
    /// The arguments keep NPP's contract.
    #[inline(never)]
    pub unsafe fn of_pair(
        self,
        call: Call,
        sources: [RawPlane; 2],
        roi: NppiSize,
        scores_name: &'static str,
        scores: *mut f32,
        scratch: *mut u8,
    ) -> NppStatus {
        call.guard(&mut || {
            sources[0].pointer.check_not_null()?;
            let (width, height) = check::sides(roi)?;
            if width == 0 || height == 0 {
                return Ok(());
            }
            let images = [sources[0].checked(width, height)?, sources[1].checked(width, height)?];
            Pointer::of_bytes("pDeviceBuffer", scratch).check_not_null()?;
            Pointer::new(scores_name, scores).check()?;
            self.check_least_side(roi)?;
            let pairs = Pairs::One { images, scratch: scratch as usize };
            // SAFETY: the caller vouches for the memory.
            unsafe { Job { measure: self, pairs, roi: [width, height], scores }.run(call) }
        })
    }

    /// # Safety
    /// The arguments, and the descriptors in the lists, keep NPP's contract.
    #[inline(never)]
    pub unsafe fn of_batch(
        self,
        call: Call,
        lists: Lists,
        roi: NppiSize,
        scores_name: &'static str,
        scores: *mut f32,
    ) -> NppStatus {
        call.guard(&mut || {
            if self.metric == Metric::WmsSsim && !lists.own_sizes {
                self.check_least_side(roi)?;
            }
            let inputs = [
                Pointer::new("pSrc1BatchList", lists.images[0]),
                Pointer::new("pSrc2BatchList", lists.images[1]),
                Pointer::new("pDeviceBufferList", lists.buffers),
            ];
            inputs.iter().try_for_each(Pointer::check_not_null)?;
            if lists.count < 2 {
                let reason = format_args!("nBatchSize is {}, less than 2", lists.count);
                return Err(Error::new(NPP_BAD_ARGUMENT_ERROR, reason));
            }
            let roi = self.addressable(check::sides(roi)?.into())?;
            if roi.contains(&0) {
                return Ok(());
            }
            let output = Pointer::new(scores_name, scores);
            output.check_not_null()?;
            inputs.iter().chain([&output]).try_for_each(Pointer::check_aligned)?;
            // SAFETY: the caller vouches for the memory.
            unsafe { Job { measure: self, pairs: Pairs::Listed(lists), roi, scores }.run(call) }
        })
    }

    fn check_least_side(self, NppiSize { width, height }: NppiSize) -> Result<()> {
        let least = definition::least_side(self.metric);
        if width.min(height) < least as i32 {
            let reason = format_args!("oSizeROI is {width}x{height}, with a side under {least}");
            return Err(Error::new(NPP_SIZE_ERROR, reason));
        }
        Ok(())
    }

    /// Refuses a size that no image has, whatever its address and step.
    fn addressable(self, [width, height]: [usize; 2]) -> Result<[usize; 2]> {
        let step = i32::try_from(width * self.channels).map_err(|_| {
            Error::new(NPP_SIZE_ERROR, format_args!("no step spans a row of {width} pixels"))
        })?;
        Plane { origin: 0, step, pixel_bytes: self.channels }.addressable(width, height.max(1))?;
        Ok([width, height])
    }
}

impl Job {
    unsafe fn run(&self, call: Call) -> Result<()> {
        // SAFETY: the caller vouches that the job's memory is the backend's to use.
        unsafe {
            match call.on()? {
                On::Gpu(stream) => gpu::quality::run(&stream, self)?,
                On::Host => host::quality::run(self),
            }
        }
        Ok(())
    }
}
