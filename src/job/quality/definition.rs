//! The numbers that define the similarities, for both backends.
//!
//! Where a window is nearly flat, its variance in floats is mostly rounding error, and MS-SSIM*
//! divides by it. So the last bit of each weight shows in the scores, and these are the weights
//! that reproduce NPP's.

use rnpp_catalog::quality::Metric;

/// The weight of each scale, finest first.
pub const EXPONENTS: [f32; 5] = [0.0448, 0.2856, 0.3001, 0.2363, 0.1333];

/// A quarter of the 9/7 wavelet's low-pass filter, from its corner to its centre, to six decimals.
/// It is symmetric, but that rounding leaves it not quite separable.
pub const LOW_PASS: [[f32; 5]; 5] = [
    [0.000714, -0.000450, -0.002090, 0.007132, 0.016114],
    [-0.000450, 0.000283, 0.001316, -0.004490, -0.010146],
    [-0.002090, 0.001316, 0.006115, -0.020867, -0.047149],
    [0.007132, -0.004490, -0.020867, 0.071207, 0.160885],
    [0.016114, -0.010146, -0.047149, 0.160885, 0.363505],
];

/// Half of the Gaussian window of sigma 1.5, from its edge to its centre.
pub fn window(metric: Metric) -> [f32; 6] {
    if metric == Metric::MsSsim {
        // To eight decimals.
        [0.00102838, 0.00759876, 0.03600077, 0.10936069, 0.21300554, 0.26601171]
    } else {
        [0.0010283801, 0.007598758, 0.036000773, 0.10936069, 0.21300554, 0.26601171]
    }
}

/// The pixels on each side of a scale that get no window. Where there are none, windows reach
/// past the edges, which are repeated.
pub fn margin(metric: Metric) -> usize {
    if metric == Metric::MsSsim { 5 } else { 0 }
}

/// The least width and height that a metric takes.
pub fn least_side(metric: Metric) -> usize {
    match metric {
        Metric::MsSsim => 176,
        Metric::WmsSsim => 16,
        _ => 0,
    }
}

/// How many scales a metric puts windows on.
pub fn scale_count(metric: Metric) -> usize {
    match metric {
        Metric::Mse | Metric::Psnr => 0,
        Metric::Ssim => 1,
        Metric::MsSsim | Metric::WmsSsim => EXPONENTS.len(),
    }
}

/// What the sources are shrunk by to give the first scale.
pub fn first_factor(metric: Metric, [width, height]: [usize; 2]) -> usize {
    if metric == Metric::Ssim { ((width.min(height) + 128) / 256).max(1) } else { 1 }
}

/// A side after shrinking. It gains a pixel if it was odd, whatever the factor.
pub fn shrunk(side: usize, factor: usize) -> usize {
    if factor == 1 { side } else { side / factor + side % 2 }
}
