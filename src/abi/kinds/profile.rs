//! Checks the arguments of a radial profile.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::error::{Error, Fault, Result};
use crate::job::Image;
use crate::job::profile::{Ellipse, Job};
use rnpp_catalog::Role;
use rnpp_catalog::profile::Profile;

impl Check for Profile {
    type Job = Job;

    /// An empty ROI still gives a job, which writes every ring as empty.
    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let (source, rings) =
            (arguments.get(Role::Source).image(), arguments.get(Role::Rings).pointer());
        let size = source.then_size(arguments.get(Role::Roi).size())?;
        rings.check_not_null()?;
        let number = |role, usual| arguments.find(role).map_or(usual, |argument| argument.number());
        let (ratio, angle) = (number(Role::Ratio, 1.0), number(Role::Angle, 0.0));
        if !(1.0..f64::INFINITY).contains(&ratio) {
            return Err(Error::new(
                Fault::Range,
                format_args!("nAstigmatismRatio is {}, not a number from 1 up", ratio as f32),
            ));
        }
        // SAFETY: the centre is two floats, for which any bit pattern is valid.
        let centre = unsafe { arguments.get(Role::Centre).bits.read() };
        Ok(Some(Job {
            rings: rings.check()?,
            source: size.map_or(Ok(Image::default()), |size| source.checked(size))?,
            ellipse: Ellipse::new(centre, ratio, angle),
            filled: *self == Profile::Elliptical,
            ring_count: arguments.get(Role::RingCount).bits.int() as u32,
        }))
    }
}
