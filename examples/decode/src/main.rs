//! `decode FILE` writes the image in FILE to standard output as a binary PPM, upright and with its
//! samples' own values.

use anyhow::{Context, Result, ensure};
use image::codecs::pnm::PnmDecoder;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

fn main() -> Result<()> {
    let path = PathBuf::from(env::args_os().nth(1).context("usage: decode FILE")?);
    let (image, maxval) =
        read(&path).with_context(|| format!("cannot read {} as an image", path.display()))?;
    let pixels = image.into_rgba16();
    if pixels.pixels().any(|pixel| pixel[3] != u16::MAX) {
        eprintln!("{} has transparent pixels; they count as opaque", path.display());
    }

    let mut ppm = format!("P6\n{} {}\n{maxval}\n", pixels.width(), pixels.height()).into_bytes();
    for &sample in pixels.pixels().flat_map(|pixel| &pixel.0[..3]) {
        // Decoding has stretched the samples from 0..=maxval over all 16 bits.
        let value = (f64::from(sample) * f64::from(maxval) / 65535.0).round() as u16;
        ppm.extend(&value.to_be_bytes()[usize::from(maxval < 256)..]);
    }
    Ok(io::stdout().write_all(&ppm)?)
}

/// The image, and the largest value that a sample in the file can have.
fn read(path: &Path) -> Result<(DynamicImage, u32)> {
    let bytes = fs::read(path)?;
    let format = image::guess_format(&bytes)?;
    let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
    Limits::default().reserve(decoder.total_bytes())?;
    let (color, orientation) = (decoder.color_type(), decoder.orientation()?);
    ensure!(
        !matches!(color, ColorType::Rgb32F | ColorType::Rgba32F),
        "it has floating-point samples, and the example takes integers of up to 16 bits"
    );
    let maxval = match format {
        ImageFormat::Pnm => PnmDecoder::new(Cursor::new(&bytes))?.header().maximal_sample(),
        _ if color.bytes_per_pixel() > color.channel_count() => 65535,
        _ => 255,
    };
    if format == ImageFormat::Jpeg {
        check_scans(&bytes).context("the JPEG is truncated or damaged")?;
    }
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok((image, maxval))
}

/// The image crate fills in what a JPEG's pixel data lacks, without a word. Its decoder can be strict.
fn check_scans(jpeg: &[u8]) -> Result<()> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder =
        JpegDecoder::new_with_options(Cursor::new(jpeg), options.set_strict_mode(false));
    // Some cameras pad their headers, which does no harm.
    decoder.decode_headers()?;
    decoder.set_options(decoder.options().set_strict_mode(true));
    decoder.decode()?;
    Ok(())
}
