//! What an output holds. The library and its kernels share this type.

/// The last step of a reduction, which turns an operator's total into one output. It is a
/// run-time value, so that functions which differ only in it share a kernel.
#[repr(u8)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statistic {
    /// The total itself. A maximum over elements that are all NaN is NaN.
    #[default]
    Total,
    /// The total itself, except that a maximum over no elements, or over only NaNs, is 0.
    TotalOrZero,
    /// The total divided by the number of pixels.
    Mean,
    /// The total's square root.
    Root,
    /// The peak signal-to-noise ratio of 8-bit images, from their squared differences.
    Psnr,
    /// The standard deviation that divides by N.
    StdDev,
    /// The standard deviation that divides by N - 1.
    SampleStdDev,
    /// Wang and Bovik's universal quality index of two images, each taken as one window.
    Quality,
    Min,
    Max,
    /// The index of the first occurrence of a signal's minimum.
    MinIndex,
    MaxIndex,
    /// The x coordinate of the first occurrence of an image's minimum, in row-major order.
    MinX,
    MinY,
    MinPoint,
    MaxX,
    MaxY,
    MaxPoint,
}
