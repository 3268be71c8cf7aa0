//! Template matching. It computes in doubles, which represent the sums of 8-bit samples exactly.
//!
//! Small templates and doubles are summed sample by sample (`sums`). Otherwise the products come
//! from Fourier transforms (`spectra`), and the other sums from running sums (`tile`).

mod channel;
mod fourier;
mod spectra;
mod sums;
mod terms;
mod tile;

pub use terms::{Terms, add_terms, template_energy};

use crate::job::matching::Job;
use channel::Channel;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;
use spectra::Spectra;
use std::cell::Cell;
use std::ops::Range;
use sums::{Pattern, Strip, Window};

/// The number of horizontally adjacent windows that are summed together. It is also the greatest
/// number of the template's columns that are read at a time.
const STRIP: usize = 64;

/// Writes the job's scores.
///
/// # Safety
/// The job's images must be host memory.
pub unsafe fn score(job: &Job) {
    // SAFETY: the two functions have the same contract.
    unsafe { each_channel(job, None) }
}

/// Sums the windows. It adds them to `terms` if there are any, and otherwise writes their scores.
///
/// # Safety
/// The job's source and template must be host memory. Without `terms`, so must its scores.
unsafe fn each_channel(job: &Job, terms: Option<&[Cell<Terms>]>) {
    let (row, mut spectra) = (job.row, Spectra::new(job));
    for channel in 0..row.layout.results() {
        // SAFETY: both images are host memory by this function's contract, and the element type and
        // the channel come from the job's own catalog row.
        let [source, template] = [job.source, job.template]
            .map(|image| unsafe { Channel::new(image, row.element, channel) });
        // Only 64f samples can have squares that overflow or underflow a double.
        let can_be_extreme = row.element == Type::F64 && row.measure != Measure::Products;
        let scaled = || Pattern::new(template.scaled([0, 0], job.template.size()), row.measure);
        let (pattern, scaled) = (Pattern::new(template, row.measure), can_be_extreme.then(scaled));
        let search = Search { job, channel, source, pattern, scaled, terms };
        match &mut spectra {
            Some(spectra) => spectra.score(&search),
            None => (0..job.scores.height).for_each(|y| search.directly(0..job.scores.width, y)),
        }
    }
}

/// One channel of a job whose images are host memory.
struct Search<'a> {
    job: &'a Job,
    channel: usize,
    source: Channel,
    pattern: Pattern,
    /// The template with rescaled samples, for windows whose squares may overflow or underflow.
    scaled: Option<Pattern>,
    /// Where the windows are added up, if their scores are not wanted.
    terms: Option<&'a [Cell<Terms>]>,
}

impl Search<'_> {
    /// The top left corner in the source of the window that has its score at (`x`, `y`).
    fn corner(&self, x: usize, y: usize) -> [usize; 2] {
        let [left, above] = self.job.template.size().map(|side| self.job.row.border.margin(side));
        [x.wrapping_sub(left), y.wrapping_sub(above)]
    }

    /// Scores some windows of a row, sample by sample.
    fn directly(&self, columns: Range<usize>, y: usize) {
        let Search { job, source, pattern, .. } = self;
        for first in columns.clone().step_by(STRIP) {
            let (count, measure) = (STRIP.min(columns.end - first), job.row.measure);
            let strip = Strip::new(source, self.corner(first, y), count, pattern, measure);
            for (x, window) in (0..count).map(|at| (first + at, strip.window(at))) {
                match &self.scaled {
                    Some(scaled) if window.may_be_out_of_range(pattern) => {
                        let corner = self.corner(x, y);
                        let source = source.scaled(corner, job.template.size());
                        let window = Strip::new(&source, corner, 1, scaled, measure).window(0);
                        self.write(x, y, &window, scaled);
                    }
                    _ => self.write(x, y, &window, pattern),
                }
            }
        }
    }

    #[inline(always)]
    fn write(&self, x: usize, y: usize, window: &Window, pattern: &Pattern) {
        let job = self.job;
        match self.terms {
            Some(terms) => {
                terms[y * job.scores.width + x].update(|it| it.with(window, pattern, job))
            }
            None => self.write_score(x, y, window.score(pattern, job)),
        }
    }

    #[inline(always)]
    fn write_score(&self, x: usize, y: usize, score: f64) {
        let Job { row, scores, .. } = self.job;
        assert!(self.terms.is_none() && x < scores.width && y < scores.height);
        // SAFETY: the pixel is inside the scores, which are host memory and have this channel.
        unsafe { store(self.job, scores.row(y), x * row.layout.channels() + self.channel, score) }
    }
}

/// # Safety
/// `row` must be the address of a row of the job's scores in host memory, and `index` must be
/// inside that row.
#[inline(always)]
unsafe fn store(job: &Job, row: usize, index: usize, score: f64) {
    let byte = || {
        // Unless the scale factor is negative, the score is truncated before it is scaled. A score
        // within one part in 2^20 of the next integer counts as that integer.
        let scale = f64::from(job.byte_scale);
        let kept = if scale > 1.0 { score } else { (score + score / f64::from(1 << 20)).trunc() };
        (kept * scale).round_ties_even() as u8
    };
    // SAFETY: the sample is writable by this function's contract, and each arm writes the job's
    // score type.
    unsafe {
        match job.row.score {
            Type::U8 => (row as *mut u8).add(index).write(byte()),
            Type::F32 => (row as *mut f32).add(index).write(score as f32),
            _ => (row as *mut f64).add(index).write(score),
        }
    }
}
