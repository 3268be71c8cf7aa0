//! Checks the arguments of an elementwise function, and of the running sum.

use crate::abi::arguments::{Argument, Arguments};
use crate::abi::call::Check;
use crate::abi::checks::{self, Pointer, RawImage};
use crate::error::{Error, Fault, Result};
use crate::job::join_rows;
use crate::job::map::{Job, MOST_OPERANDS, MOST_TARGETS, RunningSumJob, Settings, repeated};
use crate::types::{NppCmpOp, NppiSize};
use rnpp_catalog::map::{Checks, Form, Input, Rounding, RunningSum};
use rnpp_catalog::{ModeUse, Role};

/// The arguments of a call, sorted by role in one pass over them.
struct Sorted<'a> {
    /// The operands and then the destinations, in the order of [`Job::images`].
    images: [Option<RawImage>; MOST_OPERANDS + MOST_TARGETS],
    /// The length or the ROI.
    size: Option<Argument<'a>>,
    /// The level of a complex threshold, which is compared with the modulus.
    modulus: Option<f64>,
    round_mode: Option<(ModeUse, i32)>,
    settings: Settings,
}

impl<'a> Sorted<'a> {
    fn of(form: &Form, arguments: &'a Arguments) -> Sorted<'a> {
        let settings = Settings { above: form.above, ..Settings::unscaled() };
        let mut sorted = Sorted {
            images: [None; MOST_OPERANDS + MOST_TARGETS],
            size: None,
            modulus: None,
            round_mode: None,
            settings,
        };
        let (settings, mut target) = (&mut sorted.settings, MOST_OPERANDS);
        for (image, input) in sorted.images.iter_mut().zip(form.operands) {
            match input {
                Some(Input::Argument(index)) if arguments.params[index].is_pointer() => {
                    *image = Some(arguments.at(index).image())
                }
                Some(Input::Fill(byte)) => settings.constant = repeated(byte.into(), 1),
                _ => {}
            }
        }
        for argument in arguments.iter() {
            let words = || repeated(argument.bits.0, argument.element_bytes());
            match argument.param.role {
                Role::Destination => {
                    (sorted.images[target], target) = (Some(argument.image()), target + 1)
                }
                Role::Length | Role::Roi => sorted.size = Some(argument),
                Role::ScaleFactor => settings.set_scale(argument.bits.int()),
                Role::RoundMode(applies) => {
                    sorted.round_mode = Some((applies, argument.bits.int()))
                }
                Role::Constant => settings.constant = words(),
                Role::Parameter => settings.parameter = words(),
                Role::Level if form.is_complex => {
                    (settings.parameter, sorted.modulus) = (words(), Some(argument.number()))
                }
                // A threshold writes its level in place of the values beyond it, unless a later
                // argument gives a replacement value.
                Role::Level => (settings.parameter, settings.constant) = (words(), words()),
                Role::Replacement => (settings.constant, settings.replaces) = (words(), true),
                // NPP treats every value other than NPP_CMP_LESS as NPP_CMP_GREATER.
                Role::Comparison => {
                    settings.above = argument.bits.int() != NppCmpOp::NPP_CMP_LESS as i32
                }
                _ => {}
            }
        }
        sorted
    }

    fn pointers(&self) -> impl Iterator<Item = &Pointer> {
        self.images.iter().flatten().map(|image| &image.pointer)
    }

    fn check_signals(&self, checks: Checks, length: Result<usize>) -> Result<usize> {
        let length = length.and_then(|length| checks::at_least(length, 1));
        if checks != Checks::LengthFirst || length.is_ok() {
            self.pointers().try_for_each(Pointer::check_not_null)?;
        }
        let length = length?;
        if let Some(level) = self.modulus.filter(|&level| level <= 0.0) {
            return Err(Error::new(
                Fault::BadArgument,
                format_args!("nLevel is {level}, but a modulus needs one above 0"),
            ));
        }
        self.pointers().try_for_each(Pointer::check_aligned).and(Ok(length))
    }

    fn check_images(&self, checks: Checks, roi: NppiSize) -> Result<[usize; 2]> {
        let source_first = checks == Checks::SourceFirst;
        self.pointers()
            .take(if source_first { 1 } else { 2 })
            .try_for_each(Pointer::check_not_null)?;
        let size = checks::sides(roi)?;
        for (index, image) in
            self.images.iter().flatten().enumerate().filter(|_| !size.contains(&0))
        {
            if source_first || index != 1 {
                image.check(size[0])?;
            } else {
                // This is `pSrc` of `nppiMinEvery` or `nppiMaxEvery`. NPP accepts a step that is
                // negative or shorter than a row here, so a step of 0 repeats one row.
                let mut forwards = *image;
                forwards.step = image.step.wrapping_abs() & i32::MAX;
                forwards.check(0)?;
            }
        }
        Ok(size)
    }

    fn rounding(&self, form: &Form) -> Result<Rounding> {
        let (scale, modes) =
            (self.settings.scale, [Rounding::Even, Rounding::Away, Rounding::Zero]);
        let usual = form.rounding[(scale.signum() + 1) as usize];
        let Some((applies, mode)) = self.round_mode else { return Ok(usual) };
        let chosen = modes.into_iter().find(|&known| known as i32 == mode);
        match applies {
            ModeUse::WhenScaledDown if scale <= 0 => Ok(usual),
            ModeUse::Lenient => Ok(chosen.unwrap_or(Rounding::Away)),
            _ => chosen.ok_or_else(|| Error::new(Fault::RoundMode, "eRoundMode is unknown")),
        }
    }
}

impl Check for Form {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let sorted = Sorted::of(self, arguments);
        let size = sorted.size.expect("a function has a length or a ROI");
        let size = match size.param.role {
            Role::Roi => sorted.check_images(self.checks, size.size())?,
            _ => [sorted.check_signals(self.checks, size.length())?, 1],
        };
        if size.contains(&0) {
            return Ok(None);
        }
        let mut images = [None; MOST_OPERANDS + MOST_TARGETS];
        for (image, raw) in images.iter_mut().zip(&sorted.images) {
            let Some(raw) = raw else { continue };
            *image = Some(raw.view(size)?.split(self.lanes));
        }
        if size[1] > 1 {
            join_rows(&mut images);
        }
        Ok(Some(Job {
            images,
            settings: Settings { rounding: sorted.rounding(self)?, ..sorted.settings },
        }))
    }

    fn is_silent(&self) -> bool {
        self.checks == Checks::Silent
    }
}

impl Check for RunningSum {
    type Job = RunningSumJob;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<RunningSumJob>> {
        let [source, target, scratch] =
            [Role::Source, Role::Destination, Role::Scratch].map(|role| arguments.get(role));
        let pointers = [source, target, scratch].map(|argument| argument.pointer());
        pointers.iter().try_for_each(Pointer::check_not_null)?;
        let length = checks::at_least(arguments.get(Role::Length).length()?, 1)?;
        let (source, target) = (source.image().signal(length)?, target.image().signal(length)?);
        pointers.iter().try_for_each(Pointer::check_aligned)?;
        Ok(Some(RunningSumJob { source, target, scratch: scratch.bits.address() }))
    }
}
