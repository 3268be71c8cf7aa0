//! The example photograph, at any size.

use image::RgbImage;
use std::sync::LazyLock;

pub const SIZE: [usize; 2] = [640, 427];

static PIXELS: LazyLock<RgbImage> = LazyLock::new(|| {
    let file = include_bytes!("../../../examples/rocket.jpg");
    image::load_from_memory(file).expect("it is a JPEG").into_rgb8()
});

/// The bytes of the region of this size from `corner`, where the photograph is mirrored at its
/// edges to fill the plane. The channels are green, red, blue and green again.
pub fn region(corner: [usize; 2], [width, height]: [usize; 2], channels: usize) -> Vec<u8> {
    let mirrored = |axis: usize, offset: usize| {
        let (side, at) = (SIZE[axis], (corner[axis] + offset) % (2 * SIZE[axis]));
        at.min(2 * side - 1 - at) as u32
    };
    let mut bytes = Vec::with_capacity(width * height * channels);
    for y in 0..height {
        for x in 0..width {
            let [red, green, blue] = PIXELS.get_pixel(mirrored(0, x), mirrored(1, y)).0;
            bytes.extend_from_slice(&[green, red, blue, green][..channels]);
        }
    }
    bytes
}
