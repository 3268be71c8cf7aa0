//! Integral images, and the standard deviations of rectangles that `nppiRectStdDev` computes from
//! them.

use super::reduce::results::Scalar;
use crate::job::Image;
use crate::job::integral::{Deviations, Integrand, Job, Target};

/// # Safety
/// The job's images must be host memory.
pub unsafe fn integrate(job: &Job) {
    for &Target { image, integrand, start } in job.targets.iter().flatten() {
        let whole = |sum: u64| (start as i32).wrapping_add(sum as i32);
        // SAFETY: the images are host memory by this function's contract. Each arm writes the
        // element type that its integrand names, which has at least four bytes.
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

/// The width of a strip, which is the columns that are integrated in one pass down the image. It is
/// fixed so that the column sums fit on the stack.
const STRIP: usize = 1024;

/// Writes one integral image, in vertical strips from left to right. The pixels are raised to
/// `power` and summed exactly, and `finish` converts each sum to the output's type.
///
/// A row's running sum must be carried from one strip to the next. To avoid an allocation, it is
/// stored in the first eight bytes that the next strip will write in that row. Only the first strip
/// can be narrower than `STRIP`, so there is always room for it.
///
/// # Safety
/// The source and `output` must be host memory, and `output` must hold `T`s of at least four bytes.
unsafe fn scan<T>(job: &Job, output: Image, power: u32, finish: impl Fn(u64) -> T) {
    let cell = |x: usize, y: usize| (output.row(y) as *mut T).wrapping_add(x);
    let mut left = 0;
    for right in ((job.source.width - 1) % STRIP + 1..=job.source.width).step_by(STRIP) {
        let sums = &mut [0; STRIP][..right - left];
        // SAFETY: every cell lies in the output, which has one more row and one more column than
        // the source. The eight bytes of a carried sum were written by the previous strip.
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
    // SAFETY: these cells are the first row and the first column of the output.
    borders.for_each(|cell| unsafe { cell.write(finish(0)) });
}

/// An element type of an integral image, or of the output of `nppiRectStdDev`.
pub trait Cell: Copy + Into<f64> {
    /// Returns the sum inside a rectangle, given the integral at its top left, top right, bottom
    /// left and bottom right corners.
    fn enclosed([a, b, c, d]: [Self; 4]) -> f64 {
        (d.into() - c.into()) - (b.into() - a.into())
    }

    /// Returns the standard deviation of `count` values. `spread` is their variance times the
    /// square of `count`.
    fn deviation(spread: f64, count: f64, scale_factor: i32) -> Self;
}

impl Cell for i32 {
    /// Wrapping arithmetic gives the right sum even if the integral has overflowed, as long as the
    /// rectangle's own sum fits in an `i32`.
    fn enclosed([a, b, c, d]: [i32; 4]) -> f64 {
        d.wrapping_sub(c).wrapping_sub(b).wrapping_add(a).into()
    }

    /// As in NPP, the deviation is truncated first, unless the scale factor is negative.
    fn deviation(spread: f64, count: f64, scale_factor: i32) -> i32 {
        let exact = spread.sqrt() / count;
        let scaled =
            Scalar::Real(if scale_factor < 0 { exact } else { exact.floor() }).scaled(scale_factor);
        scaled.min(i32::MAX.into()) as i32
    }
}

impl Cell for f32 {
    /// As in NPP, each step rounds to a float.
    fn enclosed([a, b, c, d]: [f32; 4]) -> f64 {
        (d - c - b + a).into()
    }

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
/// The job's images must be host memory, with elements of types `Sum`, `Square` and `Output`.
pub unsafe fn deviations<Sum: Cell, Square: Cell, Output: Cell>(job: &Deviations) {
    let count = job.window[0] as f64 * job.window[1] as f64;
    for y in 0..job.output.height {
        for x in 0..job.output.width {
            // SAFETY: the argument checks sized both integrals to include every rectangle's
            // corners, and (`x`, `y`) is inside the output. By this function's contract, all three
            // are host memory of these types.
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
/// The rectangle's four corners must lie inside `image`, which must be host memory that holds `T`s.
unsafe fn corners<T: Copy>(image: Image, x: usize, y: usize, [across, down]: [usize; 2]) -> [T; 4] {
    let places = [(x, y), (x + across, y), (x, y + down), (x + across, y + down)];
    // SAFETY: each corner is a readable `T` by this function's contract.
    places.map(|(x, y)| unsafe { *(image.row(y) as *const T).add(x) })
}
