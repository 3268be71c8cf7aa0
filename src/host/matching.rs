//! Template matching in doubles, which hold the sums of bytes exactly.

use crate::ops::matching::{Image, Job};
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;

/// The windows that are summed side by side, and the most columns of the template at a time.
const STRIP: usize = 64;

/// Writes the job's scores.
///
/// # Safety
/// Its images are in host memory.
pub unsafe fn score(job: &Job) {
    let Job { row, source, template, scores, .. } = *job;
    let [left, above] = [template.width, template.height].map(|side| row.extent.margin(side));
    for channel in 0..row.layout.results() {
        let [source, template] =
            [source, template].map(|image| Channel { image, element: row.element, channel });
        let pattern = Pattern::new(template, row.measure);
        for y in 0..scores.height {
            for x in (0..scores.width).step_by(STRIP) {
                let count = STRIP.min(scores.width - x);
                let corner = [x.wrapping_sub(left), y.wrapping_sub(above)];
                let strip = Strip::new(&source, corner, count, &pattern, row.measure);
                for at in 0..count {
                    let index = (x + at) * row.layout.channels() + channel;
                    // SAFETY: this is a sample of the scores, which the caller vouches for.
                    unsafe {
                        store(job, scores.plane.row(y), index, strip.score(at, &pattern, job))
                    };
                }
            }
        }
    }
}

/// One channel of an image in host memory. Only [`score`] makes them.
struct Channel {
    image: Image,
    element: Type,
    channel: usize,
}

impl Channel {
    /// The samples from (`x`, `y`) on, with zeros outside the image. Places before it have wrapped.
    fn read(&self, x: usize, y: usize, samples: &mut [f64]) {
        match self.element {
            Type::U8 => self.read_as::<u8>(x, y, samples),
            Type::S8 => self.read_as::<i8>(x, y, samples),
            Type::U16 => self.read_as::<u16>(x, y, samples),
            Type::F32 => self.read_as::<f32>(x, y, samples),
            _ => self.read_as::<f64>(x, y, samples),
        }
    }

    fn read_as<T: Into<f64>>(&self, x: usize, y: usize, samples: &mut [f64]) {
        let Image { plane, width, height } = self.image;
        for (offset, sample) in samples.iter_mut().enumerate() {
            let x = x.wrapping_add(offset);
            *sample = if x < width && y < height {
                let pixel = (plane.row(y) + x * plane.pixel_bytes) as *const T;
                // SAFETY: the pixel is in the image, which is aligned host memory.
                unsafe { pixel.add(self.channel).read() }.into()
            } else {
                0.0
            };
        }
    }

    /// Calls `visit` with each piece of each row, less `pivot`, and where it starts.
    fn pieces(&self, pivot: f64, mut visit: impl FnMut([usize; 2], &[f64])) {
        let mut samples = [0.0; STRIP];
        for y in 0..self.image.height {
            for x in (0..self.image.width).step_by(STRIP) {
                let samples = &mut samples[..STRIP.min(self.image.width - x)];
                self.read(x, y, samples);
                samples.iter_mut().for_each(|sample| *sample -= pivot);
                visit([x, y], samples);
            }
        }
    }
}

/// A channel of the template, and its sums. For a coefficient it and each window are measured from
/// their first samples, so that an offset costs no precision and a flat one has no variance at all.
struct Pattern {
    samples: Channel,
    pivot: f64,
    values: f64,
    squares: f64,
}

impl Pattern {
    fn new(samples: Channel, measure: Measure) -> Pattern {
        let (mut pivot, mut values, mut squares) = ([0.0], 0.0, 0.0);
        if measure == Measure::Coefficient {
            samples.read(0, 0, &mut pivot);
        }
        samples.pieces(pivot[0], |_, piece| {
            values += piece.iter().sum::<f64>();
            squares += piece.iter().map(|value| value * value).sum::<f64>();
        });
        Pattern { samples, pivot: pivot[0], values, squares }
    }
}

/// The sums of windows that lie side by side.
struct Strip {
    pivots: [f64; STRIP],
    /// Of the products with the template, or of the squared differences from it.
    main: [f64; STRIP],
    values: [f64; STRIP],
    squares: [f64; STRIP],
}

impl Strip {
    fn new(
        source: &Channel,
        [x, y]: [usize; 2],
        count: usize,
        pattern: &Pattern,
        measure: Measure,
    ) -> Strip {
        let zeros = [0.0; STRIP];
        let mut strip = Strip { pivots: zeros, main: zeros, values: zeros, squares: zeros };
        if measure == Measure::Coefficient {
            source.read(x, y, &mut strip.pivots[..count]);
        }
        let mut under = [0.0; 2 * STRIP];
        pattern.samples.pieces(pattern.pivot, |[left, top], taps| {
            let under = &mut under[..count + taps.len() - 1];
            source.read(x.wrapping_add(left), y.wrapping_add(top), under);
            for (samples, &tap) in under.windows(count).zip(taps) {
                if measure == Measure::Distance {
                    strip.add(samples, |value| (value - tap) * (value - tap));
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

    fn score(&self, at: usize, pattern: &Pattern, job: &Job) -> f64 {
        let (main, values, squares) = (self.main[at], self.values[at], self.squares[at]);
        match job.row.measure {
            Measure::Products => main,
            Measure::Correlation | Measure::Distance => {
                main / (squares.sqrt() * pattern.squares.sqrt())
            }
            Measure::Coefficient => {
                let count = job.area() as f64;
                let spread = |values: f64, squares: f64| (count * squares - values * values).sqrt();
                let own = spread(pattern.values, pattern.squares);
                let both = own * spread(values, squares);
                if both != 0.0 {
                    (count * main - values * pattern.values) / both
                } else if own != 0.0 && !has_exact_mean(job, self.pivots[at]) {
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

/// # Safety
/// `row` is a row of the job's scores in host memory, with a sample at `index`.
unsafe fn store(job: &Job, row: usize, index: usize, score: f64) {
    let byte = || {
        // A score is cut to a whole number unless it is scaled up. One that is within rounding of
        // the next whole number counts as that, so a perfect match is 1.
        let scale = f64::from(job.byte_scale);
        let kept = if scale > 1.0 { score } else { (score + score / f64::from(1 << 20)).trunc() };
        (kept * scale).round_ties_even() as u8
    };
    // SAFETY: the caller vouches for the place.
    unsafe {
        match job.row.score {
            Type::U8 => (row as *mut u8).add(index).write(byte()),
            Type::F32 => (row as *mut f32).add(index).write(score as f32),
            _ => (row as *mut f64).add(index).write(score),
        }
    }
}
