//! One channel of an image at one scale, and the filters that downsample it to the next scale.

use crate::job::Image;
use crate::job::quality::definition::{LOW_PASS, shrunk};

#[derive(Clone, Copy)]
enum Pixels<'a> {
    Source { plane: Image, channel: usize },
    Stored(&'a [f32]),
}

#[derive(Clone, Copy)]
pub struct Channel<'a> {
    pixels: Pixels<'a>,
    pub size: [usize; 2],
}

impl Channel<'_> {
    /// # Safety
    /// For as long as the result is used, `plane` must be 8-bit host memory of at least `size`
    /// pixels, and its pixels must have a channel with index `channel`.
    pub unsafe fn of_source(plane: Image, channel: usize, size: [usize; 2]) -> Self {
        Channel { pixels: Pixels::Source { plane, channel }, size }
    }

    /// Returns the pixel at (`x`, `y`). The right and bottom borders are replicated.
    pub fn at(&self, x: usize, y: usize) -> f32 {
        let [width, height] = self.size;
        let (x, y) = (x.min(width - 1), y.min(height - 1));
        match self.pixels {
            Pixels::Source { plane, channel } => {
                let address = plane.row(y) + x * plane.pixel_bytes + channel;
                // SAFETY: the coordinates were clamped to `size`, and those pixels are readable by
                // the contract of `of_source`.
                unsafe { *(address as *const u8) }.into()
            }
            Pixels::Stored(pixels) => pixels[y * width + x],
        }
    }

    pub fn box_means<'a>(&self, factor: usize, into: &'a mut [f32]) -> Channel<'a> {
        let weight = f64::from(1.0 / (factor * factor) as f32);
        self.shrink(factor, factor, into, weight, |pixel, _, _| pixel.into())
    }

    /// Halves the image with MS-SSIM*'s 9x9 low-pass filter. As in NPP, each product is rounded to
    /// single precision.
    pub fn low_pass<'a>(&self, into: &'a mut [f32]) -> Channel<'a> {
        let weight = |x: usize, y: usize| LOW_PASS[y.min(8 - y)][x.min(8 - x)];
        self.shrink(2, 9, into, 1.0, |pixel, x, y| (pixel * weight(x, y)).into())
    }

    /// Downsamples the image by `factor`. Each result is `gain` times the sum of
    /// `term(pixel, x, y)` over the `taps` by `taps` square around every `factor`th pixel, where
    /// (`x`, `y`) is the position within that square. The image is mirrored at its borders.
    fn shrink<'a>(
        &self,
        factor: usize,
        taps: usize,
        into: &'a mut [f32],
        gain: f64,
        term: impl Fn(f32, usize, usize) -> f64,
    ) -> Channel<'a> {
        let size = self.size.map(|side| shrunk(side, factor));
        let under = |axis: usize, result: usize, tap: usize| {
            let at = (result * factor + tap) as isize - taps as isize / 2;
            let at = at.max(!at) as usize;
            at.min(2 * self.size[axis] - 1 - at)
        };
        for (y, row) in into.chunks_mut(size[0]).enumerate() {
            for (x, result) in row.iter_mut().enumerate() {
                let of_tap = |i, j| term(self.at(under(0, x, i), under(1, y, j)), i, j);
                let of_row = |j| (0..taps).map(|i| of_tap(i, j)).sum::<f64>();
                *result = ((0..taps).map(of_row).sum::<f64>() * gain) as f32;
            }
        }
        Channel { pixels: Pixels::Stored(into), size }
    }
}
