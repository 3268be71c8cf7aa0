//! Chooses a matching kernel and its grid.

use super::cost::Cost;
use super::tuning::*;
use crate::gpu::kernel::Block;
use crate::job::matching::Job;
use rnpp_catalog::matching::Measure;

const MOST_GRID_ROWS: u32 = 65_535;

/// The widths and heights that a tile of [`Shape::Tensor`] can have.
pub const TENSOR_TILES: [[u32; 2]; 3] =
    [[TENSOR_SIDE; 2], [TENSOR_SIDE, TENSOR_SIDE / 2], [TENSOR_SIDE / 2; 2]];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each thread scores one window, straight from global memory.
    Point,
    /// Each thread scores a few vertically adjacent windows, straight from global memory.
    Column,
    /// Each block scores a tile with as many rows as its threads can accumulate in registers.
    Tall,
    /// Each block scores a tile of only a few rows, which makes for more blocks. Products of 8-bit
    /// samples are accumulated in 64 bits.
    Short,
    /// Each block scores one channel of one window.
    Single,
    /// Each block scores one channel of a tile with this width and height, on the tensor cores.
    Tensor([u32; 2]),
}

/// Returns the width of the destination in samples.
fn samples(job: &Job) -> u32 {
    (job.scores.width * job.row.layout.channels()) as u32
}

/// Returns whether the kernels that sum in floating point subtract a pivot from the samples.
fn is_pivoted(job: &Job) -> bool {
    job.row.measure == Measure::Coefficient && job.row.element.bytes() > 1
}

/// Returns the number of tiles in x and in y, for tiles of `rows` rows.
pub fn tiles(job: &Job, rows: u32) -> [u32; 2] {
    [samples(job).div_ceil(TILE_WIDTH), (job.scores.height as u32).div_ceil(rows)]
}

fn count([across, down]: [u32; 2]) -> u64 {
    u64::from(across) * u64::from(down)
}

pub fn suits_single(job: &Job, multiprocessors: u32) -> bool {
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

/// Returns the kernel for a tiny or flat template, if there is one.
fn direct_shape(job: &Job, cost: &Cost) -> Option<Shape> {
    let (area, height, load) = (job.area(), job.template.height, cost.load());
    let is_flat = match height {
        1 => load <= MOST_POINT_LOAD,
        2 | 3 if area > 32 => load <= MOST_POINT_LOAD / 4.0,
        2 => load <= MOST_POINT_LOAD,
        _ => false,
    };
    if is_flat && area <= MOST_POINT_AREA {
        return Some(Shape::Point);
    }
    let has_slow_tiles = is_pivoted(job) && height < 16 || samples(job) <= TILE_WIDTH / 2;
    let has_lean_tiles = job.row.element.bytes() == 1 || job.row.measure == Measure::Products;
    let is_tiny = match area {
        ..=4 => true,
        _ if area > MOST_ONE_PASS_AREA => false,
        _ if has_slow_tiles => true,
        5..=9 => load <= MOST_COLUMN_LOAD || !has_lean_tiles,
        _ => load <= MOST_COLUMN_LOAD && height > 2,
    };
    is_tiny.then_some(Shape::Column)
}

fn tiled_shape(job: &Job, multiprocessors: u32) -> Shape {
    let rows = tile_rows(job, Shape::Tall);
    let is_too_long = job.row.element.bytes() == 1 && job.area() > MOST_WORD_TERMS;
    let percent = LEAST_TALL_PERCENT[usize::from(job.template.height < 4)];
    let fills_gpu = count(tiles(job, rows)) * 100 >= percent * u64::from(multiprocessors);
    let is_full = rows * job.row.score.bytes().max(size_of::<f32>()) as u32 == TALL_BYTES;
    if is_full && !is_too_long && fills_gpu { Shape::Tall } else { Shape::Short }
}

/// Returns whether the tensor kernel's integers hold the job's sums.
pub fn fits_integers(job: &Job) -> bool {
    let side = job.template.width.max(job.template.height);
    side <= MOST_TENSOR_SIDE[usize::from(job.row.element.is_float())]
}

/// Returns whether they do, and the kernel's grids also hold the windows.
fn fits_tensor(job: &Job) -> bool {
    fits_integers(job) && job.scores.height as u32 <= MOST_GRID_ROWS * tile_rows(job, Shape::Tall)
}

/// Chooses the kernel. `has_tensor` says whether the tensor kernel is among the choices.
pub fn shape(job: &Job, multiprocessors: u32, has_tensor: bool) -> Shape {
    let cost = Cost { job, multiprocessors };
    let fits_grid = |&shape: &Shape| direct_grid(job, shape)[1] <= MOST_GRID_ROWS;
    if let Some(shape) = direct_shape(job, &cost).filter(fits_grid) {
        return shape;
    }
    let mut best = if suits_single(job, multiprocessors) {
        (Shape::Single, cost.of_single())
    } else {
        (tiled_shape(job, multiprocessors), cost.of_tiles())
    };
    let mut consider = |shape, time| {
        if time < best.1 {
            best = (shape, time);
        }
    };
    let is_pivoted_row = is_pivoted(job) && job.template.height == 1;
    if is_pivoted_row && job.area() <= MOST_COLUMN_AREA && fits_grid(&Shape::Column) {
        consider(Shape::Column, cost.of_column());
    }
    if has_tensor && fits_tensor(job) {
        for tile in TENSOR_TILES {
            consider(Shape::Tensor(tile), cost.of_tensor(tile));
        }
    }
    best.0
}

/// Returns the rows of scores in a tile of [`Shape::Tall`] or [`Shape::Short`].
pub fn tile_rows(job: &Job, shape: Shape) -> u32 {
    let tall = TALL_BYTES / job.row.score.bytes().max(size_of::<f32>()) as u32;
    let rows = if shape == Shape::Tall { tall } else { SHORT_ROWS };
    // The vertically adjacent windows of a thread all subtract the same pivot, which is taken from
    // a row that they have in common. A tile can thus be no taller than the template.
    if is_pivoted(job) { rows.min(job.template.height as u32) } else { rows }
}

/// Returns the logarithm of the samples in each row of a block of [`Shape::Point`] or
/// [`Shape::Column`]. Over a narrow destination, the block's threads form several rows.
pub fn width_bits(job: &Job) -> u32 {
    samples(job).min(DIRECT_THREADS).next_power_of_two().ilog2()
}

pub fn direct_grid(job: &Job, shape: Shape) -> [u32; 3] {
    let (bits, rows) = (width_bits(job), if shape == Shape::Point { 1 } else { COLUMN_ROWS });
    let down = (job.scores.height as u32).div_ceil(rows * (DIRECT_THREADS >> bits));
    [samples(job).div_ceil(1 << bits), down, 1]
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
/// addition for each piece, and a few operations for the pivot, the template's sums and the score.
pub fn longest_sum(job: &Job) -> usize {
    let (columns, rows) = (PIECE_COLUMNS as usize, TALL_BYTES as usize / job.row.score.bytes());
    // The rows that are left over after the full-height pieces take up to three shorter pieces.
    let pieces = job.template.width.div_ceil(columns) * (job.template.height / rows + 3);
    job.area().min(columns * rows) + pieces + 20
}

/// Returns the grid of [`Shape::Tensor`]. The blocks of a tile's channels are adjacent.
pub fn tensor_grid(job: &Job, tile: [u32; 2]) -> [u32; 3] {
    let [across, down] =
        [(job.scores.width as u32).div_ceil(tile[0]), (job.scores.height as u32).div_ceil(tile[1])];
    [across * job.row.layout.results() as u32, down, 1]
}

/// Floats have three digits, and integers one for each byte.
pub fn tensor_block(job: &Job) -> Block {
    let digits = job.row.element.bytes().min(3) as u32;
    Block { threads: TENSOR_THREADS, shared_bytes: TOTALS_BYTES + digits * DIGIT_BYTES }
}
