//! Radial profiles. `cuda/profile/kernel.cuh` uses the same arithmetic, so both backends assign the
//! same pixels to each ring.

use super::reduce::moments::{Centred, Moments};
use super::reduce::monoids::Monoid;
use super::reduce::{Operator, Sample};
use crate::job::profile::{Ellipse, Job};
use crate::job::reduce::Scalars;
use crate::types::NppiProfileData;
use rnpp_catalog::Statistic;
use std::ops::Range;

/// # Safety
/// The job's source and output must be host memory.
pub unsafe fn profile(job: &Job) {
    let Ellipse { y: centre, tall, .. } = job.ellipse;
    for ring in 0..job.ring_count {
        let reach = (ring + 1) as f32 * tall + 1.0;
        let (mut total, mut count) = (Centred::default(), 0i32);
        for y in ((centre - reach) as i32).max(0)
            ..=((centre + reach) as i32).min(job.source.height as i32 - 1)
        {
            let row = job.source.row(y as usize);
            for x in runs(job, ring, y)
                .into_iter()
                .flat_map(|run| run.start.max(0)..run.end.min(job.source.width as i64))
            {
                // SAFETY: `x` and `y` were clamped to the source, which is host memory by this
                // function's contract.
                let a = unsafe { *(row as *const f32).add(x as usize) };
                let sample = Sample { a, b: a, position: 0, scalars: Scalars::default() };
                (total, count) =
                    (total.join(Moments::<f32>::lift(sample)), count.saturating_add(1));
            }
        }
        let data = NppiProfileData {
            nPixels: count,
            nMeanIntensity: total.evaluate(Statistic::Mean) as f32,
            nStdDevIntensity: total.evaluate(Statistic::StdDev) as f32,
        };
        // SAFETY: the output was checked for alignment, and by this function's contract it is a
        // host array with an entry for each ring.
        unsafe { (job.rings as *mut NppiProfileData).add(ring as usize).write(data) };
    }
}

/// Returns the two ranges of columns that a ring covers in row `y`, one on each side of the centre.
/// Either may be empty, and they are not clipped to the image.
fn runs(job: &Job, ring: u32, y: i32) -> [Range<i64>; 2] {
    let sides = |ring: u32| {
        crossings(&job.ellipse, ring as f32, y).map(|(a, b)| (i64::from(a), i64::from(b)))
    };
    // Ring 0 includes every pixel inside it, even if the other rings are only sampled.
    match (sides(ring).filter(|_| ring != 0), sides(ring + 1), job.filled || ring == 0) {
        (Some((left, right)), _, false) => [left..left + 1, right.max(left + 1)..right + 1],
        (Some((left, right)), Some((before, after)), true) => {
            [before + 1..left + 1, right.max(left + 1)..after]
        }
        (None, Some((before, after)), true) => [before + 1..after, 0..0],
        _ => [0..0, 0..0],
    }
}

/// Returns the columns of the first pixel on or outside the ellipse of this radius, to the left and
/// to the right, or `None` if the ellipse does not cross row `y`.
fn crossings(ellipse: &Ellipse, radius: f32, y: i32) -> Option<(i32, i32)> {
    let dy = y as f32 - ellipse.y;
    let (middle, up) = (ellipse.x + ellipse.slant * dy, ellipse.flat * dy);
    let half = ellipse.wide * (radius * radius - up * up).sqrt();
    let (left, right) = ((middle - half).floor(), (middle + half).ceil());
    (left <= right).then_some((left as i32, right as i32))
}
