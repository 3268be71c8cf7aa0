//! The errors that a function's arguments can cause.
//!
//! They are those of its table of faults, so the `refusals` tests provoke each one. The fuzzer fails
//! on any other.

use crate::any::{Function, Row};
use crate::reductions;
use crate::statuses::*;
use crate::subject::faults;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Signature, histogram};
use std::collections::BTreeSet;

/// Each status, its name between `NPP_` and `_ERROR`, and its cause.
pub const NAMED: [(i32, &str, &str); 11] = [
    (NULL_POINTER_ERROR, "NULL_POINTER", "A pointer is null."),
    (SIZE_ERROR, "SIZE", "A length, a size or a rectangle is too small or too large."),
    (STEP_ERROR, "STEP", "A step is shorter than a row."),
    (NOT_EVEN_STEP_ERROR, "NOT_EVEN_STEP", "A step would leave a row misaligned."),
    (ALIGNMENT_ERROR, "ALIGNMENT", "A pointer is misaligned."),
    (COI_ERROR, "COI", "The channel of interest is not 1, 2 or 3."),
    (RANGE_ERROR, "RANGE", "The bounds are reversed, or a number is outside its range."),
    (BAD_ARGUMENT_ERROR, "BAD_ARGUMENT", "A batch has too few pairs, or a level is not above 0."),
    (LEVELS_ERROR, "HISTOGRAM_NUMBER_OF_LEVELS", "There are fewer than 2 levels."),
    (ROUND_MODE_ERROR, "ROUND_MODE_NOT_SUPPORTED", "The rounding mode is unknown."),
    (ZC_MODE_ERROR, "ZC_MODE_NOT_SUPPORTED", "The type of zero crossing is unknown."),
];

/// In any ABI, and in the first numbering.
pub fn of(function: &Function) -> Result<BTreeSet<i32>> {
    let faults = match function.row {
        Row::Reduction(row) => reductions::faults::all(row),
        Row::Other(subject) => subject.faults(&faults::good_case(subject)?),
    };
    Ok(faults.iter().map(|fault| fault.status).filter(|&status| status != 0).collect())
}

/// The one function that runs no job has tests of its own in place of a table.
pub fn of_host_function(signature: &Signature) -> Result<BTreeSet<i32>> {
    ensure!(signature.name == histogram::even_levels().name, "{} has no tests", signature.name);
    Ok([NULL_POINTER_ERROR, LEVELS_ERROR].into())
}

/// In the order of [`NAMED`].
pub fn names(statuses: &BTreeSet<i32>) -> Result<Vec<&'static str>> {
    let place = |status: &i32| {
        let place = NAMED.iter().position(|(known, ..)| known == status);
        place.with_context(|| format!("reference/statuses.rs has no name for {status}"))
    };
    let places: BTreeSet<_> = statuses.iter().map(place).collect::<Result<_>>()?;
    Ok(places.into_iter().map(|place| NAMED[place].1).collect())
}
