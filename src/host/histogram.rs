//! Histograms.

use crate::job::histogram::{Channel, Edges, Job};
use std::slice;

/// Counts `T`s between levels of type `L`. A count wraps at 32 bits.
///
/// # Safety
/// The job's source, levels and outputs are host memory of those types.
pub unsafe fn count<T: Copy, L: Copy + PartialOrd + From<T> + Into<f64>>(job: &Job) {
    let sources = &job.sources;
    for (index, &Channel { counts, bins, edges }) in job.channels().iter().enumerate() {
        let bin_of = |value: L| match edges {
            Edges::Even { lower, span } => {
                let offset = u64::try_from(value.into() as i64 - i64::from(lower)).ok()?;
                (offset * u64::from(bins)).checked_div(span.into()).map(|bin| bin as usize)
            }
            Edges::Range(address) => {
                // SAFETY: the caller vouches for the levels.
                let levels =
                    unsafe { slice::from_raw_parts(address as *const L, bins as usize + 1) };
                levels.partition_point(|level| *level <= value).checked_sub(1)
            }
        };
        // SAFETY: the caller vouches for the output.
        let counts = unsafe { slice::from_raw_parts_mut(counts as *mut u32, bins as usize) };
        counts.fill(0);
        for y in 0..sources.first.height {
            // SAFETY: the caller vouches for the source.
            let row = unsafe { sources.first.elements::<T>(y) };
            for pixel in row.chunks_exact(job.stored) {
                if let Some(count) = bin_of(pixel[index].into()).and_then(|bin| counts.get_mut(bin))
                {
                    *count = count.wrapping_add(1);
                }
            }
        }
    }
}
