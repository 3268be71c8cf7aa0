//! The functions to which each heading of `docs/differences.md` applies, as the catalog has them.
//!
//! A recorded result or an example that a heading excuses must be of a function that has it there.

use crate::any::{FUNCTIONS, Function, Row};
use crate::subject::headings;
use anyhow::{Result, ensure};
use rnpp_catalog::Kind;
use rnpp_catalog::differences::{self, BY_NAME, matches};

pub fn of(function: &Function) -> Vec<&'static str> {
    if let Row::Reduction(row) = function.row {
        return differences::of_reduction(row);
    }
    let kind = Kind::ALL.into_iter().filter(|kind| kind.name() == function.kind);
    kind.flat_map(|kind| differences::of(kind, &function.signature)).collect()
}

/// Every heading has a function, and every pattern matches one.
pub fn are_all_placed() -> Result<()> {
    let placed: Vec<_> = FUNCTIONS.iter().flat_map(of).collect();
    for heading in headings::ALL {
        ensure!(placed.contains(heading), "the catalog gives `{heading}` no function");
    }
    for pattern in BY_NAME.iter().flat_map(|(_, patterns)| patterns.split(' ')) {
        let is_used = FUNCTIONS.iter().any(|it| matches(pattern, &it.signature.name[4..]));
        ensure!(is_used, "no function matches {pattern}");
    }
    Ok(())
}
