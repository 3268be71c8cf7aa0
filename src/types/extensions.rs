//! The C types that NPP lacks. `rnpp_image_functions.h` declares them.

use super::{Npp8u, Npp32f, Npp64f, Npp64s, NppiPoint, NppiPoint32f, NppiSize};
use std::ffi::{c_int, c_void};

/// One region of a batch, which may be of any image.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RnppiRegion {
    /// Its first pixel.
    pub pSrc: *const c_void,
    /// Its mask, whose zeros leave pixels out, or NULL.
    pub pMask: *const Npp8u,
    pub nSrcStep: c_int,
    pub nMaskStep: c_int,
    pub oSize: NppiSize,
}

/// The statistics of one channel of a region. Without pixels, nSum is 0, the other numbers are NaN
/// and the points are (-1, -1).
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RnppiStatistics {
    pub nMin: Npp64f,
    pub nMax: Npp64f,
    pub nSum: Npp64f,
    pub nMean: Npp64f,
    /// The standard deviation of the population.
    pub nStdDev: Npp64f,
    /// The number of pixels that were counted.
    pub nPixels: Npp64s,
    /// The place of the first minimum, in row-major order.
    pub oMinPoint: NppiPoint,
    /// The place of the first maximum, in row-major order.
    pub oMaxPoint: NppiPoint,
}

/// A place at which a template was found. If none was, oPlace is (-1, -1) and nScore is NaN.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RnppiMatch {
    /// The top left corner of the window.
    pub oPlace: NppiPoint,
    pub nScore: Npp32f,
    /// That corner, refined to a fraction of a pixel.
    pub oSubPixel: NppiPoint32f,
}
