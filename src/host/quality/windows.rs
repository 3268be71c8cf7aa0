//! The moments under a Gaussian window, and the terms that each similarity metric computes from
//! them.
//!
//! Every step of the moments is rounded exactly as in `cuda/quality/windows.cuh`.

use super::planes::Channel;
use crate::job::quality::definition::{margin, window};
use crate::job::quality::{self, CONTRAST_CONSTANT, LUMINANCE_CONSTANT};
use rnpp_catalog::quality::Metric;
use std::array;

const TAPS: usize = quality::TAPS as usize;

/// The number of columns that are buffered at a time.
const COLUMNS: usize = 128;

type Row = [f32; COLUMNS];

/// Returns the factor that one scale contributes to the score, which is a product over the scales.
pub fn factor(metric: Metric, images: [Channel; 2], exponent: f64, is_last: bool) -> f64 {
    let [width, height] = images[0].size.map(|side| side - 2 * margin(metric));
    let (half, overhang) = (window(metric), TAPS / 2 - margin(metric));
    let weights = array::from_fn(|tap| half[tap.min(TAPS - 1 - tap)]);
    let mut sums = [0.0; 3];
    for left in (0..width).step_by(COLUMNS + 1 - TAPS) {
        let across = (width - left).min(COLUMNS + 1 - TAPS);
        let mut rows = [[[0.0; COLUMNS]; 2]; TAPS];
        for y in 0..height + TAPS - 1 {
            for (row, image) in rows[y % TAPS].iter_mut().zip(&images) {
                for (x, pixel) in (left..).zip(&mut row[..across + TAPS - 1]) {
                    *pixel = image.at(x.saturating_sub(overhang), y.saturating_sub(overhang));
                }
            }
            let Some(top) = (y + 1).checked_sub(TAPS) else { continue };
            let moments =
                moments(&weights, array::from_fn(|tap| &rows[(top + tap) % TAPS]), across);
            for x in 0..across {
                let terms = terms(metric, moments.each_ref().map(|row| row[x]), exponent, is_last);
                sums = array::from_fn(|term| sums[term] + terms[term]);
            }
        }
    }
    let means = sums.map(|sum| sum / (width * height) as f64);
    if metric == Metric::MsSsim {
        means.iter().product::<f64>().abs().powf(exponent)
    } else {
        means[0]
    }
}

/// Emulates a fused multiply-add in double precision. Rounding twice makes it differ from a true
/// one in about one case in 2^29. `mul_add` would be a library call, because not every x86-64 CPU
/// has the FMA instruction.
fn fma(a: f32, b: f32, c: f32) -> f32 {
    (f64::from(a) * f64::from(b) + f64::from(c)) as f32
}

/// For each of `count` columns, sums over all taps the product of the two values that
/// `factors(tap, x)` returns.
fn fused_sums(count: usize, factors: impl Fn(usize, usize) -> (f32, f32)) -> Row {
    let mut sums = [0.0; COLUMNS];
    // Tap 1 comes first because, as in NPP, only its product is rounded on its own. All other
    // products are fused with their additions.
    for tap in [1, 0].into_iter().chain(2..TAPS) {
        for (x, sum) in sums[..count].iter_mut().enumerate() {
            let (factor, other) = factors(tap, x);
            *sum = fma(factor, other, *sum);
        }
    }
    sums
}

/// Returns the weighted means of `a`, `b`, `a * a`, `b * b` and `a * b` for `across` horizontally
/// adjacent windows, where `a` and `b` are the two images' pixels.
fn moments(weights: &[f32; TAPS], rows: [&[Row; 2]; TAPS], across: usize) -> [Row; 5] {
    let count = across + TAPS - 1;
    let weighted = |image: usize, tap: usize, x: usize| weights[tap] * rows[tap][image][x];
    let of_one = |image| array::from_fn(|x| (0..TAPS).map(|tap| weighted(image, tap, x)).sum());
    let of_two = |i, j: usize| fused_sums(count, |tap, x| (weighted(i, tap, x), rows[tap][j][x]));
    [of_one(0), of_one(1), of_two(0, 0), of_two(1, 1), of_two(0, 1)]
        .map(|columns: Row| fused_sums(across, |tap, x| (weights[tap], columns[x + tap])))
}

/// Returns the terms of one window, which the caller averages over all windows. For MS-SSIM* they
/// are the contrast, the structure and the luminance. The other metrics use only the first term.
/// Luminance is included only at the last scale.
fn terms(metric: Metric, [a, b, aa, bb, ab]: [f32; 5], exponent: f64, is_last: bool) -> [f64; 3] {
    let least = if metric == Metric::Ssim { f32::MIN } else { 0.0 };
    let [variance_a, variance_b] = [fma(-a, a, aa).max(least), fma(-b, b, bb).max(least)];
    let (covariance, variances) = (fma(-a, b, ab), variance_a + variance_b);
    let luminance = |constant: f32| {
        let squares = a * a + b * b + constant;
        if is_last && squares.is_normal() { (2.0 * a * b + constant) / squares } else { 1.0 }
    };
    if metric == Metric::MsSsim {
        let deviations =
            if variance_a == variance_b { variance_a } else { (variance_a * variance_b).sqrt() };
        let [contrast, structure] = match (variances.is_normal(), deviations.is_normal()) {
            (false, _) => [1.0, 1.0],
            (true, false) => [0.0, 0.0],
            (true, true) => [2.0 * deviations / variances, covariance / deviations],
        };
        return [contrast, structure, luminance(0.0)].map(f64::from);
    }
    let contrast = (2.0 * covariance.abs() + CONTRAST_CONSTANT) / (variances + CONTRAST_CONSTANT);
    let term = f64::from(contrast * luminance(LUMINANCE_CONSTANT));
    [if metric == Metric::Ssim { term } else { term.powf(exponent) }, 0.0, 0.0]
}
