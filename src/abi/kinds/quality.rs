//! Checks the arguments of an image quality metric.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::abi::checks::{self, Pointer};
use crate::error::{Error, Fault, Result};
use crate::job::quality::{Job, Lists, Pairs, check_addressable, check_least_side};
use crate::types::NppiSize;
use rnpp_catalog::Role;
use rnpp_catalog::quality::{self, Measure, Metric, Quality};

impl Check for Quality {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        match self.pairs {
            quality::Pairs::One => of_pair(self.measure(), arguments),
            form => of_batch(self.measure(), form == quality::Pairs::Advanced, arguments),
        }
    }
}

fn of_pair(measure: Measure, arguments: &Arguments) -> Result<Option<Job>> {
    let [first, second] = arguments.several(Role::Source).map(|source| source.image());
    let size = arguments.get(Role::Roi).size();
    let Some(roi) = first.then_size(size)? else { return Ok(None) };
    let images = [first.checked(roi)?, second.checked(roi)?];
    let scratch = arguments.get(Role::Scratch).pointer().check()?;
    let scores = arguments.get(Role::Scores).pointer().check()? as _;
    check_least_side(measure.metric, [size.width, size.height].map(i64::from))?;
    Ok(Some(Job { measure, pairs: Pairs::One { images, scratch }, roi, scores }))
}

fn of_batch(measure: Measure, own_sizes: bool, arguments: &Arguments) -> Result<Option<Job>> {
    let (size, count) =
        (arguments.get(Role::Roi).size(), arguments.get(Role::BatchSize).bits.int());
    if measure.metric == Metric::WmsSsim && !own_sizes {
        check_least_side(measure.metric, [size.width, size.height].map(i64::from))?;
    }
    let [first, second] = arguments.several(Role::ImageList).map(|list| list.pointer());
    let [buffers, scores] =
        [Role::ScratchList, Role::Scores].map(|role| arguments.get(role).pointer());
    [first, second, buffers].iter().try_for_each(Pointer::check_not_null)?;
    if count < 2 {
        return Err(Error::new(
            Fault::BadArgument,
            format_args!("nBatchSize is {count}, less than 2"),
        ));
    }
    let roi = addressable(measure, size)?;
    if roi.contains(&0) {
        return Ok(None);
    }
    scores.check_not_null()?;
    [first, second, buffers, scores].iter().try_for_each(Pointer::check_aligned)?;
    let images = [first, second].map(|list| list.address as _);
    let lists = Lists { images, buffers: buffers.address as _, count, own_sizes };
    Ok(Some(Job { measure, pairs: Pairs::Listed(lists), roi, scores: scores.address as _ }))
}

/// Returns the ROI's width and height, unless they are negative or too large for any image.
pub fn addressable(measure: Measure, roi: NppiSize) -> Result<[usize; 2]> {
    let size = checks::sides(roi)?;
    check_addressable(measure.channels, size).and(Ok(size))
}
