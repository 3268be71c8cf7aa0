//! Scores as *ranks*: 31-bit integers that are higher for a better score, and lose none of its
//! bits. A window without a score has the rank 0. `cuda/find/ranks.cuh` does the same on the GPU.

use super::params::{MIDDLE_RANK, PERFECT_RANK};
use rnpp_catalog::find::Measure;

/// A coefficient must be in [-1, 1] and a distance must not be negative, unless it is NaN.
pub fn of_score(measure: Measure, score: f32) -> u32 {
    let size = score.abs().to_bits();
    match measure {
        _ if !score.is_finite() => 0,
        Measure::Coefficient if score < 0.0 => MIDDLE_RANK - size,
        Measure::Coefficient => MIDDLE_RANK + size,
        Measure::Distance => PERFECT_RANK - size,
    }
}

/// The rank must not be 0.
pub fn to_score(measure: Measure, rank: u32) -> f32 {
    match measure {
        Measure::Coefficient if rank < MIDDLE_RANK => -f32::from_bits(MIDDLE_RANK - rank),
        Measure::Coefficient => f32::from_bits(rank - MIDDLE_RANK),
        Measure::Distance => f32::from_bits(PERFECT_RANK - rank),
    }
}

/// The lowest rank that a threshold admits. Either infinity admits every score.
pub fn of_threshold(measure: Measure, threshold: f32) -> u32 {
    match measure {
        _ if !threshold.is_finite() => 1,
        Measure::Coefficient if threshold <= 1.0 => of_score(measure, threshold.max(-1.0)),
        Measure::Distance if threshold >= 0.0 => of_score(measure, threshold),
        _ => PERFECT_RANK + 1,
    }
}
