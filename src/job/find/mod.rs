//! The job of finding a template.
//!
//! Both backends write each window's [rank] to scratch, and then take the matches one at a time. To
//! make that quick, the windows are divided into square *cells*. Each cell has a *key*, whose high
//! half is the rank of its best window and whose low half is the complement of that window's index.
//! The greatest key is thus that of the best window that comes first in row-major order.

pub mod params;
pub mod rank;

use super::reduce::REDUCE_SCRATCH_BYTES;
use super::{Image, matching};
use crate::error::{Error, Fault, Result};
use params::CELL_SIDE;
use rnpp_catalog::find::Find;

/// The longest side of a template. Up to there, the GPU's integers hold the sums of any window.
pub const MOST_TEMPLATE_SIDE: usize = 1 << 14;

/// The keys for which scratch has room beyond those of the cells. Each block of a scoring kernel
/// writes a key, and there can be more blocks than cells. With these, scratch is never smaller than
/// that of a reduction.
pub const SPARE_KEYS: usize = REDUCE_SCRATCH_BYTES / size_of::<u64>();

/// No image is empty. Each side, and the bytes of each row, fit an `int`.
pub struct Job {
    pub row: Find,
    pub source: Image,
    pub template: Image,
    pub windows: Windows,
    /// The address of `count` entries of `RnppiMatch`.
    pub matches: usize,
    /// It is at least 1, and fits an `int`.
    pub count: u32,
    /// Two matches are at least this far apart in x or in y. It is at least 1, and fits an `int`.
    pub separation: u32,
    /// The lowest rank of a match. It is at least 1.
    pub least_rank: u32,
    /// The address of [`Windows::scratch_bytes`] bytes, at any alignment.
    pub scratch: usize,
}

/// The places at which a template lies within a source. There are 1 to `u32::MAX` of them.
#[derive(Clone, Copy)]
pub struct Windows {
    pub width: usize,
    pub height: usize,
}

impl Windows {
    /// Takes the sizes of the source and the template, whose sides fit an `int`.
    pub fn new(source: [usize; 2], template: [usize; 2]) -> Result<Windows> {
        let refuse = |reason| {
            let ([width, height], [across, down]) = (template, source);
            Err(Error::new(
                Fault::Size,
                format_args!(
                    "the template is {width}x{height} and the source {across}x{down}, but {reason}"
                ),
            ))
        };
        if !template.iter().all(|side| (1..=MOST_TEMPLATE_SIDE).contains(side)) {
            return refuse("a template's sides must be 1 to 16,384");
        }
        if template[0] > source[0] || template[1] > source[1] {
            return refuse("the template must fit in the source");
        }
        let [width, height] = [0, 1].map(|axis| source[axis] - template[axis] + 1);
        if width * height > u32::MAX as usize {
            return refuse("there must be fewer than 2^32 windows");
        }
        Ok(Windows { width, height })
    }

    pub fn count(self) -> usize {
        self.width * self.height
    }

    /// The number of cells across and down.
    pub fn cells(self) -> [usize; 2] {
        [self.width, self.height].map(|side| side.div_ceil(CELL_SIDE as usize))
    }

    /// The number of keys for which scratch has room.
    pub fn most_keys(self) -> usize {
        self.cells().iter().product::<usize>() + SPARE_KEYS
    }

    /// Scratch holds the keys and then the ranks, after up to one key of padding.
    pub fn scratch_bytes(self) -> usize {
        (1 + self.most_keys()) * size_of::<u64>() + self.count() * size_of::<u32>()
    }
}

impl Job {
    /// The address of the keys.
    pub fn keys(&self) -> usize {
        self.scratch.next_multiple_of(align_of::<u64>())
    }

    /// The address of the ranks, which lie in row-major order without padding.
    pub fn ranks(&self) -> usize {
        self.keys() + self.windows.most_keys() * size_of::<u64>()
    }

    /// The job of template matching that sums a rectangle of these windows. Its scores have a size
    /// but no memory, so it must not be run.
    pub fn as_matching(
        &self,
        [left, top]: [usize; 2],
        [width, height]: [usize; 2],
    ) -> matching::Job {
        let Job { source, template, .. } = *self;
        matching::Job {
            row: self.row.as_matching(),
            source: Image {
                origin: source.row(top) + left * source.pixel_bytes,
                width: width + template.width - 1,
                height: height + template.height - 1,
                ..source
            },
            template,
            scores: Image { width, height, ..Image::default() },
            byte_scale: 1.0,
        }
    }
}
