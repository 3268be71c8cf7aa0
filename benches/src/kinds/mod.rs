//! The shapes on which each kind of function is timed, and the arguments that it gets.

mod fidelity;
mod find;
mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;
mod reduce;
mod regions;

use crate::shape::Shape;
use anyhow::{Context, Result};
use rnpp_catalog::{Domain, Kind, Signature, by_module};
use rnpp_harness::call::Case;
use rnpp_harness::number::random_bytes;

/// The extra shapes of a signal function: tiny, between the powers of two, and misaligned.
const SIGNALS: &[&str] = &[
    "2",
    "37",
    "3001",
    "10007",
    "24000",
    "50000",
    "50000 skewed",
    "150001",
    "400000",
    "700001 skewed",
    "1500000",
    "3000017",
];

/// The extra shapes of an image function: tiny, odd, narrow and tall, and wide and flat.
const IMAGES: &[&str] = &[
    "1x1",
    "7x5 roi",
    "64x64",
    "201x151 roi",
    "320x240",
    "641x479",
    "1279x719 roi",
    "1x4000 roi",
    "3x20000",
    "16x8191 roi",
    "100x5000",
    "5000x1",
    "30001x3 roi",
    "8192x40",
];

/// A function, and the shapes that it is timed on.
pub struct Timed {
    pub signature: Signature,
    /// The shapes on which it is always timed.
    pub usual: Vec<String>,
    /// Further shapes, which are shared out among the functions that use the same traversal.
    extra: &'static [&'static str],
    /// How many of the extra shapes this function gets.
    share: usize,
    /// Whether it is timed more closely: with longer samples, and beside the floor in every way.
    pub is_core: bool,
    /// Returns a case with dense buffers. A buffer's contents are a pattern that is repeated on the
    /// GPU, through the row padding too, so a little host data can fill a buffer of any size.
    dense: Box<dyn Fn(&Shape) -> Case>,
}

impl Timed {
    /// The function gets every extra shape of its domain.
    fn new(
        signature: Signature,
        usual: &[&str],
        dense: impl Fn(&Shape) -> Case + 'static,
    ) -> Timed {
        let extra = if signature.domain == Domain::Signal { SIGNALS } else { IMAGES };
        let usual = usual.iter().map(|&shape| shape.into()).collect();
        Timed { signature, usual, extra, share: usize::MAX, is_core: false, dense: Box::new(dense) }
    }

    pub fn named(name: &str) -> Result<Timed> {
        let mut all = functions().map(|(_, timed)| timed);
        all.find(|timed| timed.signature.name == name).context("no such function")
    }

    /// Returns the usual shapes and the function's share of the extra ones, or else all of those.
    /// The share is spread evenly over the list, from a start that depends only on the name.
    pub fn shapes(&self, every: bool) -> Result<Vec<Shape>> {
        let count = self.extra.len();
        let share = if every { count } else { self.share.min(count) };
        let hash = |sum: u32, byte: u8| (sum ^ u32::from(byte)).wrapping_mul(16_777_619);
        let start = self.signature.name.bytes().fold(0, hash) as usize >> 8;
        let extra = (0..count).filter(|index| (start + index) * share % count < share);
        let usual = self.usual.iter().map(String::as_str);
        usual.chain(extra.map(|index| self.extra[index])).map(str::parse).collect()
    }

    pub fn case(&self, shape: &Shape) -> Case {
        shape.place((self.dense)(shape))
    }

    /// A signal gets as many elements as an image of this size has pixels.
    pub fn of_size(&self, [width, height]: [usize; 2]) -> Result<Case> {
        let name = match self.signature.domain {
            Domain::Signal => (width * height).to_string(),
            _ => format!("{width}x{height}"),
        };
        Ok(self.case(&name.parse()?))
    }
}

pub fn functions() -> impl Iterator<Item = (Kind, Timed)> {
    macro_rules! functions {
        ($module:ident) => {
            $module::functions()
        };
    }
    let of_kind = |kind| by_module!(kind, functions).into_iter().map(move |timed| (kind, timed));
    Kind::ALL.into_iter().flat_map(of_kind)
}

/// Times an image function on two usual sizes. `complete` receives a case that has only
/// `oSizeROI`, and adds the other arguments.
fn on_images(signature: Signature, complete: impl Fn(Case, [usize; 2]) -> Case + 'static) -> Timed {
    Timed::new(signature, &["1920x1080", "8192x8192"], move |&Shape { size, .. }| {
        complete(Case::default().with_size("oSizeROI", size[0], size[1]), size)
    })
}
