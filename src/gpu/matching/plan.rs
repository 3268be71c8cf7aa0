//! Chooses a matching kernel and its grid.

use super::tuning::*;
use crate::job::matching::Job;
use rnpp_catalog::matching::Measure;

/// The greatest number of 8-bit products whose sum is sure to fit in 32 bits.
const MOST_WORD_TERMS: usize = 1 << 16;

const MOST_GRID_ROWS: u32 = 65_535;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each block scores a tile with as many rows as its threads can accumulate in registers.
    Tall,
    /// Each block scores a tile of only a few rows, which makes for more blocks. Products of 8-bit
    /// samples are accumulated in 64 bits.
    Short,
    /// Each block scores one channel of one window.
    Single,
}

/// Returns the number of tiles in x and in y, for tiles of `rows` rows.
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
    // With interleaved channels, a block fetches whole pixels from the cache but uses only one
    // channel, so it is counted as two blocks.
    let spread = if row.layout.channels() == 1 { 1 } else { 2 };
    let blocks = scores.width * scores.height * row.layout.results();
    let most_each = MOST_SINGLE_BLOCKS[usize::from(job.area() >= LARGE_AREA)];
    sides.contains(&template.width)
        && sides.contains(&template.height)
        && scores.height <= MOST_GRID_ROWS as usize
        && blocks * spread <= most_each * multiprocessors as usize
}

/// Chooses the kernel, and returns it with the number of rows of scores in each of its tiles.
pub fn shape(job: &Job, multiprocessors: u32) -> (Shape, u32) {
    if suits_single(job, multiprocessors) {
        return (Shape::Single, 1);
    }
    let of_bytes = job.row.element.bytes() == 1;
    // The vertically adjacent windows of a thread all subtract the same pivot, which is taken from
    // a row that they have in common. A tile can thus be no taller than the template.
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

/// Returns the grid of a tiled kernel whose tiles have `rows` rows. With a small template, each
/// block takes several tiles to amortise its start-up cost.
pub fn grid(job: &Job, rows: u32, resident_blocks: u32) -> [u32; 3] {
    let [across, down] = tiles(job, rows);
    let waves = count([across, down]) / u64::from(resident_blocks);
    let most_each = if job.area() <= SMALL_AREA { MOST_TILES_EACH } else { 1 };
    let each = (waves / FEWEST_WAVES).clamp(1, most_each) as u32;
    [across, down.div_ceil(each).min(MOST_GRID_ROWS), 1]
}

/// Returns the threads in a block of [`Shape::Single`]: a warp for every `SINGLE_BATCH` rows of the
/// template, up to `MOST_SINGLE_WARPS`.
pub fn single_threads(job: &Job) -> u32 {
    32 * (job.template.height as u32).div_ceil(SINGLE_BATCH).min(MOST_SINGLE_WARPS)
}

/// Returns an upper bound on the number of roundings that affect one term of a tile's
/// floating-point sum. It counts the additions within one staged piece of the template, one
/// addition for each piece, and a few operations for the pivot and the score.
pub fn longest_sum(job: &Job) -> usize {
    let (columns, rows) = (PIECE_COLUMNS as usize, TALL_BYTES as usize / job.row.score.bytes());
    // The rows that are left over after the full-height pieces take up to three shorter pieces.
    let pieces = job.template.width.div_ceil(columns) * (job.template.height / rows + 3);
    job.area().min(columns * rows) + pieces + 8
}
