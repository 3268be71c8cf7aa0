//! Radial profiles around the middle of an image, out to its nearest edge.

use super::{Timed, on_images, random_bytes};
use rnpp_catalog::Type;
use rnpp_catalog::profile::PROFILES;
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::number;

pub fn functions() -> Vec<Timed> {
    PROFILES.map(|row| on_images(row.signature(), case)).into()
}

fn case(case: Case, [width, height]: [usize; 2]) -> Case {
    let values: Vec<_> = random_bytes(100_003, 1).into_iter().map(f64::from).collect();
    let rings = (width.min(height) / 2).max(1);
    case.with_image(
        "Src",
        Buffer::source(Type::F32, 1, [width, height], number::encode(Type::F32, &values)),
    )
    .with_element("oCenter", Type::F32C, &[width as f64 / 2.0, height as f64 / 2.0])
    .with_element("nAstigmatismRatio", Type::F32, &[1.3])
    // The angle matters, because at most other angles NPP 13.0 skips nearly all pixels.
    .with_element("nOrientationRadians", Type::F32, &[-0.4])
    .with_buffer("pProfileData", Buffer::output(Type::F32, 3, [rings, 1]))
    .with_int("nProfileSamples", rings as i64)
}
