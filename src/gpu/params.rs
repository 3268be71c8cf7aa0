//! What all kernels share with Rust. cbindgen turns this file into their `params.h`.

/// The width of the widest load or store.
pub const VECTOR_BYTES: usize = 16;

/// Counters of blocks in each module.
pub const COUNTERS: usize = 4096;

/// It has the layout of `NppiImageDescriptor`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Image {
    pub origin: usize,
    pub step: i32,
    pub width: u32,
    pub height: u32,
}

/// The sides of a two-dimensional view were checked as `int`s, so they fit.
impl From<crate::job::Image> for Image {
    fn from(crate::job::Image { origin, step, width, height, .. }: crate::job::Image) -> Image {
        Image { origin, step, width: width as u32, height: height as u32 }
    }
}
