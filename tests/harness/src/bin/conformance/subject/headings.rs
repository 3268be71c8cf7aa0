//! The headings of `docs/differences.md`, which are all that a judge may excuse a result with.

use anyhow::{Result, ensure};
pub use rnpp_catalog::differences::headings::*;
use std::collections::BTreeSet;

const DOCUMENT: &str = include_str!("../../../../../../docs/differences.md");

/// The judges have the document's headings, no more and no fewer.
pub fn are_documented() -> Result<()> {
    let tables = DOCUMENT.split("\n\n").filter(|block| block.starts_with("| Heading |"));
    let cells =
        tables.flat_map(|table| table.lines().skip(2)).flat_map(|row| row.split('|').nth(1));
    let plain = |text: &str| text.trim().replace('`', "").to_lowercase();
    let documented: BTreeSet<_> = cells.map(plain).collect();
    let known: BTreeSet<_> = ALL.iter().copied().map(plain).collect();
    let unmatched: Vec<_> = documented.symmetric_difference(&known).collect();
    ensure!(unmatched.is_empty(), "only the judges or only the document have {unmatched:?}");
    Ok(())
}
