//! NPP's faults in histograms, bin by bin.

use super::{EVEN, specs};
use crate::subject::headings::*;
use crate::subject::{Purpose, Subject, narrowness};
use crate::world::{World, abi};
use anyhow::{Context, Result, bail};
use rnpp_catalog::histogram::{Histogram, Levels};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Case, Values};

pub fn judge(
    row: Histogram,
    case: &Case,
    ours: &[Values],
    npp: &[Values],
) -> Result<Option<&'static str>> {
    let mut known = None;
    for (channel, [_, lower, upper]) in specs(case).into_iter().enumerate() {
        let pairs = ours[channel].numbers().zip(npp[channel].numbers());
        for (bin, (ours, npp)) in pairs.map(|(a, b)| (a.value(), b.value())).enumerate() {
            let is_even = row.levels == Levels::Even;
            known = Some(match npp {
                _ if npp == ours => continue,
                0.0 if is_even && upper.checked_sub(lower).is_none() => WIDE_LEVELS,
                0.0 if row.element == Type::S16 && bin >= 32_768 => HIGH_BINS,
                _ if is_even
                    && bin == 0
                    && npp > ours
                    && npp <= ours + strays(row, case, channel) =>
                {
                    PAST_LAST_BIN
                }
                _ => bail!("bin {bin} of channel {channel} holds {ours}, and in NPP {npp}"),
            });
        }
    }
    Ok(known)
}

/// How many of a channel's values lie between its last bin and its upper level, where NPP counts
/// some of those in the first bin.
fn strays(row: Histogram, case: &Case, channel: usize) -> f64 {
    if row.element == Type::U8 || row.layout == Layout::C1 || abi().has_exact_bins() {
        return 0.0;
    }
    let [count, lower, upper] = specs(case)[channel].map(f64::from);
    let rest = upper - (upper - lower).max(0.0) % (count - 1.0)..upper;
    let values = case.buffer("pSrc").values().reals();
    let own = values.iter().skip(channel).step_by(row.layout.channels());
    own.filter(|value| rest.contains(value)).count() as f64
}

/// No recorded case has these faults, so this makes each as its heading describes it.
pub fn are_narrow(world: &World) -> Result<()> {
    let row = Histogram { levels: Levels::Even, element: Type::S16, layout: Layout::C3 };
    for (first_channel, heading) in
        [(EVEN[10], WIDE_LEVELS), (EVEN[11], HIGH_BINS), (EVEN[5], PAST_LAST_BIN)]
    {
        if heading == PAST_LAST_BIN && abi().has_exact_bins() {
            continue;
        }
        let turn = EVEN.iter().position(|&spec| spec == first_channel).context("no such levels")?;
        let case = super::case(row, [99, 50], turn + 2 * EVEN.len(), Purpose::Host);
        let ours = row.model(&case).context("no model")?;
        let (mut npp, mut counts) = (ours.clone(), ours[0].reals());
        match heading {
            WIDE_LEVELS => counts.fill(0.0),
            HIGH_BINS => counts[32_768..].fill(0.0),
            _ => counts[0] += strays(row, &case, 0),
        }
        npp[0] = Values::of_reals(Type::S32, &counts);
        narrowness::of_example(world, &row, &case, [&ours, &npp], heading)?;
    }
    Ok(())
}
