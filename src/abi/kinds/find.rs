//! Checks the arguments of the functions that find a template.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::abi::checks;
use crate::error::{Error, Fault, Result};
use crate::job::Signal;
use crate::job::find::{Job, Windows, rank};
use crate::types::RnppiMatch;
use rnpp_catalog::Role;
use rnpp_catalog::find::Find;

impl Check for Find {
    type Job = Job;

    /// Empty input is refused, so that success always means that the matches are written.
    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        for role in [Role::Source, Role::Template, Role::Matches, Role::Scratch] {
            arguments.get(role).pointer().check_not_null()?;
        }
        let [source, template] = sizes(arguments)?;
        let windows = Windows::new(source, template)?;
        let [count, separation] =
            [Role::MatchCount, Role::Separation].map(|role| arguments.get(role).bits.int());
        if count < 1 {
            return Err(Error::new(Fault::Size, format_args!("nMatches is {count}, less than 1")));
        }
        let source = arguments.get(Role::Source).image().checked(source)?;
        let template = arguments.get(Role::Template).image().checked(template)?;
        let matches = arguments.get(Role::Matches).pointer().check()?;
        let matches = Signal::new(matches, size_of::<RnppiMatch>(), count as usize)?;
        let scratch = arguments.get(Role::Scratch).image().signal(windows.scratch_bytes())?;
        if separation < 0 {
            return Err(Error::new(Fault::Range, format_args!("nMinDistance is {separation}")));
        }
        let threshold = arguments.get(Role::ScoreLimit).number() as f32;
        if threshold.is_nan() {
            return Err(Error::new(Fault::Range, "nThreshold is NaN"));
        }
        Ok(Some(Job {
            row: *self,
            source,
            template,
            windows,
            matches: matches.origin,
            count: count as u32,
            separation: separation.max(1) as u32,
            least_rank: rank::of_threshold(self.measure, threshold),
            scratch: scratch.origin,
        }))
    }
}

/// Answers the size query, which refuses the sizes that the functions refuse.
pub fn scratch_bytes(arguments: &Arguments) -> Result<usize> {
    let [source, template] = sizes(arguments)?;
    Windows::new(source, template).map(Windows::scratch_bytes)
}

/// Returns the sizes of the source and of the template.
fn sizes(arguments: &Arguments) -> Result<[[usize; 2]; 2]> {
    let sides = |role| checks::sides(arguments.get(role).size());
    Ok([sides(Role::Roi)?, sides(Role::TemplateRoi)?])
}
