//! Where NPP's elementwise functions are wrong. Each rule holds NPP to the value that the cause
//! under its heading in `docs/differences.md` gives for that element.

mod integers;
mod reals;

use super::inputs::Element;
use crate::subject::headings::SHARED_WORD;
use rnpp_catalog::Layout;
use rnpp_catalog::map::Row;
use rnpp_harness::call::Case;
use rnpp_harness::number::Number;

/// A value of an output on which the libraries disagree.
pub struct Disagreement<'a> {
    pub row: &'a Row,
    pub case: &'a Case,
    pub index: usize,
    pub element: Element,
    pub ours: Number,
    pub npp: Number,
}

pub fn explain(it: &Disagreement) -> Option<&'static str> {
    if rows_share_words(it.row, it.case) {
        let is_unchanged = it.npp.bits() == it.element.sources[1][0].bits();
        (is_unchanged && is_in_shared_word(it)).then_some(SHARED_WORD)
    } else if it.row.result.is_float() {
        reals::explain(it)
    } else {
        integers::explain(it)
    }
}

/// Whether the end of a row shares a word with the start of the next. NPP's threads then race.
pub fn rows_share_words(row: &Row, case: &Case) -> bool {
    if row.layout != Some(Layout::C1) || !row.family.ends_with("Every") {
        return false;
    }
    let target = case.buffer("pSrcDst");
    let lead = target.placement.offset * target.pixel_bytes() % 4;
    target.pitch().is_multiple_of(4) && target.pitch() - target.row_bytes() < lead
}

/// Whether the pixel's word also holds a pixel of the row before or after it.
fn is_in_shared_word(it: &Disagreement) -> bool {
    let target = it.case.buffer("pSrcDst");
    let (bytes, placement) = (target.pixel_bytes(), target.placement);
    let (x, y) = (it.index % target.width, it.index / target.width);
    let y = if placement.bottom_up { target.height - 1 - y } else { y };
    let word = |x: usize, y: usize| (y * target.pitch() + (placement.offset + x) * bytes) / 4;
    y > 0 && word(x, y) == word(target.width - 1, y - 1)
        || y + 1 < target.height && word(x, y) == word(0, y + 1)
}
