//! The regions of a call. Kernels get these types through cbindgen.

/// Rows of pixels, and perhaps a mask for them. It has the layout of `RnppiRegion`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Region {
    pub origin: usize,
    /// It is 0 if there is no mask.
    pub mask: usize,
    pub step: i32,
    pub mask_step: i32,
    pub width: i32,
    pub height: i32,
}

/// Where the regions of a call are. If there is neither list, `image` is the only region.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Regions {
    /// It has been checked, and may be empty.
    pub image: Region,
    /// The address of `NppiRect`s, which are still to be clipped to `image`, or 0.
    pub rects: usize,
    /// The address of `Region`s, which are still to be checked, or 0.
    pub descriptors: usize,
    /// From 1 to `i32::MAX`.
    pub count: u32,
}
