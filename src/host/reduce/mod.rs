//! The reduce traversal on the host. It cuts each channel into strips, which an operator folds in
//! a loop that the compiler can vectorise.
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

/// The most pixels in a strip. `Real::Linear` and `Real::Product` rely on it.
const STRIP: usize = 1024;

/// Floats are folded in this many independent lanes, since the compiler may not reorder them.
const FLOAT_LANES: usize = 8;

/// One element of each source, and what goes with it.
#[derive(Clone, Copy)]
pub struct Sample<A, B = A> {
    pub a: A,
    /// With one source, this is `a` again, or the next element if the job is adjacent.
    pub b: B,
    /// The pixel's place in row-major order.
    pub position: u64,
    pub scalars: Scalars,
}

pub type Total<O> = <<O as Operator>::Partial as Monoid>::Wide;

/// The arithmetic of a reduction.
pub trait Operator {
    type A: Copy;
    type B: Copy;
    type Partial: Monoid;

    /// The partial result of one sample.
    fn lift(sample: Sample<Self::A, Self::B>) -> Self::Partial;

    /// One output's value, from a channel's total.
    fn evaluate(total: Total<Self>, statistic: Statistic, results: &Results) -> Value;
}

/// Runs `job`.
///
/// # Safety
/// The job's sources are host memory with the operator's types, and its outputs are host memory
/// with the types that it names.
pub unsafe fn reduce<O: Operator>(job: &Job) {
    let (sources, results) = (&job.sources, &job.results);
    let mut totals = [Total::<O>::default(); MAX_CHANNELS];
    let totals = &mut totals[..results.channels as usize];
    let (mut firsts, mut seconds) =
        ([MaybeUninit::uninit(); STRIP], [MaybeUninit::uninit(); STRIP]);
    for y in 0..sources.first.height {
        for x in (0..sources.first.width).step_by(STRIP) {
            let pixels = STRIP.min(sources.first.width - x);
            // SAFETY: the strip lies inside each image, which the caller vouches for.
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
        // SAFETY: the caller vouches for the outputs, and the channel is one that has a result.
        unsafe { write(results, channel, &|statistic| O::evaluate(total, statistic, results)) }
    }
}

/// # Safety
/// These pixels of `image` are host memory that holds `T`s.
unsafe fn strip<'a, T>(image: Image, x: usize, y: usize, pixels: usize) -> &'a [T] {
    let start = image.row(y) + x * image.pixel_bytes;
    // SAFETY: the image is aligned, and the caller vouches for the rest.
    unsafe { slice::from_raw_parts(start as *const T, pixels * image.pixel_bytes / size_of::<T>()) }
}

/// The elements behind the job's nth result, copied to `buffer` unless they lie together.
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
    // SAFETY: the loop wrote each of these elements.
    unsafe { slice::from_raw_parts(buffer.as_ptr().cast(), buffer.len()) }
}

// Out of line, so that its total stays in registers and the loops vectorise.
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
        // These are integers, whose plain fold the compiler may reorder.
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
