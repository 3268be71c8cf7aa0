//! The standard SSIM, MS-SSIM and PSNR.

use crate::refusals::refused;
use crate::{Number, Place, assert_near, random};
use rnpp::ErrorKind::{InvalidArgument, Unsupported};
use rnpp::{Image, ImageMut, Result};

crate::on_both! {
    fidelity::scores_of_every_type,
    fidelity::map_of_a_roi,
    fidelity::bad_requests_write_nothing,
}

const SIDE: usize = 176;
const RANGE: f32 = 200.0;

/// The luminance term of two means.
fn luminance(a: f64, b: f64) -> f64 {
    let c1 = (0.01 * f64::from(RANGE)).powi(2);
    (2.0 * a * b + c1) / (a * a + b * b + c1)
}

/// The SSIM of the window whose pixels `pair(x, y)` gives.
fn window(pair: impl Fn(usize, usize) -> [f64; 2]) -> f64 {
    let bell = |at: usize| (-(at as f64 - 5.0).powi(2) / 4.5).exp();
    let total = (0..11).map(bell).sum::<f64>().powi(2);
    let mean = |of: &dyn Fn([f64; 2]) -> f64| {
        let term = |at: usize| bell(at % 11) * bell(at / 11) * of(pair(at % 11, at / 11));
        (0..121).map(term).sum::<f64>() / total
    };
    let (ma, mb) = (mean(&|[a, _]| a), mean(&|[_, b]| b));
    let covariance = mean(&|[a, b]| (a - ma) * (b - mb));
    let variances = mean(&|[a, b]| (a - ma).powi(2) + (b - mb).powi(2));
    let c2 = (0.03 * f64::from(RANGE)).powi(2);
    luminance(ma, mb) * (2.0 * covariance + c2) / (variances + c2)
}

/// Flat images differ only in luminance. Each channel has other levels.
fn flat_scores<T: Number, const C: usize>(place: &Place) -> Result<()> {
    let levels = [[100.0, 120.0], [10.0, 8.0], [0.0, 200.0]];
    let buffers = [0, 1].map(|side| {
        let pixel: Vec<_> = levels[..C].iter().map(|pair| T::of(pair[side])).collect();
        place.put(&pixel.repeat(SIDE * SIDE))
    });
    let [a, b] = buffers.each_ref().map(|it| Image::<T, C>::new(it, SIDE, SIDE).unwrap());
    let (psnr, ssim) = (rnpp::psnr(a, b, RANGE).get()?, rnpp::ssim(a, b, RANGE).get()?);
    let mut ms_ssim = place.put(&[0.0; C]);
    rnpp::ms_ssim(a, b, RANGE).write(&mut ms_ssim)?;
    for (channel, &[a, b]) in levels[..C].iter().enumerate() {
        assert_near(psnr[channel].into(), 20.0 * (f64::from(RANGE) / (a - b).abs()).log10(), 1e-6);
        assert_near(ssim[channel].into(), luminance(a, b), 1e-6);
        let last_term = f64::from(ms_ssim.values()[channel]).powf(1.0 / 0.1333);
        assert_near(last_term, luminance(a, b), 1e-5);
    }
    assert_eq!(rnpp::psnr(a, a, RANGE).get()?, [f32::INFINITY; C]);
    assert_eq!(rnpp::ssim(b, b, RANGE).get()?, [1.0; C]);
    assert_eq!(rnpp::ms_ssim(b, b, RANGE).get()?, [1.0; C]);
    Ok(())
}

pub fn scores_of_every_type(place: &Place) -> Result<()> {
    flat_scores::<u8, 1>(place)?;
    flat_scores::<u8, 3>(place)?;
    flat_scores::<u16, 1>(place)?;
    flat_scores::<u16, 3>(place)?;
    flat_scores::<f32, 1>(place)?;
    flat_scores::<f32, 3>(place)
}

/// Two 25x14 ROIs at different places, and a map with a pixel of padding after each row.
pub fn map_of_a_roi(place: &Place) -> Result<()> {
    let pixels = random::<u16>(40 * 30 * 3, 1);
    let (buffer, mut map) = (place.put(&pixels), place.put(&[7f32; 16 * 4 * 3]));
    let (whole, corners) = (Image::<u16, 3>::new(&buffer, 40, 30)?, [[1, 2], [9, 16]]);
    let [a, b] = corners.map(|[x, y]| whole.roi(x, y, 25, 14).unwrap());
    rnpp::ssim_map(a, b, RANGE, ImageMut::with_stride(&mut map, 15, 4, 16 * 3)?)?;

    let mut means = [0.0; 3];
    for (at, got) in map.values().into_iter().enumerate() {
        let (channel, left, top) = (at % 3, at / 3 % 16, at / 3 / 16);
        if left == 15 {
            assert_eq!(got, 7.0);
            continue;
        }
        let sample = |x: usize, y: usize| pixels[((top + y) * 40 + left + x) * 3 + channel].wide();
        let right = window(|x, y| corners.map(|corner| sample(corner[0] + x, corner[1] + y)));
        assert_near(got.into(), right, 1e-4);
        means[channel] += right / (15.0 * 4.0);
    }
    for (got, right) in rnpp::ssim(a, b, RANGE).get()?.into_iter().zip(means) {
        assert_near(got.into(), right, 5e-6);
    }
    Ok(())
}

pub fn bad_requests_write_nothing(place: &Place) -> Result<()> {
    let (bytes, shorts) = (place.put(&[1u8; SIDE * SIDE]), place.put(&[1i16; 121]));
    let mut output = place.put(&[7f32; 4]);
    let (image, signed) =
        (Image::<u8>::new(&bytes, SIDE, SIDE)?, Image::<i16>::new(&shorts, 11, 11)?);
    let (small, four) = (image.roi(0, 0, 12, 12)?, Image::<u8, 4>::new(&bytes, 11, 11)?);
    let (narrow, low) = (image.roi(0, 0, 10, SIDE)?, image.roi(0, 0, SIDE, 160)?);

    refused(rnpp::ssim(signed, signed, RANGE).get(), Unsupported, "ssim of 1-channel 16s");
    refused(rnpp::psnr(four, four, RANGE).get(), Unsupported, "psnr of 4-channel 8u");
    refused(rnpp::psnr(image, image, RANGE).masked(image).get(), Unsupported, "with a mask");
    refused(rnpp::ssim(narrow, narrow, RANGE).get(), InvalidArgument, "sides of 11");
    refused(rnpp::ms_ssim(low, low, RANGE).get(), InvalidArgument, "sides of 161");
    refused(rnpp::ssim(image, small, RANGE).get(), InvalidArgument, "the second source is 12x12");
    for range in [0.0, -1.0, f32::INFINITY, f32::NAN] {
        refused(rnpp::psnr(image, image, range).get(), InvalidArgument, "data range");
    }
    for (a, b, range, words) in [
        (image, image, RANGE, "must be 166x166"),
        (small, image, RANGE, "the second source is 176x176"),
        (narrow, narrow, RANGE, "sides of 11"),
        (small, small, 0.0, "data range"),
    ] {
        let map = ImageMut::new(&mut output, 2, 2)?;
        refused(rnpp::ssim_map(a, b, range, map), InvalidArgument, words);
    }
    assert_eq!(output.values(), [7.0; 4]);
    Ok(())
}
