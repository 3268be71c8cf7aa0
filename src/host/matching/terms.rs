//! Gives the parts of each window's score in place of the score, so that channels can be scored
//! together.

use super::sums::{Pattern, Window};
use super::{Channel, each_channel};
use crate::job::matching::Job;
use rnpp_catalog::matching::Measure;
use std::cell::Cell;

/// For a coefficient, these are sums about the means, multiplied by the template's area. For a
/// distance, the numerator is the sum of squared differences.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub numerator: f64,
    pub energy: f64,
}

impl Terms {
    /// Adds one channel of a window.
    #[inline(always)]
    pub(super) fn with(self, window: &Window, pattern: &Pattern, job: &Job) -> Terms {
        let (Window { main, values, squares, .. }, count) = (*window, job.area() as f64);
        let [numerator, energy] = match job.row.measure {
            Measure::Coefficient => {
                [count * main - values * pattern.values, count * squares - values * values]
            }
            _ if job.row.element.is_float() => [main, squares],
            // Rounding takes out the error of a transform, so that equal windows tie.
            _ => [main.round_ties_even(), squares],
        };
        Terms { numerator: self.numerator + numerator, energy: self.energy + energy }
    }
}

/// Adds every channel of each window to `terms`, which are in row-major order. The job's scores are
/// not written.
///
/// # Safety
/// The job's source and template must be host memory.
pub unsafe fn add_terms(job: &Job, terms: &[Cell<Terms>]) {
    // SAFETY: with terms, only the source and the template are accessed.
    unsafe { each_channel(job, Some(terms)) }
}

/// Returns the energy in the terms of a window that equals the template.
///
/// # Safety
/// The job's template must be host memory.
pub unsafe fn template_energy(job: &Job) -> f64 {
    let with_channel = |terms: Terms, channel| {
        // SAFETY: the template is host memory, and the type and the channel are those of its row.
        let samples = unsafe { Channel::new(job.template, job.row.element, channel) };
        let pattern @ Pattern { pivot, values, squares, .. } =
            Pattern::new(samples, job.row.measure);
        terms.with(&Window { pivot, main: squares, values, squares, scale: 1.0 }, &pattern, job)
    };
    (0..job.row.layout.results()).fold(Terms::default(), with_channel).energy
}
