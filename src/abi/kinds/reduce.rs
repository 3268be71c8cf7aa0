//! Checks the arguments of a reduction.

use crate::abi::arguments::{Argument, Arguments};
use crate::abi::call::Check;
use crate::abi::checks::{self, Pointer, RawImage};
use crate::error::{Error, Fault, Result};
use crate::job::reduce::{Job, MAX_CHANNELS, MAX_OUTPUTS, Results, Scalars};
use crate::job::{Image, Sources};
use crate::types::NppsZCType;
use rnpp_catalog::reduce::Form;
use rnpp_catalog::{Output, Role, Statistic};

/// The arguments of a call, sorted by role in one pass over them.
#[derive(Default)]
struct Sorted<'a> {
    /// The first source, the second and the mask.
    images: [Option<RawImage>; 3],
    length: Option<Argument<'a>>,
    channel: Option<i32>,
    crossing_type: Option<i32>,
    has_bounds: bool,
    /// The pointers that must be checked: the scratch, and then the outputs. An optional output
    /// that is null is left out.
    pointers: [Option<Pointer>; 1 + MAX_OUTPUTS],
    results: Results,
}

impl<'a> Sorted<'a> {
    fn of(arguments: &'a Arguments) -> Sorted<'a> {
        let (mut sorted, mut outputs) = (Sorted::default(), 0);
        for argument in arguments.iter() {
            let Argument { param, bits, .. } = argument;
            match param.role {
                Role::Source => {
                    sorted.images[usize::from(sorted.images[0].is_some())] = Some(argument.image())
                }
                Role::Mask => sorted.images[2] = Some(argument.image()),
                Role::Length => sorted.length = Some(argument),
                Role::Channel => sorted.channel = Some(bits.int()),
                Role::CrossingType => sorted.crossing_type = Some(bits.int()),
                Role::LowerBound => sorted.has_bounds = true,
                Role::ScaleFactor => sorted.results.scale_factor = bits.int(),
                Role::Scratch => sorted.pointers[0] = Some(argument.pointer()),
                _ => {
                    let Some(Output { statistic, element, optional }) = Output::of(param) else {
                        continue;
                    };
                    sorted.results.addresses[outputs] = bits.address();
                    sorted.results.parts[outputs] = element.part();
                    sorted.results.statistics[outputs] = statistic;
                    outputs += 1;
                    sorted.pointers[outputs] =
                        Some(argument.pointer()).filter(|it| !optional || it.address != 0);
                }
            }
        }
        sorted
    }

    fn check_signals(&self, length: usize) -> Result<usize> {
        let has = |statistic| self.results.statistics.contains(&statistic);
        checks::at_least(length, if has(Statistic::SampleStdDev) { 2 } else { 1 })?;
        let sources = || self.images.iter().flatten().map(|image| &image.pointer);
        let all = || sources().chain(self.pointers.iter().flatten());
        all().try_for_each(Pointer::check_not_null)?;
        all().try_for_each(Pointer::check_aligned)?;
        let known = 0..=NppsZCType::nppZCC as i32;
        if let Some(unknown) = self.crossing_type.filter(|value| !known.contains(value)) {
            return Err(Error::new(Fault::CrossingType, format_args!("tZCType is {unknown}")));
        }
        if (has(Statistic::MinIndex) || has(Statistic::MaxIndex)) && length - 1 > i32::MAX as usize
        {
            return Err(Error::new(
                Fault::Size,
                format_args!("an int cannot index {length} elements"),
            ));
        }
        Ok(length)
    }

    fn check_images(&self, width: usize, channels: usize) -> Result<()> {
        self.images.iter().flatten().try_for_each(|image| image.check(width))?;
        self.pointers.iter().flatten().try_for_each(|pointer| pointer.check().map(drop))?;
        match self.channel.filter(|channel| !(1..=channels as i32).contains(channel)) {
            Some(channel) => Err(Error::new(
                Fault::Channel,
                format_args!("nCOI is {channel}, not 1 to {channels}"),
            )),
            None => Ok(()),
        }
    }
}

/// Reads each channel's lower and upper bound into `scalars`. Only the image functions reject a
/// lower bound that is above the upper one.
///
/// # Safety
/// If the bounds are host arrays, each must be null or have as many items as `scalars`.
unsafe fn read_bounds(
    arguments: &Arguments,
    is_image: bool,
    scalars: &mut [Scalars],
) -> Result<()> {
    let ends = [Role::LowerBound, Role::UpperBound].map(|role| arguments.get(role));
    let element = ends[0].param.number_type().expect("a bound is a number");
    for (channel, scalars) in scalars.iter_mut().enumerate() {
        // SAFETY: `channel` is an index of `scalars`, so by this function's contract each array is
        // null or has that item.
        let ends = unsafe { [ends[0].of_channel(channel)?, ends[1].of_channel(channel)?] };
        let [lower, upper] = ends.map(|end| end.number(element));
        if is_image && lower > upper {
            return Err(Error::new(Fault::Range, format_args!("the range is {lower} to {upper}")));
        }
        *scalars = Scalars { lower: ends[0].0 as u32, upper: ends[1].0 as u32 };
    }
    Ok(())
}

impl Check for Form {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let (sorted, stored) = (Sorted::of(arguments), self.layout.channels());
        let source = sorted.images[0].as_ref().expect("a reduction has a source");
        let size = if let Some(length) = sorted.length {
            [sorted.check_signals(length.length()?)?, 1]
        } else {
            let Some(size) = source.then_size(arguments.get(Role::Roi).size())? else {
                return Ok(None);
            };
            sorted.check_images(size[0], stored).and(Ok(size))?
        };

        // If all channels contribute to one result, the image is treated as a wider image with a
        // single channel.
        let (channels, parts, results) =
            if self.pooled { (1, stored, 1) } else { (stored, 1, self.layout.results()) };
        let mut scalars = [Scalars::default(); MAX_CHANNELS];
        scalars[0].lower = sorted.crossing_type.unwrap_or(0) as u32;
        if sorted.has_bounds {
            // SAFETY: by this function's contract, each host array is null or has an item for each
            // result.
            unsafe { read_bounds(arguments, sorted.length.is_none(), &mut scalars[..results])? };
        }
        let view = |raw: &RawImage| raw.view(size).map(|image| Image::split(image, parts));
        let other = |index: usize| sorted.images[index].as_ref().map(view).transpose();
        let mut sources = Sources::new(view(source)?, other(1)?, other(2)?);
        let adjacent = sorted.crossing_type.is_some();
        sources.first.width -= usize::from(adjacent);
        Ok(Some(Job {
            sources,
            adjacent,
            channels,
            first_channel: sorted.channel.map_or(0, |channel| channel as usize - 1),
            scalars,
            results: Results {
                count: (size[0] * parts * size[1]) as u64,
                width: size[0] as u32,
                channels: results as u32,
                masked: sources.mask.is_some(),
                ..sorted.results
            },
            scratch: sorted.pointers[0].map_or(0, |scratch| scratch.address),
        }))
    }
}
