//! The shapes of the matching kernels' work. The times are from an H100.

/// A block's threads, and the samples across its tile.
pub const TILE_WIDTH: u32 = 128;

/// The bytes of floats that a thread of a tall kernel holds of one sum: 16 rows, or 8 of doubles.
pub const TALL_BYTES: u32 = 64;

/// The rows that a thread of a short kernel holds.
pub const SHORT_ROWS: u32 = 4;

/// The most columns of the template that a block stages at once. With four channels, each thread
/// stages one.
pub const PIECE_COLUMNS: u32 = TILE_WIDTH / 4;

/// Tall tiles are used where they are at least this share of the multiprocessors. Norm_32f_C1R with
/// 32x32, tall and short: 23 and 15 us at 23%, 23 and 23 at 55%, 23 and 28 at 94%.
pub const LEAST_TALL_PERCENT: u64 = 60;

/// With a template of at most this area, a block takes several tiles to spread the cost of its
/// start. NormLevel_32f_C3R at 2048x2048 with 3x3: 145 us with 1 each, 117 with 4, 114 with 8, 124
/// with 16.
pub const SMALL_AREA: usize = 256;
pub const MOST_TILES_EACH: u64 = 8;

/// It takes no more than leave this many times as many blocks as the GPU holds. Norm_32f_C3R at
/// 2048x2048 with 8x8: 77 us with 12, 73 with 6 or 3, 87 with 1.5.
pub const FEWEST_WAVES: u64 = 4;

/// Each window has a block of its own only if the template's sides are at least this long. With
/// 16x16 it saves at most 5 us.
pub const LEAST_SINGLE_SIDE: usize = 24;

/// And only if that makes at most this many blocks for each multiprocessor: the second number is
/// for a template of [`LARGE_AREA`] or more. Norm_32f_C1R, single and in tiles: with 32x32, 8 and
/// 15 us at 31 and 17 and 15 at 70; with 256x256, 667 and 873 us at 70 and 1,184 and 878 at 124.
pub const MOST_SINGLE_BLOCKS: [usize; 2] = [40, 72];
pub const LARGE_AREA: usize = 64 * 64;

/// The rows that a thread of such a block loads at once, and the block's most warps.
pub const SINGLE_BATCH: u32 = 8;
pub const MOST_SINGLE_WARPS: u32 = 16;
