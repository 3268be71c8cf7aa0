//! Checks the arguments of template matching.

use crate::abi::arguments::Arguments;
use crate::abi::call::Check;
use crate::abi::checks::{self, RawImage};
use crate::error::{Error, Fault, Result};
use crate::job::Image;
use crate::job::matching::Job;
use rnpp_catalog::Role;
use rnpp_catalog::matching::{Border, Matching};

impl Check for Matching {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let [source, template, scores] = sizes(self.border, arguments);
        let strict = cfg!(refuses_no_window) && self.advanced && self.border != Border::Full;
        let nothing = || if strict { Err(no_window()) } else { Ok(None) };
        let image = |role, size| image(arguments.get(role).image(), size);
        let Some(source) = image(Role::Source, source)? else { return nothing() };
        let Some(scores) = image(Role::Destination, scores)? else { return nothing() };
        let Some(template) = image(Role::Template, template)? else { return Ok(None) };
        // The scratch is never used, but its pointers must not be null.
        arguments.all(Role::Scratch).try_for_each(|scratch| scratch.pointer().check_not_null())?;
        if template.width > source.width || template.height > source.height {
            return Err(Error::new(Fault::Size, "the template is wider or taller than the source"));
        }
        // With a scale factor beyond ±100, every 8u score is already 0 or saturated.
        let byte_scale = 2f32.powi(-arguments.scale_factor().clamp(-100, 100));
        Ok(Some(Job { row: *self, source, template, scores, byte_scale }))
    }
}

/// Checks the arguments of the size query of the `Advanced` functions.
pub fn check_query(border: Border, arguments: &Arguments) -> Result<()> {
    for role in [Role::Roi, Role::TemplateRoi] {
        checks::sides(arguments.get(role).size())?;
    }
    let [source, _, scores] = sizes(border, arguments);
    let covered = if border == Border::Full { scores } else { source };
    if covered.iter().any(|&side| side < 1) {
        return Err(no_window());
    }
    let [bytes, channels] =
        [Role::ScoreBytes, Role::ChannelCount].map(|role| arguments.get(role).bits.int());
    if bytes < 1 || !(1..=4).contains(&channels) {
        return Err(Error::new(Fault::Size, format_args!("{channels} channels of {bytes} bytes")));
    }
    Ok(())
}

fn no_window() -> Error {
    Error::new(Fault::Size, "there is no window")
}

/// Checks one image's pointer, size, step and alignment. Returns `None` if the image is empty.
fn image(raw: RawImage, size @ [width, height]: [i64; 2]) -> Result<Option<Image>> {
    raw.pointer.check_not_null()?;
    if size.iter().any(|side| !(0..=i32::MAX.into()).contains(side)) {
        return Err(Error::new(
            Fault::Size,
            format_args!("the image at {} is {width}x{height}", raw.pointer.name),
        ));
    }
    (!size.contains(&0)).then(|| raw.checked(size.map(|side| side as usize))).transpose()
}

/// Returns the width and height of the source, of the template and of the destination.
fn sizes(border: Border, arguments: &Arguments) -> [[i64; 2]; 3] {
    let rois = [Role::Roi, Role::TemplateRoi].map(|role| arguments.get(role).size());
    let [source, template] = rois.map(|roi| [roi.width, roi.height].map(i64::from));
    [source, template, [0, 1].map(|axis| border.windows(source[axis], template[axis]))]
}
