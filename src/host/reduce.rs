//! The reduce traversal on the host.

use super::monoids::{LANES, Monoid, Spread};
use super::results::Outputs;
use crate::ops::{Image, Results};
use std::slice;

/// The arithmetic of a reduction.
pub trait Operator {
    type Element: Copy;
    type Partial: Spread;

    /// The partial result of one element.
    fn lift(element: Self::Element) -> Self::Partial;

    /// Writes one channel's results.
    fn finish(total: Self::Partial, outputs: Outputs);
}

/// Reduces each channel of `image`.
///
/// # Safety
/// `image` is host memory with pixels of `CHANNELS` of the operator's elements, and `results`
/// has the outputs that the operator writes, in host memory too.
pub unsafe fn reduce<O: Operator, const CHANNELS: usize>(image: &Image, results: &Results) {
    let mut lanes = O::Partial::EMPTY;
    for y in 0..image.height {
        let start = image.origin.wrapping_add_signed(y as isize * image.step as isize);
        // SAFETY: the row is inside the image, which is aligned and which the caller vouches for.
        let row = unsafe { slice::from_raw_parts(start as *const _, image.width * CHANNELS) };
        add_row::<O>(&mut lanes, row);
    }
    for channel in 0..results.channels as usize {
        let own = (channel..LANES).step_by(CHANNELS).map(|lane| O::Partial::lane(&lanes, lane));
        // SAFETY: the caller vouches for the outputs, and the channel is one that has a result.
        let outputs = unsafe { Outputs::new(results, channel) };
        O::finish(own.fold(O::Partial::IDENTITY, Monoid::join), outputs);
    }
}

// Out of line, so that all channel counts share one copy.
#[inline(never)]
fn add_row<O: Operator>(lanes: &mut <O::Partial as Spread>::Lanes, row: &[O::Element]) {
    let mut add = |elements: &[O::Element]| {
        for (lane, &element) in (0..LANES).zip(elements) {
            O::Partial::join_lane(lanes, lane, O::lift(element));
        }
    };
    let (whole, rest) = row.as_chunks::<LANES>();
    whole.iter().for_each(|elements| add(elements));
    add(rest);
}
