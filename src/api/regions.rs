//! The statistics of one region or of many, in one pass.

use super::call::Call;
use super::error::{Result, require};
use super::image::{Shape, View};
use super::tables::{self, regions::ROWS};
use super::{Element, Image, Signal, SignalMut};
use crate::gpu::regions::SCRATCH_BYTES;
use crate::job::regions::{Job, Regions};
use crate::types::{NppiRect, RnppiStatistics};
use cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use rnpp_catalog::Type;

/// A rectangle of an image, in pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The column of its top left pixel.
    pub x: i32,
    /// The row of its top left pixel.
    pub y: i32,
    /// The number of its columns.
    pub width: i32,
    /// The number of its rows.
    pub height: i32,
}

/// The statistics of one channel of a region.
///
/// A region without pixels has a `sum` of 0, NaN for the other floats, and places of `[-1, -1]`.
/// The extremes ignore NaN, and the sum, the mean and the deviation propagate it. If every pixel is
/// NaN, `min` is `f32::MAX`, `max` is `f32::MIN` and the places are `[-1, -1]`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The sum of the values.
    pub sum: f64,
    /// Their mean.
    pub mean: f64,
    /// Their standard deviation, with the number of pixels as the divisor.
    pub std_dev: f64,
    /// The number of pixels that were counted.
    pub pixels: u64,
    /// The column and row, in the source, of the first minimum in row-major order.
    pub min_at: [i32; 2],
    /// The column and row, in the source, of the first maximum in row-major order.
    pub max_at: [i32; 2],
}

const _: () = assert!(size_of::<Rect>() == size_of::<NppiRect>());
const _: () = assert!(size_of::<Statistics>() == size_of::<RnppiStatistics>());

// SAFETY: it has C's layout, and holds only numbers.
unsafe impl DeviceRepr for Rect {}
// SAFETY: zero bits are a value of each of its numbers.
unsafe impl ValidAsZeroBits for Rect {}
// SAFETY: it has C's layout, and holds only numbers.
unsafe impl DeviceRepr for Statistics {}
// SAFETY: zero bits are a value of each of its numbers.
unsafe impl ValidAsZeroBits for Statistics {}

/// Writes the [`Statistics`] of each channel of `source` to `results`, which must have `C` entries.
///
/// It takes 1, 3 or 4 channels of `u8`, `u16`, `i16` or `f32`. A `mask` has the source's size, and
/// its zeros leave pixels out.
///
/// ```
/// let image = rnpp::Image::<u8>::new(&[4, 2, 8, 2], 2, 2)?;
/// let mut results = [rnpp::Statistics::default()];
/// rnpp::statistics(image, None, &mut results)?;
/// assert_eq!((results[0].min, results[0].min_at, results[0].mean), (2.0, [1, 0], 4.0));
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn statistics<'a, T: Element, const C: usize>(
    source: Image<'a, T, C>,
    mask: Option<Image<'a, u8>>,
    results: impl Into<SignalMut<'a, Statistics>>,
) -> Result<()> {
    run(source, mask, None, results.into())
}

/// Writes the [`Statistics`] of each channel of each region. `results` must have `C` entries for
/// each region, and those of region `i` start at `i * C`.
///
/// It takes the same sources and masks as [`statistics`]. The regions lie where the source does, on
/// the host or on its GPU. They may overlap, and each is clipped to the source. One whose width or
/// height is not positive is empty.
///
/// ```
/// use rnpp::{Image, Rect, Statistics};
///
/// let image = Image::<u8>::new(&[1, 2, 3, 4, 5, 6], 3, 2)?;
/// let regions = [0, 2, 7].map(|x| Rect { x, y: 0, width: 2, height: 2 });
/// let mut results = [Statistics::default(); 3];
/// rnpp::region_statistics(image, None, &regions, &mut results)?;
/// assert_eq!(results.map(|it| (it.pixels, it.sum)), [(4, 12.0), (2, 9.0), (0, 0.0)]);
/// assert_eq!(results[1].max_at, [2, 1]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn region_statistics<'a, T: Element, const C: usize>(
    source: Image<'a, T, C>,
    mask: Option<Image<'a, u8>>,
    regions: impl Into<Signal<'a, Rect>>,
    results: impl Into<SignalMut<'a, Statistics>>,
) -> Result<()> {
    run(source, mask, Some(regions.into()), results.into())
}

fn run<'a, T: Element, const C: usize>(
    source: Image<'a, T, C>,
    mask: Option<Image<'a, u8>>,
    rects: Option<Signal<'a, Rect>>,
    results: SignalMut<'a, Statistics>,
) -> Result<()> {
    let (_, function) = tables::find(
        ROWS,
        |row| row.element == T::TYPE && row.channels == C,
        format_args!("statistics of {C}-channel {}", T::TYPE),
    )?;
    source.view.shape.check_sides()?;
    if let Some(mask) = mask {
        mask.view.shape.check_size("the mask", source.view.shape.size())?;
    }
    let (count, length) = (rects.map_or(1, |rects| rects.length), results.length);
    require!(count <= i32::MAX as usize, "{count} regions are more than an i32 can count");
    require!(length == count * C, "there are {length} results, but must be {}", count * C);
    if count == 0 {
        return Ok(());
    }
    let mut call = Call::at(source.view.memory)?;
    let mask = mask.map(|mask| call.read(mask.view)).transpose()?;
    let mut regions = Regions::whole(call.read(source.view)?, mask);
    if let Some(Signal { memory, .. }) = rects {
        let shape = Shape::of_signal(Type::U8, count * size_of::<Rect>());
        regions.rects = call.read(View { memory, shape })?.origin;
        regions.count = count as u32;
    }
    let shape = Shape::of_signal(Type::U8, length * size_of::<Statistics>());
    let results = call.write(results.memory, shape)?.origin;
    let scratch = call.scratch(if call.is_on_host() { 0 } else { SCRATCH_BYTES })?;
    let job = Job { regions, channels: C, element: T::TYPE, results, scratch: scratch.address };
    // SAFETY: the function is that of the source's type and channels, and the rectangles and the
    // results have the layouts and the lengths that the job needs.
    unsafe { call.run(function, [job]) }
}
