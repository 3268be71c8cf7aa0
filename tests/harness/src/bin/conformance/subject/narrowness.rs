//! Shows that a known difference excuses NPP's value and not just any: when that value is moved,
//! the judge must refuse it.

use super::Subject;
use super::headings::*;
use crate::world::World;
use anyhow::{Result, ensure};
use rnpp_catalog::Type;
use rnpp_harness::call::{Case, Values};
use rnpp_harness::number::{Number, range};

/// The headings whose cause only bounds NPP's value. The others predict it.
const BOUNDED: [&str; 5] =
    [OFFSET_DEVIATION, PAST_LAST_BIN, ELLIPTICAL_RINGS, BORDER, FAINT_DETAIL];

/// At most this many of a case's values are moved.
const MOVED: usize = 6;

/// A value near NPP's that is neither library's, or under a bounded heading one far from both.
fn moved(part: Type, [ours, npp]: [Number; 2], heading: &str) -> Number {
    let (is_bounded, (least, greatest)) = (BOUNDED.contains(&heading), range(part));
    let (Number::Int(ours), Number::Int(npp)) = (ours, npp) else {
        let (value, away) = (npp.value(), 1f64.copysign(npp.value() - ours.value()));
        return Number::new(
            part,
            match value.abs() {
                _ if is_bounded => 1e9,
                // A quality index is measured against 1, however small it is.
                ..0.1 if [LATER_QUALITY, OFFSET_QUALITY].contains(&heading) => value + away * 1e-3,
                1e-30..1e30 => value + away * 0.01 * value.abs().max(ours.value().abs().min(1e30)),
                _ => -123.456,
            },
        );
    };
    let step = if is_bounded { 99_999 } else { 3 };
    let candidates = [step, -step, 7, -7].into_iter().flat_map(|step| npp.checked_add(step));
    let mut fitting = candidates.filter(|&value| (least..=greatest).contains(&(value as f64)));
    Number::Int(fitting.find(|value| value.abs_diff(ours) > 1).expect("every type has room"))
}

/// `excuses(index, value)` says whether the judge takes NPP's values with that one replaced, though
/// it is not near enough to rnpp's to agree with it.
pub fn check(
    world: &World,
    heading: &str,
    values: impl Iterator<Item = (Type, [Number; 2])>,
    excuses: impl Fn(usize, Number) -> bool,
) -> Result<()> {
    let differing: Vec<_> =
        values.enumerate().filter(|(_, (_, [a, b]))| !a.is_near(*b, 0.0)).collect();
    for &(index, (part, pair)) in differing.iter().step_by(differing.len().div_ceil(MOVED).max(1)) {
        let value = moved(part, pair, heading);
        ensure!(
            !excuses(index, value),
            "`{heading}` excuses {value} at [{index}], not just {}",
            pair[1]
        );
        world.count("moved values of NPP's that no heading excuses");
    }
    Ok(())
}

/// For a case in which `heading` excuses NPP's outputs.
pub fn of_outputs(
    world: &World,
    subject: &dyn Subject,
    case: &Case,
    [ours, npp]: [&[Values]; 2],
    heading: &str,
) -> Result<()> {
    crate::reference::lists_difference(&subject.signature().name, heading)?;
    for (output, (own, theirs)) in ours.iter().zip(npp).enumerate() {
        let (part, size) = (own.part, own.part.bytes());
        let values = own.numbers().zip(theirs.numbers()).map(|pair| (part, pair.into()));
        check(world, heading, values, |index, value| {
            let judge = |others: &[Values]| {
                let mut moved = others.to_vec();
                moved[output].bytes[index * size..][..size]
                    .copy_from_slice(&value.bits().to_le_bytes()[..size]);
                subject.judge(case, ours, &moved)
            };
            judge(npp).is_ok() && !matches!(judge(ours), Ok(None))
        })?;
    }
    Ok(())
}

/// For outputs that were made to show `heading`.
pub fn of_example(
    world: &World,
    subject: &dyn Subject,
    case: &Case,
    [ours, npp]: [&[Values]; 2],
    heading: &str,
) -> Result<()> {
    let found = subject.judge(case, ours, npp)?;
    ensure!(found == Some(heading), "the example of `{heading}` counts as {found:?}");
    of_outputs(world, subject, case, [ours, npp], heading)
}
