//! Reductions on the host. Each row of each channel is cut into strips of up to `STRIP` pixels, and
//! an operator reduces each strip in a loop that the compiler can vectorise.
//!
//! Each family of operators has a file here and one of the same name in `cuda/reduce/operators/`.

mod bytes;
pub mod count;
pub mod dot_product;
pub mod index;
pub mod min_max;
pub mod moments;
pub(super) mod monoids;
pub mod norm;
pub(super) mod numbers;
pub mod quality_index;
pub mod relative_error;
pub(super) mod results;
mod sizes;
pub(super) mod strips;
pub mod sum;
pub mod sum_ln;

use crate::job::reduce::{Job, MAX_CHANNELS, Results, Scalars};
use crate::job::{Image, Sources};
use monoids::Monoid;
use results::{Value, write};
use rnpp_catalog::Statistic;
use std::mem::MaybeUninit;
use std::slice;
use strips::{GATHERED, channel, fold};

/// The greatest number of pixels in a strip. The accumulator types `Real::Linear` and
/// `Real::Product` rely on this limit to avoid overflow.
const STRIP: usize = 8192;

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

/// It takes the elements of whole pixels, and the number of channels.
type OfChannels<T, Partial> = fn(&[T], usize) -> [Partial; MAX_CHANNELS];

/// The arithmetic of a reduction.
pub trait Operator {
    type A: Copy;
    type B: Copy;
    type Partial: Monoid;

    /// Converts one sample to a partial result.
    fn lift(sample: Sample<Self::A, Self::B>) -> Self::Partial;

    /// Reduces a strip that has no mask, if there is a faster way than to lift each element.
    fn shortcut(_: &[Self::A]) -> Option<Self::Partial> {
        None
    }

    /// Reduces all channels of a strip that has no mask, if that is faster than to gather each one.
    const OF_CHANNELS: Option<OfChannels<Self::A, Self::Partial>> = None;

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
        ([MaybeUninit::uninit(); GATHERED], [MaybeUninit::uninit(); GATHERED]);
    let ([width, height], has_second) = (rows(sources), sources.second.is_some() || job.adjacent);
    let of_channels = O::OF_CHANNELS.filter(|_| job.channels > 1 && sources.mask.is_none());
    let most = if job.channels == 1 || of_channels.is_some() { STRIP } else { GATHERED };
    for y in 0..height {
        for x in (0..width).step_by(most) {
            let pixels = most.min(width - x);
            // SAFETY: the strip lies inside each image, and the images are host memory by this
            // function's contract. If `adjacent` is set, the width excludes the last element, so
            // the strip that starts one element later is inside too.
            let (a, b, mask) = unsafe {
                let second = sources.second.unwrap_or(sources.first);
                (
                    strip(sources.first, x, y, pixels),
                    strip(second, x + usize::from(job.adjacent), y, pixels),
                    sources.mask.map(|mask| strip(mask, x, y, pixels)),
                )
            };
            if let Some(of_channels) = of_channels {
                let partials = &of_channels(a, job.channels)[job.first_channel..];
                for (total, partial) in totals.iter_mut().zip(partials) {
                    *total = total.join(partial.widen());
                }
                continue;
            }
            for (index, total) in totals.iter_mut().enumerate() {
                let a = channel::<O::A>(a, job, index, &mut firsts);
                let b = match has_second {
                    true => channel(b, job, index, &mut seconds),
                    // SAFETY: with one source, `A` and `B` are both its element type.
                    false => unsafe { slice::from_raw_parts(a.as_ptr().cast(), a.len()) },
                };
                let partial = fold::<O>(a, b, mask, (y * width + x) as u64, job.scalars[index]);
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
/// The `pixels` pixels that start at (`x`, `y`) must lie inside `image`. They may go on into
/// the next rows if it has no padding. It must be host memory
/// that holds `T`s.
unsafe fn strip<'a, T>(image: Image, x: usize, y: usize, pixels: usize) -> &'a [T] {
    let start = image.row(y) + x * image.pixel_bytes;
    // SAFETY: an `Image` is aligned to its elements, and these pixels are readable by this
    // function's contract.
    unsafe { slice::from_raw_parts(start as *const T, pixels * image.pixel_bytes / size_of::<T>()) }
}

/// The width and the number of the rows to reduce. Images without padding are one row.
fn rows(sources: &Sources) -> [usize; 2] {
    let [width, height] = sources.first.size();
    let is_dense = |image: Image| usize::try_from(image.step) == Ok(width * image.pixel_bytes);
    let all = [Some(sources.first), sources.second, sources.mask];
    if all.into_iter().flatten().all(is_dense) { [width * height, 1] } else { [width, height] }
}
