//! The tuning constants of template matching. The times are from an H100.

/// The threads in a block, which is also the width of its tile in samples.
pub const TILE_WIDTH: u32 = 128;

/// The bytes of registers in which a thread of a tall kernel accumulates one kind of sum. That is
/// 16 rows of floats, or 8 of doubles.
pub const TALL_BYTES: u32 = 64;

/// The rows that a thread of a short kernel holds.
pub const SHORT_ROWS: u32 = 4;

/// The most columns of the template that a block stages at once. With four channels, each thread
/// stages one.
pub const PIECE_COLUMNS: u32 = TILE_WIDTH / 4;

/// Tall tiles are used if their number is at least this percentage of the multiprocessors. For
/// Norm_32f_C1R with a 32x32 template, tall and short tiles take 23 and 15 us at 23%, 23 and 23 at
/// 55%, and 23 and 28 at 94%.
pub const LEAST_TALL_PERCENT: u64 = 60;

/// With a template of at most this area, a block takes several tiles to spread the cost of its
/// start. NormLevel_32f_C3R at 2048x2048 with 3x3: 145 us with 1 each, 117 with 4, 114 with 8, 124
/// with 16.
pub const SMALL_AREA: usize = 256;
pub const MOST_TILES_EACH: u64 = 8;

/// A block takes several tiles only as long as the grid still has this many waves of blocks.
/// Norm_32f_C3R at 2048x2048 with an 8x8 template takes 77 us with 12, 73 with 6 or 3, and 87 with
/// 1.5.
pub const FEWEST_WAVES: u64 = 4;

/// Each window has a block of its own only if the template's sides are at least this long. With
/// 16x16 it saves at most 5 us.
pub const LEAST_SINGLE_SIDE: usize = 24;

/// Each window has a block of its own only if that makes at most this many blocks for each
/// multiprocessor. The second number applies to a template of [`LARGE_AREA`] or more. For
/// Norm_32f_C1R with a 32x32 template, single windows and tiles take 8 and 15 us at 31 blocks, and
/// 17 and 15 at 70. With 256x256 they take 667 and 873 us at 70, and 1,184 and 878 at 124.
pub const MOST_SINGLE_BLOCKS: [usize; 2] = [40, 72];
pub const LARGE_AREA: usize = 64 * 64;

/// In a block that scores one window, each thread loads this many rows at once.
pub const SINGLE_BATCH: u32 = 8;
/// The most warps in such a block.
pub const MOST_SINGLE_WARPS: u32 = 16;
