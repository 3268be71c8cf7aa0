//! What Rust passes to the quality metrics' kernels.

use crate::gpu::params::Image;
use rnpp_catalog::quality::Metric;

pub const MOST_SCALES: usize = 5;

/// The results across a warp of the low-pass filter: four from each lane but the outer two.
pub const LOW_PASS_COLUMNS: u32 = 120;

/// The rows of the next scale that a halving block computes: those under one row of the last scale.
pub const HALVE_ROWS: u32 = 8;

/// It has the layout of `NppiBufferDescriptor`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Scratch {
    pub origin: usize,
    pub bytes: i32,
}

/// The pairs of a call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Batch {
    /// The one pair of a call without lists. In any call, their size is the ROI.
    pub images: [Image; 2],
    pub scratch: Scratch,
    /// Null, or `count` descriptors each.
    pub image_lists: [*const Image; 2],
    pub scratch_list: *const Scratch,
    pub count: u32,
    pub own_sizes: bool,
    pub channels: u32,
    pub metric: Metric,
    /// The factor by which the sources are downsampled to give the first scale.
    pub first_factor: u32,
    pub scores: *mut f32,
}

/// How blocks cover a scale of the largest pair: in bands of `rows`, each cut into `strips`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Tiling {
    pub strips: u32,
    pub rows: u32,
}

#[repr(C)]
pub struct ShrinkParams {
    pub batch: Batch,
    pub tiling: Tiling,
    /// The results across a strip.
    pub columns: u32,
}

/// MS-SSIM*'s low-pass filter, and the separable one that is nearest to it.
#[repr(C)]
pub struct LowPass {
    pub weights: [[f32; 5]; 5],
    /// By how much all 81 add up to more than 1.
    pub surplus: f32,
    /// The share of that sum in a row or a column, by its distance from the centre.
    pub shares: [f32; 5],
    /// The shares beyond each distance, on one side.
    pub tails: [f32; 4],
}

#[repr(C)]
pub struct LowPassParams {
    pub batch: Batch,
    /// The scale that is read. The tiling is of the next one, which is written.
    pub scale: u32,
    pub tiling: Tiling,
    pub filter: LowPass,
}

#[repr(C)]
pub struct ScoreParams {
    pub batch: Batch,
    /// The grid's blocks take the scales in order, and these are the blocks at which each scale
    /// ends. A scale that another launch scores has none.
    pub ends: [u32; MOST_SCALES],
    /// Each scale is covered in bands of `rows`, which are cut into this many strips.
    pub strips: [u32; MOST_SCALES],
    pub rows: u32,
    /// Whether to write WMSSSIM's next scale too. The launch then scores only one.
    pub halves: bool,
    pub window: [f32; 6],
    pub exponents: [f32; MOST_SCALES],
}

#[repr(C)]
pub struct HalveParams {
    pub batch: Batch,
    /// The scale that is read.
    pub scale: u32,
    /// The blocks across a plane of the largest pair.
    pub strips: u32,
}

#[repr(C)]
pub struct CombineParams {
    pub batch: Batch,
    /// The rows in a band of each scale.
    pub rows: [u32; MOST_SCALES],
    pub exponents: [f32; MOST_SCALES],
}

/// What a launch of the MSE and PSNR kernel does with its partial sums.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum Handover {
    /// Each pair has one block, which writes its scores.
    Direct,
    /// They go to scratch, and the block that ends last writes all scores.
    ToLastBlock,
    /// They go to scratch.
    ToNextLaunch,
    /// It only reads them from there, and writes all scores.
    FromScratch,
}

#[repr(C)]
pub struct ErrorParams {
    pub batch: Batch,
    /// The number of blocks for each pair.
    pub blocks: u32,
    pub handover: Handover,
    pub counter: u32,
}
