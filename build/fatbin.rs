//! Splits a fatbin into one for each image, and joins such fatbins again.
//!
//! A fatbin is a header of 16 bytes that ends with the size of the rest, and then its images. Each
//! image has a header of its own, and refers to nothing outside itself.

use anyhow::{Context, Result, bail, ensure};
use lz4::block::{self, CompressionMode};

/// The magic number, the format's version and the header's size.
const START: [u8; 8] = [0x50, 0xed, 0x55, 0xba, 1, 0, 16, 0];

/// One image in a module, by compute capability times ten.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Machine(u32),
    Ptx(u32),
}

/// A fatbin for each image of `fatbin`.
pub fn split(fatbin: &[u8]) -> Result<Vec<(Target, Vec<u8>)>> {
    let (mut rest, mut parts) = (images(fatbin)?, Vec::new());
    while !rest.is_empty() {
        let arch = u32::from_le_bytes(field(rest, 28)?);
        let target = match u16::from_le_bytes(field(rest, 0)?) {
            1 => Target::Ptx(arch),
            2 => Target::Machine(arch),
            kind => bail!("nvcc wrote an image of the unknown kind {kind}"),
        };
        let header = u64::from(u32::from_le_bytes(field(rest, 4)?));
        let size = header + u64::from_le_bytes(field(rest, 8)?);
        let (image, after) = rest.split_at_checked(size.try_into()?).context(CUT_SHORT)?;
        parts.push((target, with_header(image)));
        rest = after;
    }
    Ok(parts)
}

/// One fatbin with the images of all `parts`.
pub fn join(parts: &[Vec<u8>]) -> Result<Vec<u8>> {
    let all = parts.iter().map(|part| images(part)).collect::<Result<Vec<_>>>()?;
    Ok(with_header(&all.concat()))
}

/// Compresses a fatbin's one image again with LZ4's thorough encoder, which makes it a fifth smaller
/// than nvcc 12 does. The format is the same. nvcc 13's images are in Zstandard, and stay as they are.
pub fn recompress(fatbin: &[u8]) -> Result<Vec<u8>> {
    const IN_LZ4: u64 = 0x2000;
    let image = images(fatbin)?;
    if u64::from_le_bytes(field(image, 40)?) & IN_LZ4 == 0 {
        return Ok(fatbin.into());
    }
    let length = |offset| field(image, offset).map(|bytes| u32::from_le_bytes(bytes) as usize);
    let (header, payload) = image.split_at_checked(length(4)?).context(CUT_SHORT)?;
    let payload = payload.get(..length(16)?).context(CUT_SHORT)?;
    let plain = block::decompress(payload, Some(length(56)?.try_into()?))?;
    let payload = block::compress(&plain, Some(CompressionMode::HIGHCOMPRESSION(12)), false)?;

    // The header has the payload's size with its padding, and then without.
    let (mut image, padded) = ([header, &payload].concat(), payload.len().next_multiple_of(8));
    image[8..16].copy_from_slice(&(padded as u64).to_le_bytes());
    image[16..20].copy_from_slice(&(payload.len() as u32).to_le_bytes());
    image.resize(header.len() + padded, 0);
    Ok(with_header(&image))
}

const CUT_SHORT: &str = "a fatbin is cut short";

fn images(fatbin: &[u8]) -> Result<&[u8]> {
    ensure!(fatbin.starts_with(&START), "nvcc wrote a fatbin of an unknown format");
    let size = u64::from_le_bytes(field(fatbin, 8)?);
    fatbin[16..].get(..size.try_into()?).context(CUT_SHORT)
}

fn with_header(images: &[u8]) -> Vec<u8> {
    [&START, &(images.len() as u64).to_le_bytes(), images].concat()
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N]> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().context(CUT_SHORT)
}
