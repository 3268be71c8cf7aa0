//! Integral images, and the deviations of rectangles.

use super::reduce::results::Scalar;
use crate::ops::Plane;
use crate::ops::integral::{Deviations, Integrand, Job, Target};

/// # Safety
/// The job's planes are host memory.
pub unsafe fn integrate(job: &Job) {
    for &(plane, Target { integrand, start }) in job.outputs.iter().flatten() {
        let whole = |sum: u64| (start as i32).wrapping_add(sum as i32);
        // SAFETY: each has its integrand's type, and the caller vouches for the rest.
        unsafe {
            match integrand {
                Integrand::Sums32s => scan(job, plane, 1, whole),
                Integrand::Sums32f => scan(job, plane, 1, |sum| sum as f32 + start as f32),
                Integrand::Squares32s => scan(job, plane, 2, whole),
                Integrand::Squares64f => scan(job, plane, 2, |sum| sum as f64 + start),
            }
        }
    }
}

/// Writes `finish` of the exact sums of the pixels' powers.
///
/// # Safety
/// The source is host memory, and so is `output`, which holds `T`s.
unsafe fn scan<T>(job: &Job, output: Plane, power: u32, finish: impl Fn(u64) -> T) {
    let mut sums = vec![0; job.width + 1];
    for y in 0..=job.height {
        if y > 0 {
            // SAFETY: the caller vouches for the source.
            let (pixels, mut in_row) = (unsafe { job.source.elements::<u8>(y - 1, job.width) }, 0);
            for (sum, &pixel) in sums[1..].iter_mut().zip(pixels) {
                in_row += u64::from(pixel).pow(power);
                *sum += in_row;
            }
        }
        for (x, &sum) in sums.iter().enumerate() {
            // SAFETY: the caller vouches for the output.
            unsafe { (output.row(y) as *mut T).add(x).write(finish(sum)) };
        }
    }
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
/// The job's planes are host memory of these types.
pub unsafe fn deviations<Sum: Cell, Square: Cell, Output: Cell>(job: &Deviations) {
    let count = job.window[0] as f64 * job.window[1] as f64;
    for y in 0..job.height {
        for x in 0..job.width {
            // SAFETY: the checks covered each corner, and the caller vouches for the planes.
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
unsafe fn corners<T: Copy>(plane: Plane, x: usize, y: usize, [across, down]: [usize; 2]) -> [T; 4] {
    let places = [(x, y), (x + across, y), (x, y + down), (x + across, y + down)];
    // SAFETY: the caller vouches for them.
    places.map(|(x, y)| unsafe { *(plane.row(y) as *const T).add(x) })
}
