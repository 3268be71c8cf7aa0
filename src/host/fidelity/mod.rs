//! The standard SSIM, MS-SSIM and PSNR, one channel at a time and in doubles.

mod plane;
mod windows;

use super::vector::vectorised;
use crate::job::Image;
use crate::job::fidelity::definition::{EXPONENTS, constants};
use crate::job::fidelity::{Job, Pairs};
use crate::types::NppiImageDescriptor;
use plane::Plane;
use rnpp_catalog::fidelity::Metric;
use std::array;

/// The number of adjacent columns that are worked on together.
const STRIP: usize = 64;

/// # Safety
/// The job's lists, images, map, scores and scratch must be host memory, and nothing else may use
/// the last three during the call.
pub unsafe fn run(job: &Job) {
    let channels = job.row.channels;
    for index in 0..job.pair_count() as usize {
        let images = match job.pairs {
            Pairs::One(images) => [Some(images[0]), Some(images[1])],
            // SAFETY: each list is aligned, and has a descriptor for each pair.
            Pairs::Listed(lists, _) => lists.map(|list| listed(job, unsafe { *list.add(index) })),
        };
        for channel in 0..channels {
            // SAFETY: by this function's contract, and `scores` has a float for each channel of
            // each pair.
            unsafe {
                let score = match images {
                    [Some(a), Some(b)] => score(job, [a, b], channel),
                    _ => f64::NAN,
                };
                job.scores.add(index * channels + channel).write(score as f32);
            }
        }
    }
}

/// The image of a descriptor, unless its pointer is null, its step is short or it is misaligned.
fn listed(job: &Job, descriptor: NppiImageDescriptor) -> Option<Image> {
    let (origin, step) = (descriptor.pData as usize, descriptor.nStep);
    let ([width, height], pixel_bytes) = (job.layout.scales()[0].size, job.row.pixel_bytes());
    let is_aligned = (origin | step as usize).is_multiple_of(job.row.element.bytes());
    (origin != 0 && is_aligned && step.unsigned_abs() as usize >= width * pixel_bytes)
        .then_some(Image { origin, step, pixel_bytes, width, height })
}

/// # Safety
/// As for [`run`], and the images are the job's.
unsafe fn score(job: &Job, images: [Image; 2], channel: usize) -> f64 {
    // SAFETY: the images are host memory with the row's type and channels.
    let mut planes = images.map(|image| unsafe { Plane::new(image, job.row.element, channel) });
    let range = f64::from(job.data_range);
    let constants = constants(range);
    match job.row.metric {
        Metric::Psnr => {
            let error = mean_squared_error(planes);
            if error.is_finite() { 10.0 * (range * range / error).log10() } else { f64::NAN }
        }
        Metric::Ssim => windows::mean(planes, constants, true, |x, y, terms| {
            let Some(map) = job.map else { return };
            let row = map.row(y) as *mut f32;
            for (x, &term) in (x..).zip(terms) {
                // SAFETY: the map is host memory, with a float for each channel of each window.
                unsafe { row.add(x * job.row.channels + channel).write(term as f32) };
            }
        }),
        Metric::MsSsim => {
            let mut product = 1.0;
            for (index, scale) in job.layout.scales().iter().enumerate() {
                if index > 0 {
                    // Every channel of every pair takes its turn in the first two planes.
                    let start = (job.aligned_scratch() + scale.planes) as *mut f32;
                    let pixels = scale.size[0] * scale.size[1];
                    // SAFETY: each scale has its own aligned planes in the scratch.
                    planes =
                        array::from_fn(|at| unsafe { planes[at].halve(start.add(at * pixels)) });
                }
                let is_last = index + 1 == EXPONENTS.len();
                let mean = windows::mean(planes, constants, is_last, |_, _, _| {});
                product *= if mean < 0.0 { 0.0 } else { mean.powf(EXPONENTS[index].into()) };
            }
            product
        }
    }
}

fn mean_squared_error([a, b]: [Plane; 2]) -> f64 {
    let [width, height] = a.size;
    let (mut of_a, mut of_b, mut totals) = ([0.0; STRIP], [0.0; STRIP], [0.0; STRIP]);
    vectorised(
        #[inline(always)]
        || {
            for y in 0..height {
                for x in (0..width).step_by(STRIP) {
                    let count = STRIP.min(width - x);
                    a.read(x, y, &mut of_a[..count]);
                    b.read(x, y, &mut of_b[..count]);
                    for at in 0..count {
                        totals[at] += (of_a[at] - of_b[at]) * (of_a[at] - of_b[at]);
                    }
                }
            }
        },
    );
    totals.iter().sum::<f64>() / (width * height) as f64
}
