//! Reads a region from a call's list. `cuda/regions/region.cuh` applies the same rules.

use crate::job::Image;
use crate::job::regions::{Region, Regions};
use crate::types::NppiRect;

/// A region that has pixels.
#[derive(Clone, Copy)]
pub struct View {
    pub source: Image,
    pub mask: Option<Image>,
    /// The place of its first pixel, to which the places of its extremes are added.
    pub corner: [i32; 2],
}

/// Returns region `index`, unless it is empty.
///
/// # Safety
/// The list must be host memory, and `index` must be below its count.
pub unsafe fn view<T, const CHANNELS: usize>(regions: &Regions, index: usize) -> Option<View> {
    let pixel_bytes = CHANNELS * size_of::<T>();
    if regions.descriptors != 0 {
        // SAFETY: the list has this entry, and its address was checked for alignment.
        let region = unsafe { (regions.descriptors as *const Region).add(index).read() };
        let unit = if CHANNELS == 3 { size_of::<T>() } else { pixel_bytes };
        let is_aligned = (region.origin | region.step as usize).is_multiple_of(unit);
        return whole(region, pixel_bytes).filter(|_| is_aligned);
    }
    let image = whole(regions.image, pixel_bytes)?;
    if regions.rects == 0 {
        return Some(image);
    }
    // SAFETY: the list has this entry, and its address was checked for alignment.
    clipped(image, unsafe { (regions.rects as *const NppiRect).add(index).read() })
}

/// A region that could not be an image counts as empty.
fn whole(region: Region, pixel_bytes: usize) -> Option<View> {
    if region.origin == 0 || region.width <= 0 || region.height <= 0 {
        return None;
    }
    let size = [region.width as usize, region.height as usize];
    let image = |origin, step: i32, pixel_bytes| {
        let spans_row = size[1] == 1 || step.unsigned_abs() as usize >= size[0] * pixel_bytes;
        Image::new(origin, step, pixel_bytes, size).ok().filter(|_| spans_row)
    };
    let mask = if region.mask == 0 { None } else { Some(image(region.mask, region.mask_step, 1)?) };
    Some(View { source: image(region.origin, region.step, pixel_bytes)?, mask, corner: [0, 0] })
}

fn clipped(View { source, mask, .. }: View, rect: NppiRect) -> Option<View> {
    let clip = |start: i32, length: i32, side: usize| {
        let (start, end) = (start.max(0), start.saturating_add(length).min(side as i32));
        (start < end).then(|| (start as usize, (end - start) as usize))
    };
    let (x, width) = clip(rect.x, rect.width, source.width)?;
    let (y, height) = clip(rect.y, rect.height, source.height)?;
    let cut = |all: Image| Image { origin: all.row(y) + x * all.pixel_bytes, width, height, ..all };
    Some(View { source: cut(source), mask: mask.map(cut), corner: [x as i32, y as i32] })
}
