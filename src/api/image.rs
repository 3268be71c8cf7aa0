//! Images within borrowed memory.

use super::Element;
use super::buffer::{Memory, MemoryMut, Signal, SignalMut};
use super::error::{Result, require};
use rnpp_catalog::Type;
use std::fmt;
use std::marker::PhantomData;

/// Where an image lies in its buffer. It is made only within the buffer's length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub element: Type,
    pub channels: usize,
    /// The elements before the first pixel.
    pub offset: usize,
    /// The elements from one row to the next. It is 0 in a signal.
    pub stride: usize,
    pub width: usize,
    pub height: usize,
}

impl Shape {
    /// A signal, which may be empty, or longer than the row of an image.
    pub fn of_signal(element: Type, length: usize) -> Shape {
        Shape { element, channels: 1, offset: 0, stride: 0, width: length, height: 1 }
    }

    fn of_image<T: Element, const C: usize>(
        length: usize,
        [width, height]: [usize; 2],
        stride: usize,
    ) -> Result<Shape> {
        const { assert!(C >= 1 && C <= 4, "an image has 1 to 4 channels") };
        let row = width.saturating_mul(C);
        require!(stride >= row, "the stride is {stride}, less than a row's {row} elements");
        let shape = Shape { channels: C, stride, height, ..Shape::of_signal(T::TYPE, width) };
        shape.check_sides()?;
        let needed = (height - 1) * stride + row;
        require!(
            needed <= length,
            "a {width}x{height} image needs {needed} elements, but its buffer has {length}"
        );
        Ok(shape)
    }

    /// The kernels of images keep each side, and the bytes of a row, in an `i32`.
    pub fn check_sides(&self) -> Result<()> {
        let Shape { width, height, .. } = *self;
        require!(width != 0 && height != 0, "the image is {width}x{height}, which is empty");
        let row = self.stride.max(width.saturating_mul(self.channels));
        require!(
            row.saturating_mul(self.element.bytes()).max(height) <= i32::MAX as usize,
            "the image is {width}x{height}, but its rows and their bytes must each fit an i32"
        );
        Ok(())
    }

    fn roi(self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Result<Shape> {
        require!(
            x.saturating_add(width) <= self.width && y.saturating_add(height) <= self.height,
            "a {width}x{height} ROI at ({x}, {y}) leaves the {}x{} image",
            self.width,
            self.height
        );
        let offset = self.offset + y * self.stride + x * self.channels;
        let roi = Shape { offset, width, height, ..self };
        roi.check_sides().and(Ok(roi))
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    pub fn check_size(&self, what: &str, [width, height]: [usize; 2]) -> Result<()> {
        require!(
            self.size() == [width, height],
            "{what} is {}x{}, but must be {width}x{height}",
            self.width,
            self.height
        );
        Ok(())
    }
}

/// An image or a signal that is read, without its static type.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub memory: Memory<'a>,
    pub shape: Shape,
}

/// Rows of pixels that an operation reads. Each pixel is `C` interleaved elements of type `T`.
///
/// ```
/// // Two rows of two RGB pixels, with two elements of padding after the first row.
/// let pixels = [1u8, 2, 3, 4, 5, 6, 0, 0, 7, 8, 9, 10, 11, 12];
/// let image = rnpp::Image::<u8, 3>::with_stride(&pixels, 2, 2, 8)?;
/// assert_eq!(rnpp::sum(image).get()?, [22.0, 26.0, 30.0]);
/// assert_eq!(rnpp::sum(image.roi(1, 0, 1, 2)?).get()?, [14.0, 16.0, 18.0]);
/// # Ok::<(), rnpp::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Image<'a, T, const C: usize = 1> {
    pub(super) view: View<'a>,
    pixels: PhantomData<&'a [T]>,
}

/// Rows of pixels that an operation writes. The padding between the rows is left as it is.
pub struct ImageMut<'a, T, const C: usize = 1> {
    pub(super) memory: MemoryMut<'a>,
    pub(super) shape: Shape,
    pixels: PhantomData<&'a mut [T]>,
}

impl<'a, T: Element, const C: usize> Image<'a, T, C> {
    /// An image without padding, at the start of `buffer`. It fails if the image is empty, if the
    /// buffer is too short, or if the rows or the bytes of a row do not fit an `i32`.
    pub fn new(buffer: impl Into<Signal<'a, T>>, width: usize, height: usize) -> Result<Self> {
        Self::with_stride(buffer, width, height, width.saturating_mul(C))
    }

    /// An image whose rows start `stride` elements apart. The last row needs no padding.
    pub fn with_stride(
        buffer: impl Into<Signal<'a, T>>,
        width: usize,
        height: usize,
        stride: usize,
    ) -> Result<Self> {
        let Signal { memory, length, .. } = buffer.into();
        let shape = Shape::of_image::<T, C>(length, [width, height], stride)?;
        Ok(Image { view: View { memory, shape }, pixels: PhantomData })
    }

    /// The region of interest whose top left pixel is at (`x`, `y`). It must lie within the image.
    pub fn roi(mut self, x: usize, y: usize, width: usize, height: usize) -> Result<Self> {
        self.view.shape = self.view.shape.roi([x, y], [width, height])?;
        Ok(self)
    }

    /// Makes the operations whose first source this is run on `stream`, rather than on the stream
    /// of the buffer. It has no effect on host memory.
    #[cfg(feature = "cuda")]
    pub fn on(mut self, stream: &'a std::sync::Arc<cudarc::driver::CudaStream>) -> Self {
        self.view.memory = self.view.memory.on(stream);
        self
    }

    /// The number of pixels in a row.
    pub fn width(&self) -> usize {
        self.view.shape.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.view.shape.height
    }
}

/// A signal is an image of one row and one channel.
impl<'a, T: Element, B: Into<Signal<'a, T>>> From<B> for Image<'a, T> {
    fn from(signal: B) -> Self {
        let Signal { memory, length, .. } = signal.into();
        Image {
            view: View { memory, shape: Shape::of_signal(T::TYPE, length) },
            pixels: PhantomData,
        }
    }
}

impl<'a, T: Element, const C: usize> ImageMut<'a, T, C> {
    /// As [`Image::new`].
    pub fn new(buffer: impl Into<SignalMut<'a, T>>, width: usize, height: usize) -> Result<Self> {
        Self::with_stride(buffer, width, height, width.saturating_mul(C))
    }

    /// As [`Image::with_stride`].
    pub fn with_stride(
        buffer: impl Into<SignalMut<'a, T>>,
        width: usize,
        height: usize,
        stride: usize,
    ) -> Result<Self> {
        let SignalMut { memory, length, .. } = buffer.into();
        let shape = Shape::of_image::<T, C>(length, [width, height], stride)?;
        Ok(ImageMut { memory, shape, pixels: PhantomData })
    }

    /// As [`Image::roi`].
    pub fn roi(mut self, x: usize, y: usize, width: usize, height: usize) -> Result<Self> {
        self.shape = self.shape.roi([x, y], [width, height])?;
        Ok(self)
    }
}

impl<T, const C: usize> fmt::Debug for Image<'_, T, C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Image").field(&self.view.shape).finish()
    }
}

impl<T, const C: usize> fmt::Debug for ImageMut<'_, T, C> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("ImageMut").field(&self.shape).finish()
    }
}
