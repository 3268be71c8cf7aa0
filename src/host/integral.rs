//! Integral images, and the standard deviations of rectangles that `nppiRectStdDev` computes from
//! them.

use super::reduce::results::Scalar;
use super::vector::{accumulate, prefetch, widest};
use crate::job::Image;
use crate::job::integral::{Deviations, Integrand, Job, Target};
use std::mem::MaybeUninit;
use std::num::Wrapping;
use std::ops::Add;
use std::slice;

/// # Safety
/// The job's images must be host memory.
pub unsafe fn integrate(job: &Job) {
    let square = |pixel: u8| u32::from(pixel) * u32::from(pixel);
    let fits_i32 = job.source.width * job.source.height <= i32::MAX as usize / 255;
    for &Target { image, integrand, start } in job.targets.iter().flatten() {
        let whole = move |sum: Wrapping<i32>| sum.0.wrapping_add(start as i32);
        // SAFETY: the images are host memory by this function's contract. Each arm writes the
        // element type that its integrand names, which has at least four bytes.
        unsafe {
            match integrand {
                Integrand::Sums32s => scan(job, image, u32::from, whole),
                Integrand::Sums32f if fits_i32 => {
                    scan(job, image, u32::from, move |sum: Wrapping<i32>| {
                        sum.0 as f32 + start as f32
                    })
                }
                Integrand::Sums32f => {
                    scan(job, image, u32::from, move |sum: f64| sum as f32 + start as f32)
                }
                Integrand::Squares32s => scan(job, image, square, whole),
                Integrand::Squares64f => scan(job, image, square, move |sum: f64| sum + start),
            }
        }
    }
}

/// The width of a strip, which is the columns that are integrated in one pass down the image. It is
/// fixed so that the column sums fit on the stack.
const STRIP: usize = 2048;

/// The type of a column's sum. A double holds it exactly, since an output has at most 2^40 bytes.
trait Total: Copy + Default + Add<Output = Self> {
    fn of(value: i64) -> Self;
}

impl Total for f64 {
    fn of(value: i64) -> f64 {
        value as f64
    }
}

impl Total for Wrapping<i32> {
    fn of(value: i64) -> Self {
        Wrapping(value as i32)
    }
}

/// Writes one integral image, in vertical strips from left to right. Each pixel's `term` is summed
/// exactly, and `finish` converts each sum to the output's type.
///
/// A row's running sum must be carried from one strip to the next. To avoid an allocation, it is
/// stored in the first eight bytes that the next strip will write in that row. Only the first strip
/// can be narrower than `STRIP`, so there is always room for it.
///
/// # Safety
/// The source and `output` must be host memory, and `output` must hold `T`s of at least four bytes.
unsafe fn scan<S: Total, T>(
    job: &Job,
    output: Image,
    term: impl Fn(u8) -> u32 + Copy,
    finish: impl Fn(S) -> T + Copy,
) {
    let cell = |x: usize, y: usize| (output.row(y) as *mut T).wrapping_add(x);
    let mut left = 0;
    for right in ((job.source.width - 1) % STRIP + 1..=job.source.width).step_by(STRIP) {
        let sums = &mut [S::default(); STRIP][..right - left];
        // SAFETY: every cell lies in the output, which has one more row and one more column than
        // the source. The eight bytes of a carried sum were written by the previous strip.
        unsafe {
            for y in 1..=job.source.height {
                let first = cell(left + 1, y);
                let carried = if left == 0 { 0 } else { first.cast::<i64>().read_unaligned() };
                let pixels = &job.source.elements::<u8>(y - 1)[left..right];
                let cells = slice::from_raw_parts_mut(first.cast::<MaybeUninit<T>>(), sums.len());
                let in_strip = add_row(sums, S::of(carried), pixels, cells, term, finish);
                if right < job.source.width {
                    cell(right + 1, y).cast::<i64>().write_unaligned(carried + i64::from(in_strip));
                }
            }
        }
        left = right;
    }
    let borders = (0..=job.source.width)
        .map(|x| cell(x, 0))
        .chain((1..=job.source.height).map(|y| cell(0, y)));
    // SAFETY: these cells are the first row and the first column of the output.
    borders.for_each(|cell| unsafe { cell.write(finish(S::default())) });
}

/// A row is written this many bytes at a time, so that the processor overlaps the running sums of one
/// piece with the stores of the last. On an AMD EPYC, doubles took a fifth longer with 2,048.
const PIECE_BYTES: usize = 512;

/// The output is prefetched this far ahead. On that processor, doubles took a third longer without it.
const AHEAD_BYTES: usize = 4 * PIECE_BYTES;

/// Adds the running sums of a row to those of the columns, and writes the results. Returns the sum
/// of the row's terms.
fn add_row<S: Total, T>(
    sums: &mut [S],
    carried: S,
    pixels: &[u8],
    cells: &mut [MaybeUninit<T>],
    term: impl Fn(u8) -> u32,
    finish: impl Fn(S) -> T,
) -> i32 {
    let piece = PIECE_BYTES / size_of::<T>();
    let pieces = pixels.chunks(piece).zip(sums.chunks_mut(piece)).zip(cells.chunks_mut(piece));
    widest(
        #[inline(always)]
        move || {
            let (mut total, mut prefixes) = (0, [0; PIECE_BYTES / 4]);
            for ((pixels, sums), cells) in pieces {
                prefetch(
                    cells.as_ptr().wrapping_byte_add(AHEAD_BYTES),
                    PIECE_BYTES / size_of::<T>(),
                );
                let prefixes = &mut prefixes[..pixels.len()];
                prefixes.iter_mut().zip(pixels).for_each(|(to, &pixel)| *to = term(pixel) as i32);
                total = accumulate(prefixes, total);
                add_prefixes(sums, carried, prefixes, cells, &finish);
            }
            total
        },
    )
}

/// As arguments, the slices are known not to overlap, which saves a check for each piece.
#[inline(always)]
fn add_prefixes<S: Total, T>(
    sums: &mut [S],
    carried: S,
    prefixes: &[i32],
    cells: &mut [MaybeUninit<T>],
    finish: impl Fn(S) -> T,
) {
    for ((sum, &prefix), cell) in sums.iter_mut().zip(prefixes).zip(cells) {
        *sum = *sum + (carried + S::of(prefix.into()));
        cell.write(finish(*sum));
    }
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
