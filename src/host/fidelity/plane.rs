//! One channel of a source, or of one of MS-SSIM's smaller scales.

use super::STRIP;
use crate::host::vector::vectorised;
use crate::job::Image;
use rnpp_catalog::Type;
use std::slice;

/// Its memory stays readable and unchanged while it is in use.
#[derive(Clone, Copy)]
pub struct Plane {
    origin: usize,
    /// The bytes from one row to the next. The floats of a halved row may not fit an `i32` of bytes.
    step: isize,
    element: Type,
    is_interleaved: bool,
    channel: usize,
    pub size: [usize; 2],
}

impl Plane {
    /// # Safety
    /// `image` is host memory with one or three channels of `element`, which is 8u, 16u or 32f.
    /// Nothing writes to it while the plane is in use.
    pub unsafe fn new(image: Image, element: Type, channel: usize) -> Plane {
        let (origin, step, size) = (image.origin, image.step as isize, image.size());
        let is_interleaved = image.pixel_bytes != element.bytes();
        Plane { origin, step, element, is_interleaved, channel, size }
    }

    /// Fills `samples` from row `y`, starting at column `x`.
    #[inline(always)]
    pub fn read(&self, x: usize, y: usize, samples: &mut [f64]) {
        match self.element {
            Type::U8 => self.read_as::<u8>(x, y, samples),
            Type::U16 => self.read_as::<u16>(x, y, samples),
            _ => self.read_as::<f32>(x, y, samples),
        }
    }

    #[inline(always)]
    fn read_as<T: Copy + Into<f64>>(&self, x: usize, y: usize, samples: &mut [f64]) {
        assert!(x + samples.len() <= self.size[0] && y < self.size[1]);
        let row = self.origin.wrapping_add_signed(y as isize * self.step);
        if self.is_interleaved {
            // SAFETY: the pixels lie in the row, as was just asserted, and `T` is their type.
            let pixels =
                unsafe { slice::from_raw_parts((row as *const [T; 3]).add(x), samples.len()) };
            samples.iter_mut().zip(pixels).for_each(|(to, from)| *to = from[self.channel].into());
        } else {
            // SAFETY: as above.
            let pixels = unsafe { slice::from_raw_parts((row as *const T).add(x), samples.len()) };
            samples.iter_mut().zip(pixels).for_each(|(to, &from)| *to = from.into());
        }
    }

    /// Writes the means of 2x2 pixels to `to`, and returns them as a plane. An odd side first gains
    /// a zero at its start.
    ///
    /// # Safety
    /// `to` is aligned host memory with room for the result, and nothing else uses it meanwhile.
    pub unsafe fn halve(&self, to: *mut f32) -> Plane {
        let size @ [width, height] = self.size.map(|side| side.div_ceil(2));
        let [left, top] = self.size.map(|side| side % 2);
        vectorised(
            #[inline(always)]
            || {
                for y in 0..height {
                    for x in (0..width).step_by(STRIP) {
                        let (count, skipped) =
                            (STRIP.min(width - x), if x == 0 { left } else { 0 });
                        let mut rows = [[0.0; 2 * STRIP]; 2];
                        for (row, samples) in (2 * y..).zip(&mut rows).filter(|it| it.0 >= top) {
                            let samples = &mut samples[skipped..2 * count];
                            self.read(2 * x + skipped - left, row - top, samples);
                        }
                        let column = |at: usize| rows[0][at] + rows[1][at];
                        for at in 0..count {
                            let mean = (column(2 * at) + column(2 * at + 1)) / 4.0;
                            // SAFETY: this pixel lies within the result.
                            unsafe { to.add(y * width + x + at).write(mean as f32) };
                        }
                    }
                }
            },
        );
        let (origin, step) = (to as usize, (width * size_of::<f32>()) as isize);
        Plane { origin, step, element: Type::F32, is_interleaved: false, channel: 0, size }
    }
}
