//! The statistics of regions on the host.
//!
//! The pixels that a region's mask selects are gathered into strips, one for each channel. A strip
//! runs on from row to row, so a narrow region gets loops as long as a wide one does. Only the strip
//! that holds an extreme is searched for its place.

mod list;
mod tally;

use super::reduce::Operator;
use super::reduce::moments::Moments;
use super::reduce::numbers::Real;
use super::vector::vectorised;
use crate::job::regions::Job;
use crate::types::{NppiPoint, RnppiStatistics};
use list::View;
use std::array;
use tally::{EMPTY, Extreme, Tally};

/// The most pixels in a strip. The reductions' operators take up to 8,192.
const STRIP: usize = 2048;

type Strips<T, const CHANNELS: usize> = [[T; STRIP]; CHANNELS];

/// Runs `job`.
///
/// # Safety
/// The job's memory must be host memory, and its images must have `CHANNELS` channels of `T`.
pub unsafe fn statistics<T: Real, const CHANNELS: usize>(job: &Job)
where
    Moments<T>: Operator<A = T, B = T>,
{
    let mut strips = [[T::default(); STRIP]; CHANNELS];
    let results = job.results as *mut [RnppiStatistics; CHANNELS];
    for index in 0..job.regions.count as usize {
        // SAFETY: by this function's contract the list, the images and the results are host memory,
        // and the list and the results have an entry for each index.
        unsafe {
            let view = list::view::<T, CHANNELS>(&job.regions, index);
            let result = view.map_or([EMPTY; CHANNELS], |view| of_region(view, &mut strips));
            results.add(index).write(result);
        }
    }
}

/// # Safety
/// `view` must be host memory, with `CHANNELS` channels of `T`.
unsafe fn of_region<T: Real, const CHANNELS: usize>(
    view: View,
    strips: &mut Strips<T, CHANNELS>,
) -> [RnppiStatistics; CHANNELS]
where
    Moments<T>: Operator<A = T, B = T>,
{
    let [width, height] = view.source.size();
    // SAFETY: every caller below passes a row of the region, which is host memory by this
    // function's contract.
    let row = |y| unsafe {
        let pixels = view.source.elements::<T>(y).as_chunks::<CHANNELS>().0;
        (pixels, view.mask.map(|mask| mask.elements::<u8>(y)))
    };
    let mut tallies = [Tally::<T>::default(); CHANNELS];
    let [mut x, mut y] = [0, 0];
    while y < height {
        let (start, mut length, mut room) = ([x, y], 0, STRIP);
        while y < height && room > 0 {
            let ((pixels, mask), run) = (row(y), x..width.min(x + room));
            let mask = mask.map(|mask| &mask[run.clone()]);
            length = gather(strips, length, &pixels[run.clone()], mask);
            room -= run.len();
            [x, y] = if run.end == width { [0, y + 1] } else { [run.end, y] };
        }
        for (tally, strip) in tallies.iter_mut().zip(&*strips) {
            tally.add(&strip[..length], start);
        }
    }
    let find = |channel: usize, (value, [left, top]): Extreme<T>| {
        (top..height).find_map(|y| {
            let ((pixels, mask), from) = (row(y), if y == top { left } else { 0 });
            let is_it =
                |&x: &usize| pixels[x][channel] == value && mask.is_none_or(|it| it[x] != 0);
            let x = (from..width).find(is_it)?;
            Some(NppiPoint { x: view.corner[0] + x as i32, y: view.corner[1] + y as i32 })
        })
    };
    array::from_fn(|channel| tallies[channel].result(|extreme| find(channel, extreme)))
}

/// Appends the pixels that `mask` selects to strips of `length` pixels, which have room for all of
/// `pixels`. Returns the new length.
fn gather<T: Copy, const CHANNELS: usize>(
    strips: &mut Strips<T, CHANNELS>,
    mut length: usize,
    pixels: &[[T; CHANNELS]],
    mask: Option<&[u8]>,
) -> usize {
    let Some(mask) = mask else {
        vectorised(
            #[inline(always)]
            || {
                let mut ends = strips.each_mut().map(|strip| &mut strip[length..][..pixels.len()]);
                for (at, pixel) in pixels.iter().enumerate() {
                    ends.iter_mut().zip(pixel).for_each(|(end, &element)| end[at] = element);
                }
            },
        );
        return length + pixels.len();
    };
    // A pixel that is left out is overwritten by the next, so no branch depends on the mask.
    for (pixel, &kept) in pixels.iter().zip(mask) {
        strips.iter_mut().zip(pixel).for_each(|(strip, &element)| strip[length] = element);
        length += usize::from(kept != 0);
    }
    length
}
