//! Checks the arguments of the standard SSIM, MS-SSIM and PSNR.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::abi::checks;
use crate::error::{Error, Fault, Result};
use crate::job::fidelity::definition::OVERLAP;
use crate::job::fidelity::scratch::Layout;
use crate::job::fidelity::{Job, Pairs, check_data_range, layout};
use rnpp_catalog::Role;
use rnpp_catalog::fidelity::{Fidelity, Form};

impl Check for Fidelity {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let (layout, count) = sizes(*self, arguments)?;
        let roi = layout.scales()[0].size;
        let data_range = check_data_range(arguments.get(Role::DataRange).number() as f32)?;
        if count == 0 {
            return Ok(None);
        }
        let pairs = if self.form == Form::Batch {
            let [first, second] = arguments.several(Role::ImageList).map(|list| list.pointer());
            Pairs::Listed([first.check()? as _, second.check()? as _], count)
        } else {
            let [first, second] = arguments.several(Role::Source).map(|source| source.image());
            Pairs::One([first.checked(roi)?, second.checked(roi)?])
        };
        let map = arguments.find(Role::Destination);
        let map = map.map(|map| map.image().checked(roi.map(|side| side - OVERLAP))).transpose()?;
        let scores = arguments.get(Role::Scores).pointer().check()? as _;
        let scratch = arguments.get(Role::Scratch).pointer().check()?;
        Ok(Some(Job { row: *self, pairs, layout, data_range, map, scores, scratch }))
    }
}

pub fn scratch_bytes(row: Fidelity, arguments: &Arguments) -> Result<usize> {
    sizes(row, arguments).map(|(layout, count)| layout.bytes(count as usize))
}

/// Checks the arguments that a function shares with its size query. Returns the layout of the
/// scratch, and the number of pairs.
fn sizes(row: Fidelity, arguments: &Arguments) -> Result<(Layout, u32)> {
    let count = arguments.find(Role::BatchSize).map_or(1, |count| count.bits.int());
    let count = u32::try_from(count)
        .map_err(|_| Error::new(Fault::BadArgument, format_args!("nBatchSize is {count}")))?;
    let roi = checks::sides(arguments.get(Role::Roi).size())?;
    Ok((layout(row, roi, count as usize)?, count))
}
