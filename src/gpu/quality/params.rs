//! What Rust passes to the quality metrics' kernels.

use crate::gpu::params::Image;
use rnpp_catalog::quality::Metric;

pub const MOST_SCALES: usize = 5;

/// The results across a warp of the low-pass filter: four from each lane but the outer two.
pub const LOW_PASS_COLUMNS: u32 = 120;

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
    pub scale: u32,
    pub is_last: bool,
    pub tiling: Tiling,
    pub window: [f32; 6],
    pub exponent: f32,
}

#[repr(C)]
pub struct CombineParams {
    pub batch: Batch,
    pub tilings: [Tiling; MOST_SCALES],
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
