//! Reductions on the host. Each row of each channel is cut into strips of up to `STRIP` pixels, and
//! an operator reduces each strip in a loop that the compiler can vectorise.
//!
//! Each family of operators has a file here and one of the same name in `cuda/reduce/operators/`.

pub mod count;
pub mod dot_product;
pub mod index;
pub mod min_max;
pub mod moments;
pub(super) mod monoids;
pub mod norm;
mod numbers;
pub mod quality_index;
pub mod relative_error;
pub(super) mod results;
mod sizes;
pub mod sum;
pub mod sum_ln;

use crate::job::Image;
use crate::job::reduce::{Job, MAX_CHANNELS, Results, Scalars};
use monoids::Monoid;
use results::{Value, write};
use rnpp_catalog::Statistic;
use std::mem::MaybeUninit;
use std::slice;

/// The greatest number of pixels in a strip. The accumulator types `Real::Linear` and
/// `Real::Product` rely on this limit to avoid overflow.
const STRIP: usize = 1024;

/// The number of independent accumulators for elements of 32 bits or more. The compiler may not
/// reorder floating-point additions, so it cannot vectorise a loop with a single accumulator.
const FLOAT_LANES: usize = 8;

/// The input to an operator: one element of each source, its position and the call's scalars.
#[derive(Clone, Copy)]
pub struct Sample<A, B = A> {
    pub a: A,
    /// The element of the second source. If there is only one source, this equals `a`, or is the
    /// element after `a` if `Job::adjacent` is set.
    pub b: B,
    /// The pixel's index in row-major order.
    pub position: u64,
    pub scalars: Scalars,
}

pub type Total<O> = <<O as Operator>::Partial as Monoid>::Wide;

/// The arithmetic of a reduction.
pub trait Operator {
    type A: Copy;
    type B: Copy;
    type Partial: Monoid;

    /// Converts one sample to a partial result.
    fn lift(sample: Sample<Self::A, Self::B>) -> Self::Partial;

    /// Computes the value of one output from the total of a channel.
    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value;
}

/// Runs `job`.
///
/// # Safety
/// The job's sources must be host memory that holds the operator's element types. Its outputs must
/// be host memory of the types that `job.results` names.
pub unsafe fn reduce<O: Operator>(job: &Job) {
    let (sources, results) = (&job.sources, &job.results);
    let mut totals = [Total::<O>::default(); MAX_CHANNELS];
    let totals = &mut totals[..results.channels as usize];
    let (mut firsts, mut seconds) =
        ([MaybeUninit::uninit(); STRIP], [MaybeUninit::uninit(); STRIP]);
    for y in 0..sources.first.height {
        for x in (0..sources.first.width).step_by(STRIP) {
            let pixels = STRIP.min(sources.first.width - x);
            // SAFETY: the strip lies inside each image, and the images are host memory by this
            // function's contract. If `adjacent` is set, the width excludes the last element, so
            // the strip that starts one element later is inside too.
            let (a, b, mask) = unsafe {
                let b = strip(
                    sources.second.unwrap_or(sources.first),
                    x + usize::from(job.adjacent),
                    y,
                    pixels,
                );
                (
                    strip(sources.first, x, y, pixels),
                    b,
                    sources.mask.map(|mask| strip(mask, x, y, pixels)),
                )
            };
            for (index, total) in totals.iter_mut().enumerate() {
                let (a, b) =
                    (channel(a, job, index, &mut firsts), channel(b, job, index, &mut seconds));
                let partial =
                    fold::<O>(a, b, mask, (y * sources.first.width + x) as u64, job.scalars[index]);
                *total = total.join(partial.widen());
            }
        }
    }
    for (channel, &total) in totals.iter().enumerate() {
        // SAFETY: the outputs are host memory by this function's contract, and `channel` is below
        // `results.channels`, so each output has an element for it.
        unsafe { write(results, channel, &|statistic| O::evaluate(total, statistic, results)) }
    }
}

/// # Safety
/// The `pixels` pixels that start at (`x`, `y`) must lie inside `image`, which must be host memory
/// that holds `T`s.
unsafe fn strip<'a, T>(image: Image, x: usize, y: usize, pixels: usize) -> &'a [T] {
    let start = image.row(y) + x * image.pixel_bytes;
    // SAFETY: an `Image` is aligned to its elements, and these pixels are readable by this
    // function's contract.
    unsafe { slice::from_raw_parts(start as *const T, pixels * image.pixel_bytes / size_of::<T>()) }
}

/// Returns the elements of the channel from which the job's `nth` result is computed. If the pixels
/// have several channels, the elements are first gathered into `buffer`.
#[inline(never)]
fn channel<'a, T: Copy>(
    pixels: &'a [T],
    job: &Job,
    nth: usize,
    buffer: &'a mut [MaybeUninit<T>; STRIP],
) -> &'a [T] {
    if job.channels == 1 {
        return pixels;
    }
    let buffer = &mut buffer[..pixels.len() / job.channels];
    for (element, pixel) in buffer.iter_mut().zip(pixels.chunks_exact(job.channels)) {
        element.write(pixel[job.first_channel + nth]);
    }
    // SAFETY: the loop above initialised every element of `buffer`.
    unsafe { slice::from_raw_parts(buffer.as_ptr().cast(), buffer.len()) }
}

// This is not inlined, so that the accumulator stays in registers and the loops are vectorised.
#[inline(never)]
fn fold<O: Operator>(
    a: &[O::A],
    b: &[O::B],
    mask: Option<&[u8]>,
    start: u64,
    scalars: Scalars,
) -> O::Partial {
    let b = &b[..a.len()];
    let lift = |i: usize| O::lift(Sample { a: a[i], b: b[i], position: start + i as u64, scalars });
    let identity = O::Partial::default();
    if let Some(mask) = mask {
        return (0..a.len()).filter(|&i| mask[i] != 0).map(lift).fold(identity, Monoid::join);
    }
    if size_of::<O::A>() < 4 {
        // Elements this narrow are integers, so the compiler may reorder and vectorise a plain
        // loop.
        let mut total = identity;
        for ((&a, &b), position) in a.iter().zip(b).zip(start..) {
            total = total.join(O::lift(Sample { a, b, position, scalars }));
        }
        return total;
    }
    let in_lanes = a.len() / FLOAT_LANES * FLOAT_LANES;
    let mut lanes = [identity; FLOAT_LANES];
    for first in (0..in_lanes).step_by(FLOAT_LANES) {
        for (offset, lane) in lanes.iter_mut().enumerate() {
            *lane = lane.join(lift(first + offset));
        }
    }
    (in_lanes..a.len()).map(lift).fold(lanes.into_iter().fold(identity, Monoid::join), Monoid::join)
}
