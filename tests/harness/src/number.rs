//! The catalog's numbers, and ways to make them.

use anyhow::Result;
use rnpp_catalog::Type;
pub use rnpp_catalog::number::{Number, range};

pub fn parse(part: Type, text: &str) -> Result<Number> {
    Ok(match part {
        Type::F32 => Number::F32(text.parse()?),
        Type::F64 => Number::F64(text.parse()?),
        _ => Number::Int(text.parse()?),
    })
}

/// `values` as the bytes of the real type `part`.
pub fn encode(part: Type, values: &[f64]) -> Vec<u8> {
    let (size, mut bytes) = (part.bytes(), Vec::with_capacity(values.len() * part.bytes() + 8));
    for &value in values {
        // A copy of a fixed length is much faster than one of `size` bytes.
        bytes.extend(Number::new(part, value).bits().to_le_bytes());
        bytes.truncate(bytes.len() - (8 - size));
    }
    bytes
}

pub fn random_bytes(count: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; count];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
