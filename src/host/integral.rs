//! Integral images, and the deviations of rectangles.

use super::reduce::results::Scalar;
use crate::job::Image;
use crate::job::integral::{Deviations, Integrand, Job, Target};

/// # Safety
/// The job's images are host memory.
pub unsafe fn integrate(job: &Job) {
    for &Target { image, integrand, start } in job.targets.iter().flatten() {
        let whole = |sum: u64| (start as i32).wrapping_add(sum as i32);
        // SAFETY: each has its integrand's type, and the caller vouches for the rest.
        unsafe {
            match integrand {
                Integrand::Sums32s => scan(job, image, 1, whole),
                Integrand::Sums32f => scan(job, image, 1, |sum| sum as f32 + start as f32),
                Integrand::Squares32s => scan(job, image, 2, whole),
                Integrand::Squares64f => scan(job, image, 2, |sum| sum as f64 + start),
            }
        }
    }
}

/// The columns that are integrated at a time. Their sums lie on the stack.
const STRIP: usize = 1024;

/// Writes `finish` of the exact sums of the pixels' powers, strip by strip.
///
/// The sum of a row so far waits for the next strip in that strip's first eight bytes of output.
/// Only the first strip can be narrow, so they exist.
///
/// # Safety
/// The source is host memory, and so is `output`, which holds `T`s of four bytes or more.
unsafe fn scan<T>(job: &Job, output: Image, power: u32, finish: impl Fn(u64) -> T) {
    let cell = |x: usize, y: usize| (output.row(y) as *mut T).wrapping_add(x);
    let mut left = 0;
    for right in ((job.source.width - 1) % STRIP + 1..=job.source.width).step_by(STRIP) {
        let sums = &mut [0; STRIP][..right - left];
        // SAFETY: all cells lie in the output, which has one more row and column than the source.
        // The eight bytes that are read were written by the strip before.
        unsafe {
            for y in 1..=job.source.height {
                let pixels = &job.source.elements::<u8>(y - 1)[left..right];
                let mut in_row =
                    if left == 0 { 0 } else { cell(left + 1, y).cast::<u64>().read_unaligned() };
                for (x, (sum, &pixel)) in (left + 1..).zip(sums.iter_mut().zip(pixels)) {
                    in_row += u64::from(pixel).pow(power);
                    *sum += in_row;
                    cell(x, y).write(finish(*sum));
                }
                if right < job.source.width {
                    cell(right + 1, y).cast::<u64>().write_unaligned(in_row);
                }
            }
        }
        left = right;
    }
    let borders = (0..=job.source.width)
        .map(|x| cell(x, 0))
        .chain((1..=job.source.height).map(|y| cell(0, y)));
    // SAFETY: they are the first row and the first column of the output.
    borders.for_each(|cell| unsafe { cell.write(finish(0)) });
}

/// An element of an integral image or of its deviations.
pub trait Cell: Copy + Into<f64> {
    /// The sum in a rectangle, from its upper and then its lower corners.
    fn enclosed([a, b, c, d]: [Self; 4]) -> f64 {
        (d.into() - c.into()) - (b.into() - a.into())
    }

    /// The deviation of `count` values, whose variance times `count` squared is `spread`.
    fn deviation(spread: f64, count: f64, scale_factor: i32) -> Self;
}

impl Cell for i32 {
    /// An integral that has wrapped around still gives each small rectangle's sum.
    fn enclosed([a, b, c, d]: [i32; 4]) -> f64 {
        d.wrapping_sub(c).wrapping_sub(b).wrapping_add(a).into()
    }

    /// NPP truncates before it scales down.
    fn deviation(spread: f64, count: f64, scale_factor: i32) -> i32 {
        let exact = spread.sqrt() / count;
        let scaled =
            Scalar::Real(if scale_factor < 0 { exact } else { exact.floor() }).scaled(scale_factor);
        scaled.min(i32::MAX.into()) as i32
    }
}

impl Cell for f32 {
    fn deviation(spread: f64, count: f64, scale_factor: i32) -> f32 {
        f64::deviation(spread, count, scale_factor) as f32
    }
}

impl Cell for f64 {
    fn deviation(spread: f64, count: f64, _: i32) -> f64 {
        spread.sqrt() * (1.0 / count)
    }
}

/// # Safety
/// The job's images are host memory of these types.
pub unsafe fn deviations<Sum: Cell, Square: Cell, Output: Cell>(job: &Deviations) {
    let count = job.window[0] as f64 * job.window[1] as f64;
    for y in 0..job.output.height {
        for x in 0..job.output.width {
            // SAFETY: the checks covered each corner, and the caller vouches for the images.
            unsafe {
                let sum = Sum::enclosed(corners(job.sums, x, y, job.window));
                let squares = Square::enclosed(corners(job.squares, x, y, job.window));
                let spread = (squares * count - sum * sum).max(0.0);
                let deviation = Output::deviation(spread, count, job.scale_factor);
                (job.output.row(y) as *mut Output).add(x).write(deviation);
            }
        }
    }
}

/// # Safety
/// All four are host memory that holds `T`s.
unsafe fn corners<T: Copy>(image: Image, x: usize, y: usize, [across, down]: [usize; 2]) -> [T; 4] {
    let places = [(x, y), (x + across, y), (x, y + down), (x + across, y + down)];
    // SAFETY: the caller vouches for them.
    places.map(|(x, y)| unsafe { *(image.row(y) as *const T).add(x) })
}
