//! Template matching. It computes in doubles, which represent the sums of 8-bit samples exactly.

mod channel;
mod sums;

use crate::job::matching::Job;
use channel::Channel;
use rnpp_catalog::Type;
use rnpp_catalog::matching::Measure;
use sums::{Pattern, Strip};

/// The number of horizontally adjacent windows that are summed together. It is also the greatest
/// number of the template's columns that are read at a time.
const STRIP: usize = 64;

/// Writes the job's scores.
///
/// # Safety
/// The job's images must be host memory.
pub unsafe fn score(job: &Job) {
    let Job { row, source, template, scores, .. } = *job;
    let size = [template.width, template.height];
    let [left, above] = size.map(|side| row.border.margin(side));
    for channel in 0..row.layout.results() {
        // SAFETY: both images are host memory by this function's contract, and the element type and
        // the channel come from the job's own catalog row.
        let [source, template] =
            [source, template].map(|image| unsafe { Channel::new(image, row.element, channel) });
        let pattern = Pattern::new(template, row.measure);
        // Only 64f samples can have squares that overflow or underflow a double. A window where
        // that may have happened is scored again with rescaled samples.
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
                    // SAFETY: `y` and `index` are inside the scores, which are host memory by this
                    // function's contract.
                    unsafe { store(job, scores.row(y), index, score) };
                }
            }
        }
    }
}

/// # Safety
/// `row` must be the address of a row of the job's scores in host memory, and `index` must be
/// inside that row.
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
