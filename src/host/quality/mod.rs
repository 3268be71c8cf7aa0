//! The image quality metrics, one channel at a time.

mod planes;
mod windows;

use crate::job::Image;
use crate::job::quality::definition::{EXPONENTS, first_factor, scale_count};
use crate::job::quality::{Job, Lists, Pairs, SCRATCH_ALIGNMENT, scratch};
use crate::types::NppiImageDescriptor;
use planes::Channel;
use rnpp_catalog::quality::{Measure, Metric};
use std::slice;

struct Pair {
    images: [Image; 2],
    size: [usize; 2],
    scratch: usize,
}

/// # Safety
/// The job's descriptor lists, images, scores and scratch must be host memory, and nothing else may
/// use the scores or the scratch during the call.
pub unsafe fn run(job: &Job) {
    let write = |index: usize, pair: Option<Pair>| {
        for channel in 0..job.measure.channels {
            // SAFETY: by this function's contract, the pair's images and scratch are host memory,
            // and `scores` has a float for each channel of each pair.
            unsafe {
                let score = pair.as_ref().map_or(f64::NAN, |pair| pair.score(job.measure, channel));
                job.scores.add(index * job.measure.channels + channel).write(score as f32);
            }
        }
    };
    match job.pairs {
        Pairs::One { images, scratch } => write(0, Some(Pair { images, size: job.roi, scratch })),
        Pairs::Listed(lists) => {
            for index in 0..lists.count as usize {
                // SAFETY: `index` is below `count`, and by this function's contract each list is a
                // host array of `count` descriptors.
                write(index, unsafe { Pair::listed(job, lists, index) });
            }
        }
    }
}

impl Pair {
    /// Reads pair `index` of a batch. Returns `None` if one of its pointers is null, or if its size
    /// is empty or exceeds the ROI.
    ///
    /// # Safety
    /// Each list must be host memory with a descriptor at `index`.
    unsafe fn listed(job: &Job, lists: Lists, index: usize) -> Option<Pair> {
        // SAFETY: the lists were checked for alignment, and each has a descriptor at `index` by
        // this function's contract.
        let (images, buffer) =
            unsafe { (lists.images.map(|list| *list.add(index)), *lists.buffers.add(index)) };
        let own_size = [images[0].oSize.width, images[0].oSize.height].map(|side| side as usize);
        let size = if lists.own_sizes { own_size } else { job.roi };
        let plane = |image: NppiImageDescriptor| Image {
            origin: image.pData as usize,
            step: image.nStep,
            pixel_bytes: job.measure.channels,
            width: size[0],
            height: size[1],
        };
        let fits = size.iter().zip(job.roi).all(|(side, most)| (1..=most).contains(side));
        let has_memory = !buffer.pData.is_null() && images.iter().all(|it| !it.pData.is_null());
        (fits && has_memory).then(|| Pair {
            images: images.map(plane),
            size,
            scratch: buffer.pData as usize,
        })
    }

    unsafe fn score(&self, measure: Measure, channel: usize) -> f64 {
        // SAFETY: by the contract of `run`, both images are host memory with `size` pixels of
        // `measure.channels` bytes each.
        let sources =
            self.images.map(|plane| unsafe { Channel::of_source(plane, channel, self.size) });
        match measure.metric {
            Metric::Mse => mean_squared_error(sources),
            Metric::Psnr => 10.0 * (255.0 * 255.0 / mean_squared_error(sources)).log10(),
            // SAFETY: by the contract of `run`, the scratch is host memory of the size that the
            // metric's size query reports.
            _ => unsafe { self.similarity(measure, sources) },
        }
    }

    unsafe fn similarity(&self, measure: Measure, mut images: [Channel; 2]) -> f64 {
        let (metric, mut score) = (measure.metric, 1.0);
        for (index, scale) in scratch::scales(measure, self.size).enumerate() {
            if let Some(offset) = scale.planes {
                let start = self.scratch.next_multiple_of(SCRATCH_ALIGNMENT) + offset;
                let pixels = scale.size[0] * scale.size[1];
                // SAFETY: `scratch::scales` gives each scale its own aligned region of scratch,
                // with room for two planes per channel. Any bit pattern is a valid `f32`.
                let planes = unsafe { slice::from_raw_parts_mut(start as *mut f32, 2 * pixels) };
                for (image, plane) in images.iter_mut().zip(planes.chunks_mut(pixels)) {
                    *image = match metric {
                        Metric::Ssim => image.box_means(first_factor(metric, self.size), plane),
                        Metric::MsSsim => image.low_pass(plane),
                        _ => image.box_means(2, plane),
                    };
                }
            }
            let is_last = index + 1 == scale_count(metric);
            score *= windows::factor(metric, images, EXPONENTS[index].into(), is_last);
        }
        score
    }
}

fn mean_squared_error([a, b]: [Channel; 2]) -> f64 {
    let [width, height] = a.size;
    let squared = |x, y| ((a.at(x, y) - b.at(x, y)) as i32).pow(2) as u64;
    let total: u64 = (0..height).map(|y| (0..width).map(|x| squared(x, y)).sum::<u64>()).sum();
    total as f64 / (width * height) as f64
}
