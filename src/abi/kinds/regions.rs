//! Checks the arguments of the statistics of regions.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::abi::checks;
use crate::error::{Error, Fault, Result};
use crate::gpu::regions::SCRATCH_BYTES;
use crate::job::Image;
use crate::job::regions::{self, Job};
use rnpp_catalog::Role;
use rnpp_catalog::regions::{List, Regions};

impl Check for Regions {
    type Job = Job;

    /// An empty ROI still gives a job, which writes every region as empty.
    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let mut regions = match self.list {
            List::Batch => regions::Regions::default(),
            List::Roi | List::Rects => whole(arguments)?,
        };
        let pointer = |role| arguments.get(role).pointer().check();
        if self.list != List::Roi {
            regions.count = count(arguments)?;
            if regions.count == 0 {
                return Ok(None);
            }
            let list = pointer(Role::RegionList)?;
            if self.list == List::Rects {
                regions.rects = list;
            } else {
                regions.descriptors = list;
            }
        }
        Ok(Some(Job {
            regions,
            channels: self.channels,
            element: self.element,
            scratch: pointer(Role::Scratch)?,
            results: pointer(Role::RegionStatistics)?,
        }))
    }
}

fn whole(arguments: &Arguments) -> Result<regions::Regions> {
    let [source, mask] = [Role::Source, Role::Mask].map(|role| arguments.get(role).image());
    let Some(size) = source.then_size(arguments.get(Role::Roi).size())? else {
        return Ok(regions::Regions::whole(Image::default(), None));
    };
    let source = source.checked(size)?;
    let mask = (mask.pointer.address != 0).then(|| mask.checked(size)).transpose()?;
    Ok(regions::Regions::whole(source, mask))
}

fn count(arguments: &Arguments) -> Result<u32> {
    let count = arguments.get(Role::RegionCount).bits.int();
    u32::try_from(count).map_err(|_| Error::new(Fault::Size, format_args!("nRegions is {count}")))
}

/// Checks the arguments of a size query. The answer is the same for every call.
pub fn scratch_bytes(row: Regions, arguments: &Arguments) -> Result<usize> {
    match row.list {
        List::Roi => checks::sides(arguments.get(Role::Roi).size()).and(Ok(SCRATCH_BYTES)),
        List::Rects | List::Batch => count(arguments).and(Ok(SCRATCH_BYTES)),
    }
}
