//! What Rust passes to the kernels of the standard metrics. They all take the same parameters.

use crate::gpu::params::Image;
use crate::job::fidelity::MOST_SCALES;

/// One scale of every pair. The offsets count bytes from the start of a pair's scratch.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Scale {
    pub width: u32,
    pub height: u32,
    /// The scoring blocks across a channel.
    pub strips: u32,
    /// The blocks of each channel, and so the number of its partial sums.
    pub blocks: u32,
    /// The scoring blocks take the scales in order, and this is the first one of this scale.
    pub first_block: u32,
    pub exponent: f32,
    pub sums: usize,
    pub planes: usize,
}

#[repr(C)]
pub struct Params {
    /// The one pair of a call without lists.
    pub images: [Image; 2],
    /// Null, or a descriptor for each pair.
    pub lists: [*const Image; 2],
    /// Its origin is 0 if there is none.
    pub map: Image,
    pub scores: *mut f32,
    /// It is aligned.
    pub scratch: usize,
    pub pair_bytes: usize,
    pub scales: [Scale; MOST_SCALES],
    pub scale_count: u32,
    pub pairs: u32,
    pub channels: u32,
    /// 1 for 8u, 2 for 16u, and 4 for 32f.
    pub element_bytes: u32,
    /// The rows of windows that a scoring block takes.
    pub band_rows: u32,
    /// The power of two that brings the data range to between 1 and 2. Samples are multiplied by it,
    /// so that their squares neither overflow nor underflow, whatever the range.
    pub gain: f32,
    /// The data range, times the gain.
    pub range: f32,
    /// Twice C1 and twice C2, for that range.
    pub constants: [f32; 2],
    pub window: [f32; 6],
    pub is_psnr: bool,
}
