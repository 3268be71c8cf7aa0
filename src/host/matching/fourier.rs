//! Fast Fourier transforms of several signals at once, one in each lane of a vector.
//!
//! They are for convolution, so the frequencies stay in the order that the butterflies leave them
//! in. The FFT crates would abort the process if they ran out of memory, which a call may not do.

use crate::error::Result;
use crate::heap;
use crate::host::vector::vectorised;
use std::array;
use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};

pub const LANES: usize = 4;

/// A complex number in each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Points {
    pub re: [f64; LANES],
    pub im: [f64; LANES],
}

impl Points {
    #[inline(always)]
    fn of(lane: impl Fn(usize) -> (f64, f64)) -> Points {
        Points { re: array::from_fn(|at| lane(at).0), im: array::from_fn(|at| lane(at).1) }
    }

    #[inline(always)]
    pub fn conjugate(self) -> Points {
        Points::of(|at| (self.re[at], -self.im[at]))
    }

    #[inline(always)]
    pub fn times(self, factor: f64) -> Points {
        Points::of(|at| (self.re[at] * factor, self.im[at] * factor))
    }

    /// Multiplies by -i, or for the inverse transform by i.
    #[inline(always)]
    fn turned<const INVERSE: bool>(self) -> Points {
        let Points { re, im } = self;
        Points::of(|at| if INVERSE { (-im[at], re[at]) } else { (im[at], -re[at]) })
    }

    /// Exchanges the index in the array with the lane.
    #[inline(always)]
    pub fn transposed(square: &[Points; LANES]) -> [Points; LANES] {
        array::from_fn(|row| Points::of(|at| (square[at].re[row], square[at].im[row])))
    }
}

impl Add for Points {
    type Output = Points;

    #[inline(always)]
    fn add(self, other: Points) -> Points {
        Points::of(|at| (self.re[at] + other.re[at], self.im[at] + other.im[at]))
    }
}

impl Sub for Points {
    type Output = Points;

    #[inline(always)]
    fn sub(self, other: Points) -> Points {
        Points::of(|at| (self.re[at] - other.re[at], self.im[at] - other.im[at]))
    }
}

impl Mul for Points {
    type Output = Points;

    #[inline(always)]
    fn mul(self, other: Points) -> Points {
        let (Points { re: a, im: b }, Points { re: c, im: d }) = (self, other);
        Points::of(|at| (a[at] * c[at] - b[at] * d[at], a[at] * d[at] + b[at] * c[at]))
    }
}

/// The transforms of one length, which has no prime factors but 2 and 3.
pub struct Fourier {
    /// The roots of unity, clockwise from 1.
    roots: Vec<(f64, f64)>,
}

impl Fourier {
    pub fn new(length: usize) -> Result<Fourier> {
        let root = |at: usize| (-TAU * (at as f64 / length as f64)).sin_cos();
        Ok(Fourier { roots: heap::listed(length, |at| Ok((root(at).1, root(at).0)))? })
    }

    pub fn forward(&self, signal: &mut [Points]) {
        self.passes::<false>(signal, signal.len());
    }

    /// Undoes `forward`, except that the result is multiplied by the length.
    pub fn inverse(&self, signal: &mut [Points]) {
        self.passes::<true>(signal, signal.len());
    }

    /// Transforms each block of `size` points.
    fn passes<const INVERSE: bool>(&self, signal: &mut [Points], size: usize) {
        let Some(radix) = [4, 2, 3].into_iter().find(|&radix| size.is_multiple_of(radix)) else {
            return;
        };
        if INVERSE {
            self.passes::<INVERSE>(signal, size / radix);
        }
        match radix {
            2 => self.pass::<2, INVERSE>(signal, size, |[a, b]| [a + b, a - b]),
            3 => self.pass::<3, INVERSE>(signal, size, of_three::<INVERSE>),
            _ => self.pass::<4, INVERSE>(signal, size, of_four::<INVERSE>),
        }
        if !INVERSE {
            self.passes::<INVERSE>(signal, size / radix);
        }
    }

    /// One level of butterflies: a decimation in frequency, or for the inverse in time.
    fn pass<const RADIX: usize, const INVERSE: bool>(
        &self,
        signal: &mut [Points],
        size: usize,
        butterfly: impl Fn([Points; RADIX]) -> [Points; RADIX],
    ) {
        let (part, stride) = (size / RADIX, self.roots.len() / size);
        vectorised(
            #[inline(always)]
            || {
                for block in signal.chunks_exact_mut(size) {
                    for at in 0..part {
                        let mut points = [Points::default(); RADIX];
                        for (nth, point) in points.iter_mut().enumerate() {
                            *point = block[at + nth * part];
                        }
                        if !INVERSE {
                            points = butterfly(points);
                        }
                        for (nth, point) in points.iter_mut().enumerate().skip(1) {
                            let (re, im) = self.roots[nth * at * stride];
                            *point = *point * Points::of(|_| (re, if INVERSE { -im } else { im }));
                        }
                        if INVERSE {
                            points = butterfly(points);
                        }
                        for (nth, &point) in points.iter().enumerate() {
                            block[at + nth * part] = point;
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn of_three<const INVERSE: bool>([a, b, c]: [Points; 3]) -> [Points; 3] {
    let (middle, side) =
        (a - (b + c).times(0.5), (b - c).turned::<INVERSE>().times(0.75f64.sqrt()));
    [a + (b + c), middle + side, middle - side]
}

#[inline(always)]
fn of_four<const INVERSE: bool>([a, b, c, d]: [Points; 4]) -> [Points; 4] {
    let side = (b - d).turned::<INVERSE>();
    [(a + c) + (b + d), (a - c) + side, (a + c) - (b + d), (a - c) - side]
}
