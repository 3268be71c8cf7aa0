//! The similarity of each window of two planes, in the form that `job::fidelity::definition` gives.
//!
//! The window is separable. Going down a strip, each row is filtered along its length once, and the
//! last eleven filtered rows are kept for the vertical pass.

use super::STRIP;
use super::plane::Plane;
use crate::host::vector::vectorised;
use crate::job::fidelity::definition::{OVERLAP, WINDOW};
use std::array;

const TAPS: usize = OVERLAP + 1;

/// The weighted means of the sum, of its square, of the difference and of its square.
type Moments = [[f64; STRIP]; 4];

/// Returns the mean of the windows' contrast-structure terms, each multiplied by its luminance term
/// if `has_luminance` is set. `visit(x, y, terms)` gets each run of those in a row.
pub fn mean(
    planes: [Plane; 2],
    [c1, c2]: [f64; 2],
    has_luminance: bool,
    mut visit: impl FnMut(usize, usize, &[f64]),
) -> f64 {
    let [width, height] = planes[0].size.map(|side| side - OVERLAP);
    let mut rows = [[[0.0; STRIP]; 4]; TAPS];
    let (mut moments, mut terms, mut totals) = (rows[0], [0.0; STRIP], [0.0; STRIP]);
    vectorised(
        #[inline(always)]
        || {
            for x in (0..width).step_by(STRIP) {
                let count = STRIP.min(width - x);
                for bottom in 0..height + OVERLAP {
                    along_row(&planes, x, bottom, count, &mut rows[bottom % TAPS]);
                    let Some(y) = bottom.checked_sub(OVERLAP) else { continue };
                    let under: [_; TAPS] = array::from_fn(|tap| &rows[(y + tap) % TAPS]);
                    for (index, moment) in moments.iter_mut().enumerate() {
                        filter(&mut moment[..count], |at, tap| under[tap][index][at]);
                    }
                    let [s, ss, d, dd] = &moments;
                    for at in 0..count {
                        let (of_s, of_d) = (s[at] * s[at], d[at] * d[at]);
                        let structure = term(variance(ss[at], of_s), variance(dd[at], of_d), c2);
                        let luminance = if has_luminance { term(of_s, of_d, c1) } else { [1.0; 2] };
                        terms[at] = structure[0] * luminance[0] / (structure[1] * luminance[1]);
                        totals[at] += terms[at];
                    }
                    visit(x, y, &terms[..count]);
                }
            }
        },
    );
    totals.iter().sum::<f64>() / (width * height) as f64
}

/// Filters row `y` for the `count` windows from column `x` on.
#[inline(always)]
fn along_row(planes: &[Plane; 2], x: usize, y: usize, count: usize, moments: &mut Moments) {
    let mut samples = [[0.0; STRIP + OVERLAP]; 4];
    let [s, ss, d, dd] = &mut samples;
    planes[0].read(x, y, &mut s[..count + OVERLAP]);
    planes[1].read(x, y, &mut d[..count + OVERLAP]);
    for at in 0..count + OVERLAP {
        (s[at], d[at]) = (s[at] + d[at], s[at] - d[at]);
        (ss[at], dd[at]) = (s[at] * s[at], d[at] * d[at]);
    }
    for (moment, samples) in moments.iter_mut().zip(&samples) {
        filter(&mut moment[..count], |at, tap| samples[at + tap]);
    }
}

/// Sets each of `means` to the weighted mean of `sample(its index, tap)` over the taps.
#[inline(always)]
fn filter(means: &mut [f64], sample: impl Fn(usize, usize) -> f64) {
    for (at, mean) in means.iter_mut().enumerate() {
        let both = |tap: usize| WINDOW[tap] * (sample(at, tap) + sample(at, OVERLAP - tap));
        *mean = (both(0) + both(1) + both(2)) + (both(3) + both(4) + WINDOW[5] * sample(at, 5));
    }
}

/// Rounding may leave the difference just below 0. Unlike `max`, `abs` keeps a NaN.
#[inline(always)]
fn variance(mean_square: f64, squared_mean: f64) -> f64 {
    (mean_square - squared_mean).abs()
}

/// The numerator and the denominator of a term.
#[inline(always)]
fn term(of_sum: f64, of_difference: f64, constant: f64) -> [f64; 2] {
    let common = of_sum + 2.0 * constant;
    [common - of_difference, common + of_difference]
}
