//! The raw arguments of a reduction. An export hands them over in the order of its parameters.
//!
//! The larger steps are kept out of line, since hundreds of exports call them.

use super::results::{Bound, MAX_CHANNELS, MAX_OUTPUTS, Results, Scalars};
use crate::abi::types::{NppiSize, RnppSize};
use crate::ops::check::{Pointer, RawPlane, Step};
use rnpp_catalog::Output;

#[derive(Default)]
pub struct Reduction {
    pub(super) channels: usize,
    pub(super) pooled: bool,
    /// The sources, and then the mask.
    pub(super) planes: [RawPlane; 3],
    pub(super) plane_count: usize,
    /// A signal has a length instead.
    pub(super) roi: Option<NppiSize>,
    pub(super) length: RnppSize,
    pub(super) channel: Option<i32>,
    pub(super) scratch: Pointer,
    /// Each with whether it may be null.
    pub(super) outputs: [(Pointer, bool); MAX_OUTPUTS],
    pub(super) output_count: usize,
    pub(super) results: Results,
    pub(super) scalars: [Scalars; MAX_CHANNELS],
    /// The lower and the upper ends, as numbers.
    pub(super) bounds: [[f64; MAX_CHANNELS]; 2],
    bound_count: usize,
    /// An array of bounds that was null.
    pub(super) missing_bounds: Option<Pointer>,
    pub(super) crossing_type: Option<i32>,
}

impl Reduction {
    /// For pixels of `channels` elements, and outputs of `results` values. Pooled channels all
    /// count towards one result.
    #[inline(never)]
    pub fn new(channels: usize, results: u32, pooled: bool) -> Reduction {
        let results = Results { channels: results, ..Results::default() };
        Reduction { channels, pooled, results, ..Reduction::default() }
    }

    #[inline(never)]
    pub fn source<T>(&mut self, name: &'static str, source: *const T) {
        self.plane(RawPlane::new(name, source, "", 0, self.channels));
    }

    #[inline(never)]
    pub fn mask(&mut self, mask: *const u8) {
        self.plane(RawPlane::new("pMask", mask, "", 0, 1));
        self.results.masked = true;
    }

    /// An image's step follows.
    fn plane(&mut self, plane: RawPlane) {
        self.planes[self.plane_count] = plane;
        self.plane_count += 1;
    }

    #[inline(never)]
    pub fn step(&mut self, name: &'static str, bytes: i32) {
        self.planes[self.plane_count - 1].step = Step { name, bytes };
    }

    pub fn roi(&mut self, roi: NppiSize) {
        self.roi = Some(roi);
    }

    pub fn length(&mut self, length: RnppSize) {
        self.length = length;
    }

    pub fn channel(&mut self, channel: i32) {
        self.channel = Some(channel);
    }

    #[inline(never)]
    pub fn output(&mut self, name: &'static str, address: usize, output: Output) {
        let (index, Output { statistic, element, optional }) = (self.output_count, output);
        self.outputs[index] = (Pointer { name, address, alignment: element.alignment() }, optional);
        self.results.addresses[index] = address;
        self.results.parts[index] = element.part();
        self.results.statistics[index] = statistic;
        self.output_count += 1;
    }

    pub fn scale_factor(&mut self, scale_factor: i32) {
        self.results.scale_factor = scale_factor;
    }

    pub fn bound(&mut self, bound: impl Bound) {
        self.end_of_ranges([bound].into_iter());
    }

    /// # Safety
    /// `bounds` is null, or a host array with a value for each result.
    pub unsafe fn bounds<T: Bound>(&mut self, name: &'static str, bounds: *const T) {
        if bounds.is_null() {
            self.missing_bounds.get_or_insert(Pointer { name, address: 0, alignment: 1 });
        } else {
            // SAFETY: the caller vouches for the array.
            let read = |index| unsafe { bounds.add(index).read_unaligned() };
            self.end_of_ranges((0..self.results.channels as usize).map(read));
        }
    }

    fn end_of_ranges(&mut self, ends: impl Iterator<Item = impl Bound>) {
        for (channel, end) in ends.enumerate() {
            let scalars = &mut self.scalars[channel];
            *if self.bound_count == 0 { &mut scalars.lower } else { &mut scalars.upper } =
                end.bits();
            self.bounds[self.bound_count][channel] = end.into();
        }
        self.bound_count += 1;
    }

    pub fn crossing_type(&mut self, crossing_type: i32) {
        self.crossing_type = Some(crossing_type);
        self.scalars[0].lower = crossing_type as u32;
    }

    pub fn scratch(&mut self, scratch: *mut u8) {
        self.scratch = Pointer { name: "pDeviceBuffer", address: scratch as usize, alignment: 1 };
    }
}
