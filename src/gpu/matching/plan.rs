//! Chooses a matching kernel and its grid.

use super::tuning::*;
use crate::job::matching::Job;
use rnpp_catalog::matching::Measure;

/// 32 bits hold a sum of this many products of bytes.
const MOST_WORD_TERMS: usize = 1 << 16;

const MOST_GRID_ROWS: u32 = 65_535;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Tiles with as many rows as registers hold.
    Tall,
    /// Tiles of few rows, and so more blocks. Their sums of bytes are 64 bits wide.
    Short,
    /// A block for each window.
    Single,
}

/// The tiles across and down.
fn tiles(job: &Job, rows: u32) -> [u32; 2] {
    let samples = (job.scores.width * job.row.layout.channels()) as u32;
    [samples.div_ceil(TILE_WIDTH), (job.scores.height as u32).div_ceil(rows)]
}

fn count([across, down]: [u32; 2]) -> u64 {
    u64::from(across) * u64::from(down)
}

fn suits_single(job: &Job, multiprocessors: u32) -> bool {
    let Job { row, template, scores, .. } = job;
    let sides = LEAST_SINGLE_SIDE..=MOST_WORD_TERMS;
    // A block reads whole pixels from the cache, for the sake of one channel.
    let spread = if row.layout.channels() == 1 { 1 } else { 2 };
    let blocks = scores.width * scores.height * row.layout.results();
    let most_each = MOST_SINGLE_BLOCKS[usize::from(job.area() >= LARGE_AREA)];
    sides.contains(&template.width)
        && sides.contains(&template.height)
        && scores.height <= MOST_GRID_ROWS as usize
        && blocks * spread <= most_each * multiprocessors as usize
}

/// The kernel, and the rows of scores that a block has at a time.
pub fn shape(job: &Job, multiprocessors: u32) -> (Shape, u32) {
    if suits_single(job, multiprocessors) {
        return (Shape::Single, 1);
    }
    let of_bytes = job.row.element.bytes() == 1;
    // A thread's windows share a pivot, which must lie in them all.
    let pivoted = job.row.measure == Measure::Coefficient && !of_bytes;
    let most_rows = if pivoted { job.template.height as u32 } else { u32::MAX };
    let rows = TALL_BYTES / job.row.score.bytes().max(size_of::<f32>()) as u32;
    let can_be_tall = rows <= most_rows && !(of_bytes && job.area() > MOST_WORD_TERMS);
    if can_be_tall
        && count(tiles(job, rows)) * 100 >= LEAST_TALL_PERCENT * u64::from(multiprocessors)
    {
        (Shape::Tall, rows)
    } else {
        (Shape::Short, SHORT_ROWS.min(most_rows))
    }
}

/// The grid of a kernel with tiles of these rows.
pub fn grid(job: &Job, rows: u32, resident_blocks: u32) -> [u32; 3] {
    let [across, down] = tiles(job, rows);
    let waves = count([across, down]) / u64::from(resident_blocks);
    let most_each = if job.area() <= SMALL_AREA { MOST_TILES_EACH } else { 1 };
    let each = (waves / FEWEST_WAVES).clamp(1, most_each) as u32;
    [across, down.div_ceil(each).min(MOST_GRID_ROWS), 1]
}

/// Enough warps that each has one batch of the template's rows.
pub fn single_threads(job: &Job) -> u32 {
    32 * (job.template.height as u32).div_ceil(SINGLE_BATCH).min(MOST_SINGLE_WARPS)
}

/// A bound on the roundings that a term of a tile's sum of floats passes through: those within its
/// piece of the template, one for each piece, and a few for the pivot and the score.
pub fn longest_sum(job: &Job) -> usize {
    let (columns, rows) = (PIECE_COLUMNS as usize, TALL_BYTES as usize / job.row.score.bytes());
    // The last rows pass in up to three lower pieces.
    let pieces = job.template.width.div_ceil(columns) * (job.template.height / rows + 3);
    job.area().min(columns * rows) + pieces + 8
}
