//! The numbers that define the metrics, for both backends.
//!
//! Both compute a similarity from the sum s = a + b and the difference d = a - b of the images:
//!
//! ```text
//! luminance          = 1 - mean(d)² / ((mean(s)² + mean(d)²) / 2 + C1)
//! contrast-structure = 1 - var(d)   / ((var(s)   + var(d))   / 2 + C2)
//! ```
//!
//! These equal the published terms. They take four moments instead of five, and the moments of d are
//! exactly 0 for equal images, which therefore score exactly 1.

use super::params::{MOST_SCALES, TAPS};
pub use crate::job::quality::definition::EXPONENTS;
use rnpp_catalog::fidelity::Metric;

/// Half of the normalised Gaussian window of sigma 1.5, from its edge to its centre.
pub const WINDOW: [f64; 6] = [
    0.00102838008447911,
    0.007598758135239185,
    0.03600077212843083,
    0.10936068950970002,
    0.2130055377112537,
    0.26601172486179436,
];

/// A side has this many fewer windows than pixels.
pub const OVERLAP: usize = TAPS as usize - 1;

/// C1 and C2.
pub fn constants(data_range: f64) -> [f64; 2] {
    [0.01, 0.03].map(|share| share * data_range).map(|root| root * root)
}

/// The number of scales at which a metric compares the images.
pub fn scale_count(metric: Metric) -> usize {
    if metric == Metric::MsSsim { MOST_SCALES } else { 1 }
}

/// The least width and height that leave a window at each scale.
pub fn least_side(metric: Metric) -> usize {
    if metric == Metric::Psnr { 1 } else { (OVERLAP << (scale_count(metric) - 1)) + 1 }
}

/// The size of a scale. Each is half of the one before, where an odd side first gains a zero at its
/// start, as in pytorch-msssim.
pub fn size_at(scale: usize, roi: [usize; 2]) -> [usize; 2] {
    roi.map(|side| side.div_ceil(1 << scale))
}
