//! Radial profiles.

use super::call::Call;
use super::error::{Result, require};
use super::image::Shape;
use super::{Image, SignalMut};
use crate::dispatch::functions;
use crate::job::profile::{Ellipse, Job};
use crate::types::NppiProfileData;
use rnpp_catalog::Type;

/// The statistics of one ring of a [`radial_profile`].
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ring {
    /// The number of its pixels within the image.
    pub pixels: u32,
    /// Their mean.
    pub mean: f32,
    /// Their standard deviation.
    pub std_dev: f32,
}

const _: () = assert!(size_of::<Ring>() == size_of::<NppiProfileData>());

// SAFETY: it has C's layout, and holds only numbers.
unsafe impl cudarc::driver::DeviceRepr for Ring {}
// SAFETY: zero bits are a value of each of its numbers.
unsafe impl cudarc::driver::ValidAsZeroBits for Ring {}

/// Writes the statistics of the circles of radius 0, 1, 2 and so on around the point (`x`, `y`), as
/// `nppiCircularRadialProfile` defines them. There are 1 to 65,535 rings.
pub fn radial_profile<'a>(
    source: Image<'a, f32>,
    x: f32,
    y: f32,
    rings: impl Into<SignalMut<'a, Ring>>,
) -> Result<()> {
    let SignalMut { memory, length, .. } = rings.into();
    require!((1..=u16::MAX.into()).contains(&length), "{length} rings are not 1 to 65,535");
    source.view.shape.check_sides()?;
    let mut call = Call::at(source.view.memory)?;
    let job = Job {
        source: call.read(source.view)?,
        ellipse: Ellipse::new([x, y], 1.0, 0.0),
        filled: false,
        rings: call.write(memory, Shape::of_signal(Type::U32, 3 * length))?.origin,
        ring_count: length as u32,
    };
    // SAFETY: the source is of floats, and each ring has the layout that the job writes.
    unsafe { call.run(&functions::profile, [job]) }
}
