//! The job of template matching.

use super::Image;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Matching;

/// No image is empty, and the template is no larger than the source. Each side, and the bytes of
/// each row, fit an `int`.
pub struct Job {
    pub row: Matching,
    pub source: Image,
    pub template: Image,
    pub scores: Image,
    /// What a score is multiplied by to become a byte.
    pub byte_scale: f32,
}

impl Job {
    pub fn area(&self) -> usize {
        self.template.width * self.template.height
    }

    /// The greatest sum of a flat window of whole numbers whose mean NPP may find exactly. It
    /// multiplies by the area's reciprocal, and only its `Advanced` forms of 32f round the product
    /// before they use it.
    pub fn most_exact_sum(&self) -> f64 {
        let doubles = self.row.score == Type::F64;
        let digits = if doubles { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
        let can_be_exact = self.area().is_power_of_two() || self.row.advanced && !doubles;
        if can_be_exact { (1u64 << digits) as f64 } else { 0.0 }
    }
}
