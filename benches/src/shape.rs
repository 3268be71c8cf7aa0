//! The size and placement of a case's input, which is written as text such as `2^20` or
//! `1920x1080 roi`.

use anyhow::{Context, Result, bail, ensure};
use rnpp_catalog::Domain;
use rnpp_harness::call::{Argument, Case, Piece};
use std::str::FromStr;

/// A ROI starts this many pixels into rows whose step is a multiple of [`PITCH`] bytes.
const ROI_OFFSET: usize = 5;
const PITCH: usize = 256;

/// The words that may follow a size. The first two place the buffers, and the rest choose the data
/// and the levels of a histogram.
const WORDS: [&str; 8] =
    ["roi", "skewed", "whole", "photograph", "constant", "uneven", "fine", "random"];

#[derive(Clone)]
pub struct Shape {
    pub name: String,
    pub domain: Domain,
    /// The width and the height. A signal is one row.
    pub size: [usize; 2],
    pub template: [usize; 2],
    /// The number of images in a batch.
    pub batch: usize,
}

impl FromStr for Shape {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Shape> {
        let mut words = name.split(' ');
        let first = words.next().unwrap_or_default();
        let domain = if first.contains('x') { Domain::Image } else { Domain::Signal };
        let mut shape =
            Shape { name: name.into(), domain, size: size(first)?, template: [32; 2], batch: 2 };
        while let Some(word) = words.next() {
            match word {
                "with" => shape.template = size(words.next().unwrap_or_default())?,
                "times" => shape.batch = number(words.next().unwrap_or_default())?,
                _ if WORDS.contains(&word) => {}
                _ => bail!("{word:?} is not \"with\", \"times\" or one of {WORDS:?}"),
            }
        }
        Ok(shape)
    }
}

fn number(text: &str) -> Result<usize> {
    let number = match text.strip_prefix("2^") {
        Some(power) => power.parse().ok().and_then(|power| 1usize.checked_shl(power)),
        None => text.parse().ok(),
    };
    let number = number.with_context(|| format!("{text:?} is not a number like 1000 or 2^20"))?;
    ensure!((1..1 << 31).contains(&number), "{text} is not between 1 and 2^31");
    Ok(number)
}

fn size(text: &str) -> Result<[usize; 2]> {
    let (width, height) = text.split_once('x').unwrap_or((text, "1"));
    Ok([number(width)?, number(height)?])
}

impl Shape {
    pub fn has(&self, word: &str) -> bool {
        self.name.split(' ').any(|own| own == word)
    }

    /// Places the buffers of a dense case. With `roi`, every image lies within wider rows. With
    /// `skewed`, each source starts one pixel further from an aligned address than the one before.
    pub fn place(&self, mut case: Case) -> Case {
        let mut skew = 0;
        for (name, buffer) in &mut case.buffers {
            let is_step = |it: &_| matches!(it, Argument::Value(Piece::Step(of)) if of == name);
            if self.has("roi") && case.arguments.values().any(is_step) {
                let pixels = PITCH >> buffer.pixel_bytes().trailing_zeros();
                let row = (buffer.width + 2 * ROI_OFFSET).next_multiple_of(pixels);
                buffer.placement.offset = ROI_OFFSET;
                buffer.placement.padding = row - buffer.width;
            }
            let is_source =
                [buffer.width, buffer.height] == self.size && crate::bench::is_read(buffer);
            if self.has("skewed") && is_source {
                skew += 1;
                buffer.placement.offset = skew + if self.has("roi") { ROI_OFFSET } else { 0 };
            }
        }
        Case { name: self.name.clone(), ..case }
    }
}
