//! Checks a reduction's arguments, in NPP's order.

use super::gather::Reduction;
use super::{Job, Results};
use crate::abi::NppStatus::*;
use crate::abi::types::{NppiSize, NppsZCType};
use crate::abi::{Error, Result};
use crate::ops::check::{self, Pointer, RawPlane};
use crate::ops::{Plane, Sources};
use rnpp_catalog::Statistic;

impl Reduction {
    /// An empty ROI gives no job: the call succeeds and writes nothing.
    pub(super) fn check(&self) -> Result<Option<Job>> {
        let size = match self.roi {
            Some(roi) => self.check_image(roi)?,
            None => Some((self.check_signal()?, 1)),
        };
        size.map(|(width, height)| self.job(width, height)).transpose()
    }

    fn raw_planes(&self) -> &[RawPlane] {
        &self.planes[..self.plane_count]
    }

    /// The outputs that the caller must pass, or did.
    fn wanted_outputs(&self) -> impl Iterator<Item = &Pointer> {
        let outputs = self.outputs[..self.output_count].iter();
        outputs
            .filter(|(pointer, optional)| !optional || pointer.address != 0)
            .map(|(pointer, _)| pointer)
    }

    fn check_pointers(&self, check: impl Fn(&Pointer) -> Result<()>) -> Result<()> {
        self.raw_planes().iter().try_for_each(|plane| check(&plane.pointer))?;
        check(&self.scratch)?;
        self.wanted_outputs().try_for_each(check)
    }

    fn check_signal(&self) -> Result<usize> {
        let length = check::length(self.length)?;
        let has = |statistic| self.results.statistics.contains(&statistic);
        let least = if has(Statistic::SampleStdDev) { 2 } else { 1 };
        if length < least {
            return Err(Error::new(
                NPP_SIZE_ERROR,
                format_args!("nLength is {length}, less than {least}"),
            ));
        }
        self.check_pointers(Pointer::check_not_null)?;
        self.check_pointers(Pointer::check_aligned)?;
        if let Some(unknown) =
            self.crossing_type.filter(|&known| !(0..=NppsZCType::nppZCC as i32).contains(&known))
        {
            return Err(Error::new(
                NPP_ZC_MODE_NOT_SUPPORTED_ERROR,
                format_args!("tZCType is {unknown}"),
            ));
        }
        if (has(Statistic::MinIndex) || has(Statistic::MaxIndex)) && length - 1 > i32::MAX as usize
        {
            return Err(Error::new(
                NPP_SIZE_ERROR,
                format_args!("an int cannot index {length} elements"),
            ));
        }
        Ok(length)
    }

    fn check_image(&self, roi: NppiSize) -> Result<Option<(usize, usize)>> {
        self.planes[0].pointer.check_not_null()?;
        let (width, height) = check::sides(roi)?;
        if width == 0 || height == 0 {
            return Ok(None);
        }
        self.raw_planes().iter().try_for_each(|plane| plane.check(width))?;
        self.scratch.check_not_null()?;
        self.wanted_outputs().try_for_each(Pointer::check)?;
        if let Some(channel) =
            self.channel.filter(|channel| !(1..=self.channels as i32).contains(channel))
        {
            return Err(Error::new(
                NPP_COI_ERROR,
                format_args!("nCOI is {channel}, not 1 to {}", self.channels),
            ));
        }
        self.missing_bounds.iter().try_for_each(Pointer::check_not_null)?;
        if let Some((lower, upper)) =
            self.bounds[0].iter().zip(&self.bounds[1]).find(|(lower, upper)| lower > upper)
        {
            return Err(Error::new(
                NPP_RANGE_ERROR,
                format_args!("the range is {lower} to {upper}"),
            ));
        }
        Ok(Some((width, height)))
    }

    fn job(&self, roi_width: usize, height: usize) -> Result<Job> {
        // Pooled channels are a wider image of one channel.
        let (channels, widening) =
            if self.pooled { (1, self.channels) } else { (self.channels, 1) };
        let width = roi_width * widening;
        let plane = |index: usize| {
            let view = self.planes[index].view();
            Plane { pixel_bytes: view.pixel_bytes / widening, ..view }
        };
        let mask = self.results.masked.then(|| plane(self.plane_count - 1));
        let second = (self.plane_count - usize::from(mask.is_some()) == 2).then(|| plane(1));
        let mut sources = Sources { first: plane(0), second, mask, width, height }.addressable()?;
        let adjacent = self.crossing_type.is_some();
        sources.width -= usize::from(adjacent);
        Ok(Job {
            sources,
            adjacent,
            channels,
            first_channel: self.channel.map_or(0, |channel| channel as usize - 1),
            scalars: self.scalars,
            results: Results {
                count: (width * height) as u64,
                width: roi_width as u32,
                ..self.results
            },
        })
    }
}
