//! Histograms.

use crate::job::histogram::{Channel, Edges, Job};
use std::slice;

/// Computes a histogram of each counted channel. The elements have type `T`, and the levels (the
/// bins' boundaries) have type `L`. A count wraps at 32 bits.
///
/// # Safety
/// The job's source, levels and outputs must be host memory that holds `T`s, `L`s and 32-bit counts
/// respectively.
pub unsafe fn count<T: Copy, L: Copy + PartialOrd + From<T> + Into<f64>>(job: &Job) {
    let sources = &job.sources;
    for (index, &Channel { counts, bins, edges }) in job.channels().iter().enumerate() {
        let bin_of = |value: L| match edges {
            Edges::Even { lower, span } => {
                let offset = u64::try_from(value.into() as i64 - i64::from(lower)).ok()?;
                (offset * u64::from(bins)).checked_div(span.into()).map(|bin| bin as usize)
            }
            Edges::Range(address) => {
                // SAFETY: the address was checked for null and alignment, and by this function's
                // contract it is a host array of `bins + 1` levels.
                let levels =
                    unsafe { slice::from_raw_parts(address as *const L, bins as usize + 1) };
                levels.partition_point(|level| *level <= value).checked_sub(1)
            }
        };
        // SAFETY: the address was checked for null and alignment, and by this function's contract
        // it is a host array of `bins` counts.
        let counts = unsafe { slice::from_raw_parts_mut(counts as *mut u32, bins as usize) };
        counts.fill(0);
        for y in 0..sources.first.height {
            // SAFETY: `y` is a row of the source, which is host memory of `T`s by this function's
            // contract.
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
