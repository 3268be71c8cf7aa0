//! Checked views of signals and images.

use crate::error::{Error, Fault, Result};

/// The most bytes that a view may hold or span: 1 TiB. Up to there, 64 bits hold a block's sum.
const MAX_BYTES: usize = 1 << 40;

/// Rows of pixels, which are aligned to their elements and lie within the address space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Image {
    pub origin: usize,
    /// The bytes from one row to the next.
    pub step: i32,
    pub pixel_bytes: usize,
    pub width: usize,
    pub height: usize,
}

impl Image {
    /// Refuses an image that is too large, or that leaves the address space. It has at least a row.
    #[inline]
    pub fn new(
        origin: usize,
        step: i32,
        pixel_bytes: usize,
        [width, height]: [usize; 2],
    ) -> Result<Image> {
        let row_bytes = width.saturating_mul(pixel_bytes);
        let to_last_row = (height - 1).saturating_mul(step.unsigned_abs() as usize);
        let span = to_last_row.saturating_add(row_bytes);
        let bytes = span.max(row_bytes.saturating_mul(height));
        let start = origin.checked_sub(if step < 0 { to_last_row } else { 0 });
        if bytes > MAX_BYTES || start.and_then(|start| start.checked_add(span)).is_none() {
            return Err(Error::new(
                Fault::Size,
                format_args!("{bytes} bytes at {origin:#x} are more than can be addressed"),
            ));
        }
        Ok(Image { origin, step, pixel_bytes, width, height })
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// The same memory with each pixel cut into `parts` narrower ones.
    pub fn split(self, parts: usize) -> Image {
        // A 32-bit division is quicker, which shows in the time of a small call.
        let pixel_bytes = (self.pixel_bytes as u32 / parts as u32) as usize;
        Image { pixel_bytes, width: self.width * parts, ..self }
    }

    /// The address of row `y`.
    pub fn row(&self, y: usize) -> usize {
        self.origin.wrapping_add_signed(y as isize * self.step as isize)
    }

    /// The elements of row `y`.
    ///
    /// # Safety
    /// The image is host memory that holds `T`s, and nothing writes to it meanwhile.
    pub unsafe fn elements<'a, T>(&self, y: usize) -> &'a [T] {
        let count = self.width * self.pixel_bytes / size_of::<T>();
        // SAFETY: the row is aligned, and it is readable by this function's contract.
        unsafe { std::slice::from_raw_parts(self.row(y) as *const T, count) }
    }
}

/// Elements in a row, which are aligned and lie within the address space.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub origin: usize,
    pub element_bytes: usize,
    pub length: usize,
}

impl Signal {
    /// Refuses a signal that is too long, or that leaves the address space.
    #[inline]
    pub fn new(origin: usize, element_bytes: usize, length: usize) -> Result<Signal> {
        Image::new(origin, 0, element_bytes, [length, 1]).and(Ok(Signal {
            origin,
            element_bytes,
            length,
        }))
    }
}

/// The traversals that take both see a signal as an image of one row.
impl From<Signal> for Image {
    fn from(Signal { origin, element_bytes, length }: Signal) -> Image {
        Image { origin, step: 0, pixel_bytes: element_bytes, width: length, height: 1 }
    }
}

/// Makes each of some images of one size a single long row, if none has padding between its rows.
pub fn join_rows(images: &mut [Option<Image>]) {
    let is_dense =
        |image: &Image| i64::from(image.step) == (image.width * image.pixel_bytes) as i64;
    if images.iter().flatten().all(is_dense) {
        for image in images.iter_mut().flatten() {
            (image.width, image.height) = (image.width * image.height, 1);
        }
    }
}

/// The images that a reduction or a histogram reads. They have one size.
#[derive(Clone, Copy, Debug)]
pub struct Sources {
    pub first: Image,
    pub second: Option<Image>,
    pub mask: Option<Image>,
}

impl Sources {
    /// Joins the rows, if they lie end to end.
    pub fn new(first: Image, second: Option<Image>, mask: Option<Image>) -> Sources {
        let mut images = [Some(first), second, mask];
        join_rows(&mut images);
        Sources { first: images[0].unwrap_or(first), second: images[1], mask: images[2] }
    }
}
