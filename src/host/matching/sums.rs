//! The sums of the template and of windows, and the scores that are made from them.

use super::{Channel, STRIP};
use crate::job::matching::Job;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;

/// A channel of the template, and its sums. For a coefficient it and each window are measured from
/// their first samples, so that an offset costs no precision and a flat one has no variance at all.
pub struct Pattern {
    samples: Channel,
    pivot: f64,
    values: f64,
    squares: f64,
}

impl Pattern {
    pub fn new(samples: Channel, measure: Measure) -> Pattern {
        let (mut pivot, mut values, mut squares) = ([0.0], 0.0, 0.0);
        if measure == Measure::Coefficient {
            samples.read(0, 0, &mut pivot);
        }
        // These are added in the order of a window's, so that a copy of the template scores 1.
        samples.pieces(pivot[0], |_, piece| {
            for value in piece {
                values += value;
                squares += value * value;
            }
        });
        Pattern { samples, pivot: pivot[0], values, squares }
    }
}

/// The sums of windows that lie side by side.
pub struct Strip {
    pivots: [f64; STRIP],
    /// Of the products with the template, or of the squared differences from it.
    main: [f64; STRIP],
    values: [f64; STRIP],
    squares: [f64; STRIP],
    /// The scale in which the source was read.
    scale: f64,
}

impl Strip {
    pub fn new(
        source: &Channel,
        [x, y]: [usize; 2],
        count: usize,
        pattern: &Pattern,
        measure: Measure,
    ) -> Strip {
        let zeros = [0.0; STRIP];
        let mut strip = Strip {
            pivots: zeros,
            main: zeros,
            values: zeros,
            squares: zeros,
            scale: source.scale,
        };
        if measure == Measure::Coefficient {
            source.read(x, y, &mut strip.pivots[..count]);
        }
        // A difference needs both in one scale: the smaller.
        let common = source.scale.min(pattern.samples.scale);
        let [of_source, of_tap] = [source.scale, pattern.samples.scale].map(|scale| common / scale);
        let mut under = [0.0; 2 * STRIP];
        pattern.samples.pieces(pattern.pivot, |[left, top], taps| {
            let under = &mut under[..count + taps.len() - 1];
            source.read(x.wrapping_add(left), y.wrapping_add(top), under);
            for (samples, &tap) in under.windows(count).zip(taps) {
                if measure == Measure::Distance {
                    strip.add(samples, |value| (value * of_source - tap * of_tap).powi(2));
                } else {
                    strip.add(samples, |value| value * tap);
                }
            }
        });
        strip
    }

    fn add(&mut self, samples: &[f64], term: impl Fn(f64) -> f64) {
        for (at, sample) in samples.iter().enumerate().take(STRIP) {
            let value = sample - self.pivots[at];
            self.main[at] += term(value);
            self.values[at] += value;
            self.squares[at] += value * value;
        }
    }

    /// Whether the squares of a window or the template may have overflowed or underflowed.
    pub fn may_be_out_of_range(&self, at: usize, pattern: &Pattern) -> bool {
        [self.squares[at], pattern.squares].iter().any(|squares| !(1e-120..1e120).contains(squares))
    }

    pub fn score(&self, at: usize, pattern: &Pattern, job: &Job) -> f64 {
        let (main, values, squares) = (self.main[at], self.values[at], self.squares[at]);
        // NPP's formula in its precision, which makes the scores of bytes bit-identical to NPP's.
        let normalised = || match job.row.element.bytes() {
            1 => f64::from(main as f32 / (squares as f32 * pattern.squares as f32).sqrt()),
            _ => main / (squares * pattern.squares).sqrt(),
        };
        match job.row.measure {
            Measure::Products => main,
            Measure::Correlation => normalised().clamp(-1.0, 1.0),
            Measure::Distance => {
                let (own, theirs) = (self.scale, pattern.samples.scale);
                normalised() * (own.max(theirs) / own.min(theirs))
            }
            Measure::Coefficient => {
                let count = job.area() as f64;
                let own = count * pattern.squares - pattern.values * pattern.values;
                let both = own * (count * squares - values * values);
                if both != 0.0 {
                    ((count * main - values * pattern.values) / both.sqrt()).clamp(-1.0, 1.0)
                } else if own != 0.0 && !has_exact_mean(job, self.pivots[at] / self.scale) {
                    0.0
                } else if job.row.score == Type::F64 {
                    f64::MAX
                } else {
                    f32::MAX.into()
                }
            }
        }
    }
}

/// Whether NPP finds no variance in a flat window at this level. Where its mean is off by a
/// rounding, its coefficient is near 0 instead of the greatest value.
fn has_exact_mean(job: &Job, level: f64) -> bool {
    let area = job.area() as f64;
    let mean = (level * area) as f32 * area.recip() as f32;
    let survives = job.row.score == Type::F64 || f64::from(mean) == level;
    level.fract() == 0.0 && level.abs() * area <= job.most_exact_sum() && survives
}
