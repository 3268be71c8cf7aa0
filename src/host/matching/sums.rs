//! Sums the samples of the template and of the windows, and computes the scores from those sums.

use super::{Channel, STRIP};
use crate::host::vector::vectorised;
use crate::job::matching::Job;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;

/// One channel of the template, with the sums of its samples and of their squares.
///
/// For the correlation coefficient, the template and each window have a pivot, their own first
/// sample, subtracted before they are summed. A large common offset then costs no precision, and a
/// flat template or window has a variance of exactly 0.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub samples: Channel,
    pub pivot: f64,
    pub values: f64,
    pub squares: f64,
}

impl Pattern {
    pub fn new(samples: Channel, measure: Measure) -> Pattern {
        let (mut pivot, mut values, mut squares) = ([0.0], 0.0, 0.0);
        if measure == Measure::Coefficient {
            samples.read(0, 0, &mut pivot);
        }
        // The samples are added in the same order as a window's, so that an exact copy of the
        // template scores exactly 1.
        samples.pieces(pivot[0], |_, piece| {
            for value in piece {
                values += value;
                squares += value * value;
            }
        });
        Pattern { samples, pivot: pivot[0], values, squares }
    }

    /// Its variance, times the square of its `count` of samples.
    #[inline(always)]
    fn spread(&self, count: f64) -> f64 {
        count * self.squares - self.values * self.values
    }
}

/// The sums of one window's samples, from each of which `pivot` was subtracted.
#[derive(Clone, Copy)]
pub struct Window {
    pub pivot: f64,
    /// The sum of products with the template, or for a distance the sum of squared differences
    /// from the template.
    pub main: f64,
    pub values: f64,
    pub squares: f64,
    /// The factor by which the source's samples were multiplied as they were read.
    pub scale: f64,
}

/// The sums of up to `STRIP` horizontally adjacent windows, taken sample by sample.
pub struct Strip {
    pivots: [f64; STRIP],
    main: [f64; STRIP],
    values: [f64; STRIP],
    squares: [f64; STRIP],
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
        // The source and the template may have different scales. They are brought to the smaller
        // one before they are subtracted.
        let common = source.scale.min(pattern.samples.scale);
        let [of_source, of_tap] = [source.scale, pattern.samples.scale].map(|scale| common / scale);
        let mut under = [0.0; 2 * STRIP];
        pattern.samples.pieces(pattern.pivot, |[left, top], taps| {
            let under = &mut under[..count + taps.len() - 1];
            source.read(x.wrapping_add(left), y.wrapping_add(top), under);
            vectorised(
                #[inline(always)]
                || {
                    for (samples, &tap) in under.windows(count).zip(taps) {
                        if measure == Measure::Distance {
                            strip.add(samples, |value| (value * of_source - tap * of_tap).powi(2));
                        } else {
                            strip.add(samples, |value| value * tap);
                        }
                    }
                },
            );
        });
        strip
    }

    #[inline(always)]
    fn add(&mut self, samples: &[f64], term: impl Fn(f64) -> f64) {
        for (at, sample) in samples.iter().enumerate().take(STRIP) {
            let value = sample - self.pivots[at];
            self.main[at] += term(value);
            self.values[at] += value;
            self.squares[at] += value * value;
        }
    }

    pub fn window(&self, at: usize) -> Window {
        let [pivot, main, values, squares] =
            [&self.pivots, &self.main, &self.values, &self.squares].map(|sums| sums[at]);
        Window { pivot, main, values, squares, scale: self.scale }
    }
}

impl Window {
    /// Whether the sum of squares of this window, or that of the template, is so large or so small
    /// that the score may be spoilt by overflow or underflow.
    pub fn may_be_out_of_range(&self, pattern: &Pattern) -> bool {
        [self.squares, pattern.squares].iter().any(|squares| !(1e-120..1e120).contains(squares))
    }

    /// There is none if the window or the template is flat. Each has `count` samples.
    #[inline(always)]
    pub fn coefficient(&self, pattern: &Pattern, count: f64) -> Option<f64> {
        let Window { main, values, squares, .. } = *self;
        let both = pattern.spread(count) * (count * squares - values * values);
        let coefficient = (count * main - values * pattern.values) / both.sqrt();
        (both != 0.0).then_some(coefficient.clamp(-1.0, 1.0))
    }

    #[inline(always)]
    pub fn score(&self, pattern: &Pattern, job: &Job) -> f64 {
        let Window { main, squares, .. } = *self;
        // For 8-bit sources this uses single precision, as NPP does, so that the scores are
        // bit-identical to NPP's.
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
                if let Some(coefficient) = self.coefficient(pattern, count) {
                    coefficient
                } else if pattern.spread(count) != 0.0
                    && !has_exact_mean(job, self.pivot / self.scale)
                {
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

/// Whether NPP computes the exact mean, and thus a variance of 0, for a flat window whose samples
/// all equal `level`. If it does, its coefficient is the type's greatest value. If its mean has a
/// rounding error, its coefficient is near 0.
fn has_exact_mean(job: &Job, level: f64) -> bool {
    let area = job.area() as f64;
    let mean = (level * area) as f32 * area.recip() as f32;
    let survives = job.row.score == Type::F64 || f64::from(mean) == level;
    level.fract() == 0.0 && level.abs() * area <= job.most_exact_sum() && survives
}
