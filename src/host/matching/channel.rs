//! Reads one channel of a source or a template as doubles.

use super::STRIP;
use crate::host::vector::vectorised;
use crate::job::Image;
use rnpp_catalog::Type;

/// One channel of an image in host memory.
#[derive(Clone, Copy)]
pub struct Channel {
    image: Image,
    element: Type,
    channel: usize,
    /// A power of two, by which each sample is multiplied as it is read.
    pub scale: f64,
}

impl Channel {
    /// # Safety
    /// For as long as the result is used, `image` must be host memory with elements of type
    /// `element`, and its pixels must have a channel with index `channel`.
    pub unsafe fn new(image: Image, element: Type, channel: usize) -> Channel {
        Channel { image, element, channel, scale: 1.0 }
    }

    /// Returns this channel with a `scale` that brings the largest magnitude in a rectangle near 1,
    /// so that its square neither overflows nor underflows.
    pub fn scaled(self, corner: [usize; 2], size: [usize; 2]) -> Channel {
        let mut peak = 0f64;
        self.rectangle(corner, size, |_, piece| {
            peak = piece.iter().fold(peak, |peak, sample| peak.max(sample.abs()));
        });
        Channel { scale: 2f64.powi(-(peak.log2() as i32).clamp(-1000, 1000)), ..self }
    }

    /// Fills `samples` from row `y`, starting at column `x`. Samples outside the image read as
    /// zero. A negative coordinate is passed as its wrapped `usize` value.
    pub fn read(&self, x: usize, y: usize, samples: &mut [f64]) {
        match self.element {
            Type::U8 => self.read_as::<u8>(x, y, samples),
            Type::S8 => self.read_as::<i8>(x, y, samples),
            Type::U16 => self.read_as::<u16>(x, y, samples),
            Type::F32 => self.read_as::<f32>(x, y, samples),
            _ => self.read_as::<f64>(x, y, samples),
        }
    }

    fn read_as<T: Copy + Into<f64>>(&self, x: usize, y: usize, samples: &mut [f64]) {
        let Channel { image, channel, scale, .. } = *self;
        let before = if (x as isize) < 0 { x.wrapping_neg().min(samples.len()) } else { 0 };
        let (zeros, rest) = samples.split_at_mut(before);
        let x = x.wrapping_add(before);
        let count = if y < image.height { image.width.saturating_sub(x) } else { 0 };
        let (inside, after) = rest.split_at_mut(count.min(rest.len()));
        zeros.fill(0.0);
        after.fill(0.0);
        if inside.is_empty() {
            return;
        }
        let channels = image.pixel_bytes / size_of::<T>();
        // SAFETY: `y` is a row of the image, which by the contract of `new` is host memory of `T`s.
        let elements = &unsafe { image.elements::<T>(y) }[x * channels + channel..];
        let convert = |(sample, &element): (&mut f64, &T)| *sample = scale * element.into();
        vectorised(
            #[inline(always)]
            || match channels {
                1 => inside.iter_mut().zip(elements).for_each(convert),
                _ => inside.iter_mut().zip(elements.iter().step_by(channels)).for_each(convert),
            },
        );
    }

    /// Calls `visit` for each run of up to `STRIP` samples in each row, with the run's starting
    /// coordinates and its samples minus `pivot`.
    pub fn pieces(&self, pivot: f64, mut visit: impl FnMut([usize; 2], &[f64])) {
        self.rectangle([0, 0], [self.image.width, self.image.height], |start, piece| {
            piece.iter_mut().for_each(|sample| *sample -= pivot);
            visit(start, piece);
        });
    }

    fn rectangle(
        &self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
        mut visit: impl FnMut([usize; 2], &mut [f64]),
    ) {
        let mut samples = [0.0; STRIP];
        for y in 0..height {
            for x in (0..width).step_by(STRIP) {
                let piece = &mut samples[..STRIP.min(width - x)];
                self.read(left.wrapping_add(x), top.wrapping_add(y), piece);
                visit([x, y], piece);
            }
        }
    }
}
