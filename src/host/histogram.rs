//! Histograms.

use crate::job::histogram::{Channel, Edges, Job};
use std::slice;

/// The type of the bins' boundaries.
pub trait Level: Copy + From<u8> + Into<f64> {
    fn whole(self) -> i64;
}

impl Level for i32 {
    fn whole(self) -> i64 {
        self.into()
    }
}

impl Level for f32 {
    fn whole(self) -> i64 {
        self as i64
    }
}

/// Computes a histogram of each counted channel. The elements have type `T`, and the levels (the
/// bins' boundaries) have type `L`. A count wraps at 32 bits.
///
/// # Safety
/// The job's source, levels and outputs must be host memory that holds `T`s, `L`s and 32-bit counts
/// respectively.
pub unsafe fn count<T: Copy, L: Level + From<T>>(job: &Job) {
    let source = job.sources.first;
    for (index, &Channel { counts, bins, edges }) in job.channels().iter().enumerate() {
        // SAFETY: the address was checked for null and alignment, and by this function's contract
        // it is a host array of `bins` counts.
        let counts = unsafe { slice::from_raw_parts_mut(counts as *mut u32, bins as usize) };
        counts.fill(0);
        // SAFETY: each `y` is a row of the source, which is host memory of `T`s by this function's
        // contract.
        let rows = (0..source.height).map(|y| unsafe { &source.elements::<T>(y)[index..] });
        match edges {
            Edges::Even { span: 0, .. } => {}
            Edges::Even { lower, span } => {
                tally(rows, job.stored, counts, even_bins::<L>(lower, span, bins));
            }
            Edges::Range(address) => {
                // SAFETY: the address was checked for null and alignment, and by this function's
                // contract it is a host array of `bins + 1` levels.
                let levels =
                    unsafe { slice::from_raw_parts(address as *const L, counts.len() + 1) };
                tally(rows, job.stored, counts, bins_between(levels));
            }
        }
    }
}

/// Counts every `stride`th element of the rows. `bin_of` gives an index past the last bin for a
/// value that is in none.
fn tally<'a, T: Copy + 'a, L: Level + From<T>>(
    rows: impl Iterator<Item = &'a [T]>,
    stride: usize,
    counts: &mut [u32],
    bin_of: impl Fn(L) -> usize,
) {
    let mut add = |value, more| {
        if let Some(count) = counts.get_mut(bin_of(value)) {
            *count = count.wrapping_add(more);
        }
    };
    if size_of::<T>() > 1 {
        rows.for_each(|row| row.iter().step_by(stride).for_each(|&it| add(it.into(), 1)));
        return;
    }
    // Bytes are counted by value first. Neighbours are often equal, and would wait for each other
    // if they had the same table.
    let mut tables = [[0u32; 256]; 4];
    for row in rows {
        let groups = row.chunks_exact(tables.len() * stride);
        groups.remainder().iter().step_by(stride).for_each(|&it| add(it.into(), 1));
        for group in groups {
            for (at, table) in tables.iter_mut().enumerate() {
                let count = &mut table[usize::from(L::from(group[at * stride]).whole() as u8)];
                *count = count.wrapping_add(1);
            }
        }
    }
    for byte in 0..=u8::MAX {
        let counts = tables.iter().map(|table| table[usize::from(byte)]);
        add(byte.into(), counts.fold(0, u32::wrapping_add));
    }
}

/// The bin of a whole number is its offset times `bins / span`, rounded down.
fn even_bins<L: Level>(lower: i32, span: u32, bins: u32) -> impl Fn(L) -> usize {
    // This is the quotient in 64.64 fixed point, rounded up. An offset below 2^32 multiplies its
    // error to less than 2^-32, and a fraction of `span` is never that near below a whole number.
    let factor = (u128::from(bins) << 64).div_ceil(span.into());
    move |value| match u32::try_from(value.whole() - i64::from(lower)) {
        Ok(offset) => ((u128::from(offset) * factor) >> 64) as usize,
        Err(_) => usize::MAX,
    }
}

/// Levels are often evenly spaced, so this tries the bin that a value would then have before it
/// searches.
fn bins_between<L: Level>(levels: &[L]) -> impl Fn(L) -> usize {
    let (first, last) = (levels[0].into(), levels[levels.len() - 1].into());
    let density = (levels.len() - 1) as f64 / (last - first);
    let is_sorted = levels.is_sorted_by(|&a, &b| a.into() <= b.into());
    move |value| {
        let value: f64 = value.into();
        let guess = ((value - first) * density) as u32 as usize;
        match levels.get(guess..guess + 2) {
            Some(&[from, to]) if is_sorted && (from.into()..to.into()).contains(&value) => guess,
            _ => levels.partition_point(|&level| level.into() <= value).wrapping_sub(1),
        }
    }
}
