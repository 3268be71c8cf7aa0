//! Checks the arguments of template matching.

use super::check::{self, Pointer};
use super::{Call, On, Plane, RawPlane, scratch};
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{Error, NppStatus, Result};
use crate::gpu;
use crate::gpu::reduce::REDUCE_SCRATCH_BYTES;
use crate::host;
use rnpp_catalog::Type;
use rnpp_catalog::matching::{Extent, Matching};
use std::ffi::c_int;

pub use gpu::matching::Kernels;

/// A call as the caller made it.
pub struct Arguments<'a> {
    pub source: RawPlane,
    pub source_size: NppiSize,
    pub template: RawPlane,
    pub template_size: NppiSize,
    pub scores: RawPlane,
    pub scale_factor: c_int,
    /// By name. It must be there, but is not used.
    pub scratch: &'a [(&'static str, *mut u8)],
}

/// A checked plane that is not empty. Its sides, and the bytes of a row, fit an `int`.
#[derive(Clone, Copy)]
pub struct Image {
    pub plane: Plane,
    pub width: usize,
    pub height: usize,
}

/// A call that passed its checks. The template is no larger than the source.
pub struct Job<'a> {
    pub row: &'a Matching,
    pub source: Image,
    pub template: Image,
    pub scores: Image,
    /// What a score is multiplied by to become a byte.
    pub byte_scale: f32,
}

impl Job<'_> {
    pub fn area(&self) -> usize {
        self.template.width * self.template.height
    }

    /// The greatest sum of a flat window of whole numbers whose mean NPP may find exactly. It
    /// multiplies by the area's reciprocal, and only its `Advanced` forms of 32f round the product
    /// before they use it.
    pub fn most_exact_sum(&self) -> f64 {
        let doubles = self.row.score == Type::F64;
        let digits = if doubles { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
        let can_be_exact = self.area().is_power_of_two() || self.row.advanced && !doubles;
        if can_be_exact { (1u64 << digits) as f64 } else { 0.0 }
    }
}

fn size_error(reason: impl std::fmt::Display) -> Error {
    Error::new(NppStatus::NPP_SIZE_ERROR, reason)
}

/// Checks one image in NPP's order. There is none if it is empty.
fn image(raw: &RawPlane, [width, height]: [i64; 2]) -> Result<Option<Image>> {
    raw.pointer.check_not_null()?;
    if [width, height].iter().any(|side| !(0..=i32::MAX.into()).contains(side)) {
        return Err(size_error(format_args!(
            "the image at {} is {width}x{height}",
            raw.pointer.name
        )));
    }
    let (width, height) = (width as usize, height as usize);
    if width == 0 || height == 0 {
        return Ok(None);
    }
    Ok(Some(Image { plane: raw.checked(width, height)?, width, height }))
}

/// The sides of the source, of the template and of the scores.
fn sizes(extent: Extent, rois: [NppiSize; 2]) -> [[i64; 2]; 3] {
    let [source, template] = rois.map(|roi| [roi.width, roi.height].map(i64::from));
    [source, template, [0, 1].map(|axis| extent.windows(source[axis], template[axis]))]
}

impl Arguments<'_> {
    /// # Safety
    /// The pointers are null or name images of these sizes in the backend's memory, and `kernels`
    /// are those for `row`.
    #[inline(never)]
    pub unsafe fn run(&self, call: Call, row: &Matching, kernels: &Kernels) -> NppStatus {
        call.guard(&mut || {
            let Some(job) = self.check(row)? else { return Ok(()) };
            // SAFETY: the job is checked, and the caller vouches for its memory.
            unsafe {
                match call.on()? {
                    On::Gpu(stream) => gpu::matching::launch(&stream, kernels, &job)?,
                    On::Host => host::matching::score(&job),
                }
            }
            Ok(())
        })
    }

    /// There is no job if there is nothing to write.
    fn check<'a>(&self, row: &'a Matching) -> Result<Option<Job<'a>>> {
        let [source, template, scores] = sizes(row.extent, [self.source_size, self.template_size]);
        let strict = cfg!(refuses_no_window) && row.advanced && row.extent != Extent::Full;
        let nothing = || if strict { Err(size_error("there is no window")) } else { Ok(None) };
        let Some(source) = image(&self.source, source)? else { return nothing() };
        let Some(scores) = image(&self.scores, scores)? else { return nothing() };
        let Some(template) = image(&self.template, template)? else { return Ok(None) };
        for &(name, pointer) in self.scratch {
            Pointer::of_bytes(name, pointer).check_not_null()?;
        }
        if template.width > source.width || template.height > source.height {
            return Err(size_error("the template is wider or taller than the source"));
        }
        // Past 2^100 either way, every byte is already 0 or saturated.
        let byte_scale = 2f32.powi(-self.scale_factor.clamp(-100, 100));
        Ok(Some(Job { row, source, template, scores, byte_scale }))
    }
}

/// No scratch is used. The size is that of the reductions, so that one buffer serves all.
///
/// # Safety
/// `size` is null or points at a host `RnppSize`.
pub unsafe fn advanced_scratch_size(
    call: Call,
    extent: Extent,
    rois: [NppiSize; 2],
    score_bytes: c_int,
    channels: c_int,
    size: *mut RnppSize,
) -> NppStatus {
    let bytes = || {
        rois.iter().try_for_each(|&roi| check::sides(roi).map(drop))?;
        let [source, _, scores] = sizes(extent, rois);
        let covered = if extent == Extent::Full { scores } else { source };
        if covered.iter().any(|&side| side < 1) {
            return Err(size_error("there is no window"));
        }
        if score_bytes < 1 || !(1..=4).contains(&channels) {
            return Err(size_error(format_args!("{channels} channels of {score_bytes} bytes")));
        }
        Ok(REDUCE_SCRATCH_BYTES)
    };
    // SAFETY: the caller vouches for `size`.
    unsafe { scratch::report_size(call, size, &bytes) }
}
