//! What a pair of images is scored by. The kernels share this file.

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Mse,
    Psnr,
    /// Structural similarity at one scale.
    Ssim,
    /// Rouse and Hemami's MS-SSIM*.
    MsSsim,
    /// Wang, Simoncelli and Bovik's MS-SSIM.
    WmsSsim,
}
