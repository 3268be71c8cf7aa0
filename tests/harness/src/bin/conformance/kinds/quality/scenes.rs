//! Pairs of images: a photograph against its distortions, and a few made-up ones.

use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, imageops};
use rnpp_harness::photograph::{self, SIZE};
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    Jpeg,
    Blur,
    Grain,
    Shift,
    /// Its covariances are negative.
    Inverted,
    /// JPEG between flat bars, as in letterboxed video.
    Bars,
    /// Random bytes, against their mean with others. No window is nearly flat.
    Noise,
    /// Noise against itself.
    Same,
    /// 100 against 120.
    Flat,
}

use Scene::*;

pub const DISTORTIONS: [Scene; 4] = [Jpeg, Blur, Grain, Shift];
pub const ALL: [Scene; 9] = [Noise, Jpeg, Blur, Grain, Shift, Inverted, Bars, Same, Flat];

impl Scene {
    /// Each image's bytes, row after row.
    pub fn pair(self, size: [usize; 2], channels: usize) -> [Vec<u8>; 2] {
        let bytes = size[0] * size[1] * channels;
        match self {
            Noise => {
                let [first, others] = [0, 1].map(|seed| random(bytes, seed));
                let mean = first.iter().zip(others).map(|(a, b)| a.midpoint(b)).collect();
                [first, mean]
            }
            Same => [0, 0].map(|seed| random(bytes, seed)),
            Flat => [100, 120].map(|level| vec![level; bytes]),
            Bars => Jpeg.pair(size, channels).map(|mut image| {
                let bar = size[1] / 5 * size[0] * channels;
                image[..bar].fill(16);
                image[bytes - bar..].fill(0);
                image
            }),
            _ => [original(), self.distorted()].map(|image| tiled(image, size, channels)),
        }
    }

    fn distorted(self) -> &'static RgbImage {
        static MADE: [OnceLock<RgbImage>; ALL.len()] = [const { OnceLock::new() }; ALL.len()];
        let each_byte = |change: &dyn Fn(u8, u8) -> u8| {
            let (mut image, noise) = (original().clone(), random(original().len(), 2));
            image.iter_mut().zip(noise).for_each(|(byte, noise)| *byte = change(*byte, noise));
            image
        };
        MADE[self as usize].get_or_init(|| match self {
            Jpeg => {
                let mut file = Vec::new();
                let encoded = JpegEncoder::new_with_quality(&mut file, 25).encode_image(original());
                encoded.and_then(|()| image::load_from_memory(&file)).expect("it encodes").into()
            }
            Blur => imageops::filter3x3(original(), &[1, 2, 1, 2, 4, 2, 1, 2, 1].map(|n| n as f32)),
            Grain => each_byte(&|byte, noise| byte.saturating_add_signed(noise as i8 / 8)),
            Shift => from_corner([2, 1]),
            _ => each_byte(&|byte, _| !byte),
        })
    }
}

fn random(count: usize, seed: u64) -> Vec<u8> {
    rnpp_harness::number::random_bytes(count, seed ^ (count as u64) << 2)
}

fn original() -> &'static RgbImage {
    static MADE: OnceLock<RgbImage> = OnceLock::new();
    MADE.get_or_init(|| from_corner([0, 0]))
}

fn from_corner(corner: [usize; 2]) -> RgbImage {
    RgbImage::from_raw(SIZE[0] as u32, SIZE[1] as u32, photograph::region(corner, SIZE, 3))
        .expect("it has that size")
}

/// A region that starts near the rocket, where `image` repeats to fill the plane.
fn tiled(image: &RgbImage, [width, height]: [usize; 2], channels: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(width * height * channels);
    for y in 0..height.min(SIZE[1]) {
        for x in 0..width {
            let pixel = image[(((x + 250) % SIZE[0]) as u32, ((y + 200) % SIZE[1]) as u32)];
            bytes.extend(pixel.0.into_iter().chain([!pixel[1]]).take(channels));
        }
    }
    while bytes.len() < width * height * channels {
        bytes.extend_from_within(..bytes.len().min(width * height * channels - bytes.len()));
    }
    bytes
}
