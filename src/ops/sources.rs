//! The view that a call's sources become once they pass their checks.

use crate::abi::{Error, NppStatus, Result};

/// The most bytes that a source may hold or span: 1 TiB. Up to there, 64 bits hold a block's sum.
const MAX_BYTES: i128 = 1 << 40;

/// A source or a mask, aligned as NPP demands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    pub origin: usize,
    /// Bytes from one row to the next.
    pub step: i32,
    pub pixel_bytes: usize,
}

/// Planes of one size, within the address space. A signal is an image of one row, and so is an
/// image without padding.
#[derive(Clone, Copy, Debug)]
pub struct Sources {
    pub first: Plane,
    pub second: Option<Plane>,
    pub mask: Option<Plane>,
    pub width: usize,
    pub height: usize,
}

impl Sources {
    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        [Some(self.first), self.second, self.mask].into_iter().flatten()
    }

    /// Refuses planes that are too large, and joins rows that lie end to end.
    pub fn addressable(self) -> Result<Sources> {
        let (width, height, mut dense) = (self.width as i128, self.height as i128, true);
        for Plane { origin, step, pixel_bytes } in self.planes() {
            let (row_bytes, last_row) =
                (width * pixel_bytes as i128, (height - 1) * i128::from(step));
            let (start, end) = (last_row.min(0), last_row.max(0) + row_bytes);
            let inside = |offset| usize::try_from(origin as i128 + offset).is_ok();
            let bytes = (end - start).max(row_bytes * height);
            if bytes > MAX_BYTES || !inside(start) || !inside(end) {
                let reason =
                    format_args!("{bytes} bytes at {origin:#x} are more than can be addressed");
                return Err(Error::new(NppStatus::NPP_SIZE_ERROR, reason));
            }
            dense &= i128::from(step) == row_bytes;
        }
        Ok(if dense {
            Sources { width: self.width * self.height, height: 1, ..self }
        } else {
            self
        })
    }
}
