//! `decode FILE` writes the image in FILE to standard output, as an 8-bit binary PPM.

use anyhow::{Context, Result};
use image::ImageReader;
use image::codecs::pnm::{PnmEncoder, PnmSubtype, SampleEncoding};
use std::path::PathBuf;
use std::{env, io};

fn main() -> Result<()> {
    let path = PathBuf::from(env::args_os().nth(1).context("usage: decode FILE")?);
    let decode = || ImageReader::open(&path)?.with_guessed_format()?.decode();
    let image = decode().with_context(|| format!("cannot read {} as an image", path.display()))?;
    let ppm =
        PnmEncoder::new(io::stdout()).with_subtype(PnmSubtype::Pixmap(SampleEncoding::Binary));
    Ok(image.into_rgb8().write_with_encoder(ppm)?)
}
