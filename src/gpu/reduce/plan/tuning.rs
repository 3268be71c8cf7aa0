//! The tuning constants that only the host reads. Times are in microseconds on an H100, from
//! `benchmark run --rival`. They are for `nppiMinMax` unless another function is named.

/// The edge pixels that a thread loads if the grid has room, and there are bodies too. 8u C3 as a
/// 3840x2160 ROI takes 11.0, and 11.6 with 1.
pub const EDGE_PIXELS_PER_THREAD: u64 = 4;

/// A single block reduces an input of up to this many vectors or edge pixels. In a graph,
/// `nppsNorm_Inf_32f` of 8,192 elements then takes 1.49, and 1.91 in two blocks.
pub const LONE_BLOCK_LOADS: u64 = 2048;

/// The input must also have at most this many pixels, since the arithmetic for narrow elements
/// outweighs their loads. Signals of 2 to 24,000 elements take the same time with 32,768.
pub const LONE_BLOCK_PIXELS: u64 = 8192;

/// It must also have at most this many rows, since a multiprocessor loads scattered pixels one at a
/// time.
pub const LONE_BLOCK_ROWS: u64 = 256;

/// An input of up to this many pixels is all read pixel by pixel if it is one row, or if it has edges,
/// which then need not wait for its body. In a graph, `nppsSum_16s32s_Sfs` of 37 elements then takes 2.03
/// instead of 2.41, but one of 700 would take 2.66 instead of 2.30.
pub const TINY_PIXELS: usize = 512;

/// Blocks have half the usual threads if that takes each thread at most this many rounds. On warm
/// data in a graph, 168 mixed cases are 2.55 times as fast as NPP, 2.53 with 1, and 2.48 with no
/// such blocks.
pub const HALF_BLOCK_ROUNDS: u32 = 2;

/// A grid has several waves of blocks only if each thread still loads this many vectors. Waves slow
/// 8u C1 at 16384x16384 (87.5 with 32, against 86.9 with one wave), and speed up 16u C4 as a ROI of
/// that size (676 against 686).
pub const WAVE_VECTORS_PER_THREAD: u64 = 64;

/// Rows up to this width that have edges are read pixel by pixel, since their bodies share
/// memory sectors with their edges. 16u C4 as a 16x65535 ROI: 8.2, and 11.8 with bodies.
pub const NARROW_PIXELS: usize = 32;

/// When the blocks are divided between the bodies and the edges, an edge pixel counts as this many
/// vectors. The estimate is high on purpose, since edges that finish late delay the whole call.
pub const EDGE_WEIGHT: u64 = 2;

/// From this many vectors a thread on, a few edges go ahead of the bodies rather than take blocks
/// from them.
pub const LONG_BODY_VECTORS_PER_THREAD: u64 = 32;
