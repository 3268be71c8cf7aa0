//! Template matching in doubles, which hold the sums of bytes exactly.

mod channel;
mod sums;

use crate::job::matching::Job;
use channel::Channel;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;
use sums::{Pattern, Strip};

/// The windows that are summed side by side, and the most columns of the template at a time.
const STRIP: usize = 64;

/// Writes the job's scores.
///
/// # Safety
/// Its images are in host memory.
pub unsafe fn score(job: &Job) {
    let Job { row, source, template, scores, .. } = *job;
    let size = [template.width, template.height];
    let [left, above] = size.map(|side| row.border.margin(side));
    for channel in 0..row.layout.results() {
        // SAFETY: the caller says that both are in host memory.
        let [source, template] =
            [source, template].map(|image| unsafe { Channel::new(image, row.element, channel) });
        let pattern = Pattern::new(template, row.measure);
        // The squares of other types stay far inside the range of doubles.
        let can_be_extreme = row.element == Type::F64 && row.measure != Measure::Products;
        let scaled =
            can_be_extreme.then(|| Pattern::new(template.scaled([0, 0], size), row.measure));
        for y in 0..scores.height {
            for x in (0..scores.width).step_by(STRIP) {
                let count = STRIP.min(scores.width - x);
                let corner = |at: usize| [(x + at).wrapping_sub(left), y.wrapping_sub(above)];
                let strip = Strip::new(&source, corner(0), count, &pattern, row.measure);
                for at in 0..count {
                    let score = match &scaled {
                        Some(scaled) if strip.may_be_out_of_range(at, &pattern) => {
                            let window = source.scaled(corner(at), size);
                            Strip::new(&window, corner(at), 1, scaled, row.measure)
                                .score(0, scaled, job)
                        }
                        _ => strip.score(at, &pattern, job),
                    };
                    let index = (x + at) * row.layout.channels() + channel;
                    // SAFETY: this is a sample of the scores, which the caller vouches for.
                    unsafe { store(job, scores.row(y), index, score) };
                }
            }
        }
    }
}

/// # Safety
/// `row` is a row of the job's scores in host memory, with a sample at `index`.
unsafe fn store(job: &Job, row: usize, index: usize, score: f64) {
    let byte = || {
        // A score is cut to a whole number unless it is scaled up. One that is within rounding of
        // the next whole number counts as that.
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
