//! Finds a template. Template matching sums the windows, and `select` takes the best of them.

mod select;

use super::matching::{self, Terms};
use crate::heap;
use crate::job::find::{Job, Windows, rank};
use crate::types::RnppiMatch;
use rnpp_catalog::find::Measure;
use select::Candidates;
use std::cell::Cell;
use std::slice;

/// The most windows whose terms are held at once, and the most of them in a row. They take 32 MiB.
const MOST_TERMS: usize = 1 << 21;
const MOST_COLUMNS: usize = 1 << 11;

/// Writes the job's matches.
///
/// # Safety
/// The job's memory must be host memory.
pub unsafe fn find(job: &Job) {
    let cells = job.windows.cells().iter().product();
    // SAFETY: scratch is host memory that holds both lists apart, and the job aligns them.
    let (keys, ranks) =
        unsafe { (zeroed(job.keys(), cells), zeroed(job.ranks(), job.windows.count())) };
    // SAFETY: the images are host memory by this function's contract.
    unsafe { rank_windows(job, ranks) };
    let mut candidates = Candidates::new(job, ranks, keys);
    let mut best = std::iter::from_fn(|| candidates.take_best()).fuse();
    for index in 0..job.count as usize {
        let found = best.next().unwrap_or(select::NOT_FOUND);
        // SAFETY: the matches are aligned host memory with `count` entries.
        unsafe { (job.matches as *mut RnppiMatch).add(index).write(found) };
    }
}

/// # Safety
/// `T` is an integer, and the address is that of `count` of them, which nothing else uses.
unsafe fn zeroed<'a, T>(address: usize, count: usize) -> &'a mut [T] {
    // SAFETY: the memory is writable by this function's contract, and zeros initialise it.
    unsafe {
        (address as *mut T).write_bytes(0, count);
        slice::from_raw_parts_mut(address as *mut T, count)
    }
}

/// Writes the rank of each window that has a score.
///
/// # Safety
/// The job's images must be host memory.
unsafe fn rank_windows(job: &Job, ranks: &mut [u32]) {
    let (measure, Windows { width, height }) = (job.row.measure, job.windows);
    // SAFETY: the template is host memory by this function's contract.
    let energy = unsafe { matching::template_energy(&job.as_matching([0, 0], [width, height])) };
    if !energy.is_finite() || measure == Measure::Coefficient && energy <= 0.0 {
        return;
    }
    // Without memory for many windows, a few at a time give the same result more slowly.
    let mut many = heap::defaults(job.windows.count().min(MOST_TERMS));
    let mut few = [Terms::default(); 64];
    let room = many.as_deref_mut().unwrap_or(&mut few);
    let columns = width.min(room.len()).min(MOST_COLUMNS.max(room.len() / height));
    let rows = room.len() / columns;
    for top in (0..height).step_by(rows) {
        for left in (0..width).step_by(columns) {
            let size = [columns.min(width - left), rows.min(height - top)];
            let terms = &mut room[..size[0] * size[1]];
            terms.fill(Terms::default());
            let sums = Cell::from_mut(terms).as_slice_of_cells();
            // SAFETY: these windows lie within the source, and both images are host memory.
            unsafe { matching::add_terms(&job.as_matching([left, top], size), sums) };
            for (y, row) in terms.chunks(size[0]).enumerate() {
                for (rank, &terms) in ranks[(top + y) * width + left..].iter_mut().zip(row) {
                    *rank = rank::of_score(measure, score(measure, terms, energy) as f32);
                }
            }
        }
    }
}

/// Returns NaN for a window that has no score.
fn score(measure: Measure, Terms { numerator, energy }: Terms, template_energy: f64) -> f64 {
    match measure {
        Measure::Distance => numerator,
        Measure::Coefficient if energy > 0.0 => {
            (numerator / (energy * template_energy).sqrt()).clamp(-1.0, 1.0)
        }
        Measure::Coefficient => f64::NAN,
    }
}
