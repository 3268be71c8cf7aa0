//! The loops over one strip, written so that the compiler vectorises them.

use super::monoids::Monoid;
use super::{Operator, Sample};
use crate::host::vector::{vectorised, widest};
use crate::job::reduce::{Job, MAX_CHANNELS, Scalars};
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::slice;

/// The greatest number of pixels in a strip whose channels are gathered on the stack.
pub const GATHERED: usize = 1024;

/// Returns the elements of the channel from which the job's `nth` result is computed. If the pixels
/// have several channels, the elements are first gathered into `buffer`.
#[inline(never)]
pub fn channel<'a, T: Copy>(
    pixels: &'a [T],
    job: &Job,
    nth: usize,
    buffer: &'a mut [MaybeUninit<T>; GATHERED],
) -> &'a [T] {
    #[inline(never)]
    fn gather<T: Copy, const CHANNELS: usize>(elements: &[T], buffer: &mut [MaybeUninit<T>]) {
        // The last pixel may lack the channels after this one.
        let (pixels, rest) = elements.as_chunks::<CHANNELS>();
        let last = rest.first().map(|&element| MaybeUninit::new(element));
        buffer[pixels.len()..].iter_mut().zip(last).for_each(|(to, element)| *to = element);
        vectorised(
            #[inline(always)]
            || buffer.iter_mut().zip(pixels).for_each(|(to, pixel)| _ = to.write(pixel[0])),
        );
    }
    let gather = match job.channels {
        1 => return pixels,
        2 => gather::<T, 2>,
        3 => gather::<T, 3>,
        _ => gather::<T, 4>,
    };
    let buffer = &mut buffer[..pixels.len() / job.channels];
    gather(&pixels[job.first_channel + nth..], buffer);
    // SAFETY: a pixel has at most four channels, and `gather` wrote an element for each pixel.
    unsafe { slice::from_raw_parts(buffer.as_ptr().cast(), buffer.len()) }
}

// This is not inlined, so that the accumulators stay in registers.
#[inline(never)]
pub fn fold<O: Operator>(
    a: &[O::A],
    b: &[O::B],
    mask: Option<&[u8]>,
    start: u64,
    scalars: Scalars,
) -> O::Partial {
    let lift = |a, b, at: usize| O::lift(Sample { a, b, position: start + at as u64, scalars });
    match mask {
        Some(mask) => {
            let kept = (0..a.len()).filter(|&at| mask[at] != 0);
            kept.map(|at| lift(a[at], b[at], at)).fold(O::Partial::default(), Monoid::join)
        }
        None => O::shortcut(a).unwrap_or_else(|| total_of_pairs(a, b, lift)),
    }
}

/// Reduces one strip without a mask, with an operator that needs no positions and no scalars.
pub fn whole<T, O: Operator<A = T, B = T>>(strip: &[T]) -> O::Partial {
    fold::<O>(strip, strip, None, 0, Default::default())
}

/// Reduces every channel of a strip at once. The number of lanes is a multiple of the channels, so
/// each lane stays with one of them.
#[inline(never)]
pub fn fold_channels<T: Copy, M: Monoid>(
    pixels: &[T],
    channels: usize,
    lift: impl Fn(T) -> M,
) -> [M; MAX_CHANNELS] {
    const LANES: usize = 48;
    let (chunks, rest) = pixels.as_chunks::<LANES>();
    let lanes = widest(
        #[inline(always)]
        || {
            let mut lanes = [M::default(); LANES];
            for chunk in chunks {
                for at in 0..LANES {
                    lanes[at] = lanes[at].join(lift(chunk[at]));
                }
            }
            lanes
        },
    );
    let mut partials = [M::default(); MAX_CHANNELS];
    let all = lanes.into_iter().chain(rest.iter().map(|&it| lift(it)));
    for (partial, channel) in all.zip((0..channels).cycle()) {
        partials[channel] = partials[channel].join(partial);
    }
    partials
}

/// Joins the two partial results of each element. The compiler vectorises two arrays of accumulators
/// better than one array of pairs.
pub fn both_totals<T: Copy, M: Monoid, N: Monoid>(
    strip: &[T],
    lift: impl Fn(T) -> (M, N),
) -> (M, N) {
    const LANES: usize = 16;
    widest(
        #[inline(always)]
        || {
            let (mut firsts, mut seconds) = ([M::default(); LANES], [N::default(); LANES]);
            let (chunks, rest) = strip.as_chunks::<LANES>();
            for chunk in chunks {
                for at in 0..LANES {
                    firsts[at] = firsts[at].join(lift(chunk[at]).0);
                }
                for at in 0..LANES {
                    seconds[at] = seconds[at].join(lift(chunk[at]).1);
                }
            }
            // Otherwise the compiler pairs the two arrays' lanes here, and then in the loop too.
            let lanes = black_box(firsts).into_iter().zip(black_box(seconds));
            lanes.chain(rest.iter().map(|&it| lift(it))).fold(Default::default(), Monoid::join)
        },
    )
}

#[inline(always)]
fn total_of_pairs<A: Copy, B: Copy, M: Monoid>(
    a: &[A],
    b: &[B],
    lift: impl Fn(A, B, usize) -> M,
) -> M {
    vectorised(
        #[inline(always)]
        || match (size_of::<A>(), size_of::<M>()) {
            // Elements this narrow are integers, so the compiler may reorder a plain loop.
            (..4, _) => in_lanes::<A, B, M, 1>(a, b, lift),
            (_, ..=8) => in_lanes::<A, B, M, 32>(a, b, lift),
            _ => in_lanes::<A, B, M, 8>(a, b, lift),
        },
    )
}

/// The compiler may not reorder floating-point additions, so it can vectorise them only if there
/// are many independent accumulators.
#[inline(always)]
fn in_lanes<A: Copy, B: Copy, M: Monoid, const LANES: usize>(
    a: &[A],
    b: &[B],
    lift: impl Fn(A, B, usize) -> M,
) -> M {
    let (mut lanes, b) = ([M::default(); LANES], &b[..a.len()]);
    let (chunks, others) = (a.as_chunks::<LANES>().0, b.as_chunks::<LANES>().0);
    for chunk in 0..chunks.len() {
        for (at, lane) in lanes.iter_mut().enumerate() {
            *lane = lane.join(lift(chunks[chunk][at], others[chunk][at], chunk * LANES + at));
        }
    }
    let rest = (chunks.len() * LANES..a.len()).map(|at| lift(a[at], b[at], at));
    lanes.into_iter().chain(rest).fold(M::default(), Monoid::join)
}
