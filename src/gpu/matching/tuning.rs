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
/// 55%, and 23 and 28 at 94%. The second number applies to templates of fewer than 4 rows, whose
/// windows share few loads.
pub const LEAST_TALL_PERCENT: [u64; 2] = [60, 400];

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

/// The side of a tensor kernel's square tile of windows, and the threads that score it.
pub const TENSOR_SIDE: u32 = 64;
pub const TENSOR_THREADS: u32 = 256;

/// The columns of the template in one matrix product.
pub const STRIP_COLUMNS: u32 = 8;

/// The most strips, and steps of four rows, in a staged piece of the template. A 64x64 template is
/// then one piece, and a block for floats fits the 99 KiB of sm_86.
pub const PIECE_STRIPS: u32 = 9;
pub const PIECE_STEPS: u32 = 17;

/// The layout of one digit of a staged piece, in words.
pub const SOURCE_PITCH: u32 = 2 * TENSOR_SIDE;
pub const SOURCE_WORD_ROWS: u32 = PIECE_STEPS + TENSOR_SIDE / 4 - 1;
pub const PATTERN_PITCH: u32 = PIECE_STRIPS * STRIP_COLUMNS + 4;

/// The shared memory of a tensor kernel: for each digit, and for the tile's sums.
pub const DIGIT_BYTES: u32 =
    4 * (SOURCE_WORD_ROWS * SOURCE_PITCH + (PIECE_STEPS + 1) * PATTERN_PITCH);
pub const TOTALS_BYTES: u32 = 8 * TENSOR_SIDE * TENSOR_SIDE;

/// The longest side of a template for the tensor kernel: of integers, and of floats. Within them,
/// a row of bytes sums in 32 bits, and a window of floats in 64.
pub const MOST_TENSOR_SIDE: [usize; 2] = [1 << 14, 1 << 11];

/// The share of the documented error bound of 2e-5 that fixed point may use.
#[allow(dead_code, reason = "only the kernels read it")]
pub const MOST_FIXED_POINT_ERROR: f32 = 1.9e-5;

/// The most marked windows of a tall tile that are scored one by one. That is 1/32 of the tile, and
/// a block for each window takes about 20 times as long for each tap as a tile does.
#[allow(dead_code, reason = "only the kernels read it")]
pub const MOST_SINGLE_MENDS: u32 = 64;

/// The greatest number of 8-bit products whose sum is sure to fit in 32 bits.
pub const MOST_WORD_TERMS: usize = 1 << 16;

/// The threads in a block of the point and column kernels.
pub const DIRECT_THREADS: u32 = 128;

/// The windows of a thread in the column kernel. NormLevel_32f_C1R at 1920x1080 with 3x3 takes 12.6
/// us with 8, and 29.5 with 1.
pub const COLUMN_ROWS: u32 = 8;

/// The pixels of a row that a thread of the point kernel loads at once. Norm_32f_C1R at 16x16 with
/// 16x1 takes 1.7 us with 8, and 2.5 with 1.
pub const ROW_BATCH: u32 = 8;

/// The point kernel is used for up to this many scores on each multiprocessor. For Norm_32f_C1R
/// with 16x1, it and the tiles take 2.1 and 3.0 us at 470, and 5.1 and 4.5 at 2,300.
pub const MOST_POINT_LOAD: f32 = 600.0;

/// The like for the column kernel, where tiles suit the template too. For CrossCorrValid_32f_C1R
/// with 3x3, it and the tiles take 2.8 and 3.7 us at 2,300, and 8.2 and 7.4 at 15,700.
pub const MOST_COLUMN_LOAD: f32 = 4000.0;

/// The greatest areas with which the point and the column kernel sum about 512 terms at a time.
pub const MOST_POINT_AREA: usize = 512 * ROW_BATCH as usize;
pub const MOST_COLUMN_AREA: usize = 512;

/// Up to this area, a window's first sample is near enough to its mean to serve as the pivot. The
/// sums about it can be larger than those about the mean by at most this factor.
pub const MOST_ONE_PASS_AREA: usize = 25;
