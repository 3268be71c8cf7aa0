//! A reduction that has been described, and the two ways to run it.

use super::buffer::SignalMut;
use super::call::Call;
use super::error::{Result, require};
use super::image::{Image, Shape, View};
use super::tables::{self, Reducer, Reducers};
use super::{Element, fidelity, quality};
use crate::job::Sources;
use crate::job::reduce::{Job, MAX_CHANNELS, REDUCE_SCRATCH_BYTES, Results, Scalars};
use rnpp_catalog::quality::Metric;
use rnpp_catalog::{Statistic, Type};
use std::fmt;
use std::marker::PhantomData;

/// The start of the scratch, where `get` has the result written. No result is larger.
const RESULT_BYTES: usize = 256;

/// A reduction that has not run yet. Its result is `R`, an array of elements of type `E`.
///
/// [`get`](Self::get) returns the result. [`write`](Self::write) leaves it in a buffer, so on a GPU
/// it does not wait.
///
/// ```
/// let signal = [4.0f32, -1.0, 2.5];
/// assert_eq!(rnpp::min_max(&signal).get()?, [[-1.0], [4.0]]);
///
/// let mut ends = [0.0; 2];
/// rnpp::min_max(&signal).write(&mut ends)?;
/// assert_eq!(ends, [-1.0, 4.0]);
/// # Ok::<(), rnpp::Error>(())
/// ```
#[must_use = "a reduction runs only when `get` or `write` is called"]
pub struct Reduction<'a, E, R> {
    plan: Plan<'a>,
    result: PhantomData<(E, R)>,
}

pub(super) enum Method {
    /// The kernels to choose from without a mask and with one, and the results to ask of them.
    Kernel([Reducers; 2], &'static [Statistic]),
    Similarity(Metric),
    Fidelity(fidelity::Request),
}

pub(super) struct Plan<'a> {
    /// The function's name, for errors.
    pub name: &'static str,
    pub method: Method,
    pub first: View<'a>,
    pub second: Option<View<'a>>,
    pub mask: Option<View<'a>>,
    pub scalars: [Scalars; MAX_CHANNELS],
    /// Why the function's other arguments are refused, if they are.
    pub refusal: Option<&'static str>,
}

impl<'a, E: Element, R: Copy> Reduction<'a, E, R> {
    /// `R` is one `E` for each channel of each result that `plan` asks for.
    pub(super) fn new(plan: Plan<'a>) -> Self {
        let results = if let Method::Kernel(_, wanted) = plan.method { wanted.len() } else { 1 };
        assert_eq!(size_of::<R>(), results * plan.first.shape.channels * size_of::<E>());
        Reduction { plan, result: PhantomData }
    }

    /// Leaves out the pixels whose byte in `mask` is 0. The mask has the size of the source.
    ///
    /// [`mean`](super::mean), [`mean_std_dev`](super::mean_std_dev) and the norms take a mask, for
    /// one or three channels of `u8`, `i8`, `u16` or `f32`.
    pub fn masked(mut self, mask: impl Into<Image<'a, u8>>) -> Self {
        self.plan.mask = Some(mask.into().view);
        self
    }

    /// Runs the reduction and returns its result. On a GPU this waits for the stream.
    pub fn get(self) -> Result<R> {
        let call = self.plan.start()?;
        let scratch = call.scratch(RESULT_BYTES + self.plan.scratch_bytes(&call)?)?;
        // SAFETY: the scratch has room for the result and then for the job. The job writes every
        // element of the result, as `new` checked.
        unsafe {
            self.plan.run(call, E::TYPE, scratch.address, scratch.address + RESULT_BYTES)?;
            scratch.fetch()
        }
    }

    /// Runs the reduction, or on a GPU enqueues it. `result` is in the same place as the source, and
    /// has exactly the elements of `R`, in the same order.
    pub fn write<'b>(self, result: impl Into<SignalMut<'b, E>>) -> Result<()> {
        let (SignalMut { memory, length, .. }, needed) =
            (result.into(), size_of::<R>() / size_of::<E>());
        require!(length == needed, "the result has {needed} elements, but its buffer has {length}");
        let (mut memory, mut call) = (memory, self.plan.start()?);
        let result = call.write(memory.reborrow(), Shape::of_signal(E::TYPE, length))?;
        let scratch = call.scratch(self.plan.scratch_bytes(&call)?)?;
        // SAFETY: the buffer has the elements of the result, and the scratch has the job's size.
        unsafe { self.plan.run(call, E::TYPE, result.origin, scratch.address) }
    }
}

impl<E, R> fmt::Debug for Reduction<'_, E, R> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Reduction").field(&self.plan.name).field(&self.plan.first.shape).finish()
    }
}

impl<'a> Plan<'a> {
    pub fn new(name: &'static str, method: Method, first: View<'a>) -> Plan<'a> {
        let scalars = Default::default();
        Plan { name, method, first, second: None, mask: None, scalars, refusal: None }
    }

    pub fn against(self, second: View<'a>) -> Plan<'a> {
        Plan { second: Some(second), ..self }
    }

    /// Checks the sizes, and picks the backend.
    fn start(&self) -> Result<Call<'a>> {
        let (name, size) = (self.name, self.first.shape.size());
        require!(self.refusal.is_none(), "{}", self.refusal.unwrap_or_default());
        require!(size[0] != 0, "the source of {name} is empty");
        for (what, view) in [("the second source", self.second), ("the mask", self.mask)] {
            view.map_or(Ok(()), |view| view.shape.check_size(what, size))?;
        }
        if self.mask.is_some() && !matches!(self.method, Method::Kernel(..)) {
            return Err(tables::unsupported(format_args!("{name} with a mask")));
        }
        if let Method::Similarity(metric) = self.method {
            quality::check(self, metric)?;
        }
        Call::at(self.first.memory)
    }

    fn scratch_bytes(&self, call: &Call) -> Result<usize> {
        Ok(match self.method {
            Method::Kernel(..) if call.is_on_host() => 0,
            Method::Kernel(..) => REDUCE_SCRATCH_BYTES,
            Method::Similarity(metric) => quality::scratch_bytes(self.first.shape, metric),
            Method::Fidelity(request) => {
                request.check(self.name, self.first.shape)?.scratch_bytes()
            }
        })
    }

    /// # Safety
    /// `call` is from `start`. In its place, `result` has room for the results, of type `part`, and
    /// `scratch` has `scratch_bytes`.
    unsafe fn run<'b>(
        &self,
        mut call: Call<'b>,
        part: Type,
        result: usize,
        scratch: usize,
    ) -> Result<()>
    where
        'a: 'b,
    {
        let Shape { element, channels, width, height, .. } = self.first.shape;
        let first = call.read(self.first)?;
        let second = self.second.map(|view| call.read(view)).transpose()?;
        let mask = self.mask.map(|view| call.read(view)).transpose()?;
        let (table, wanted) = match self.method {
            Method::Kernel(tables, wanted) => (tables[usize::from(mask.is_some())], wanted),
            Method::Similarity(metric) => {
                let images = [first, second.expect("a similarity has two sources")];
                // SAFETY: `start` checked the images, and this function's contract gives the rest.
                return unsafe { quality::run(call, metric, images, result, scratch) };
            }
            Method::Fidelity(request) => {
                let images = [first, second.expect("a metric has two sources")];
                let checked = request.check(self.name, self.first.shape)?;
                // SAFETY: `start` checked that the images have one size, and this function's
                // contract gives the rest.
                return unsafe { checked.run(call, images, None, result, scratch) };
            }
        };
        let suits = |row: &Reducer| {
            row.element == element
                && tables::is_whole(row.layout, channels)
                && row.layout.is_masked() == mask.is_some()
                && wanted.iter().all(|&statistic| output(row, statistic, part).is_some())
        };
        let masked = if mask.is_some() { " with a mask" } else { "" };
        let (row, function) = tables::find(
            table,
            suits,
            format_args!("{} of {channels}-channel {element}{masked}", self.name),
        )?;

        let mut results = Results {
            count: (width * height) as u64,
            width: width as u32,
            channels: row.layout.results() as u32,
            masked: mask.is_some(),
            ..Results::default()
        };
        // A kernel that takes one channel of three runs once for each.
        let passes = channels / row.layout.results();
        let jobs = (0..passes).map(|first_channel| {
            for (index, &statistic) in wanted.iter().enumerate() {
                results.addresses[index] =
                    result + (index * channels + first_channel) * part.bytes();
                results.statistics[index] = output(row, statistic, part).unwrap_or(statistic);
                results.parts[index] = part;
            }
            let (sources, scalars) = (Sources::new(first, second, mask), self.scalars);
            Job { sources, adjacent: false, channels, first_channel, scalars, results, scratch }
        });
        // SAFETY: the row has the sources' type and layout, and each address is within `result`.
        unsafe { call.run(function, jobs) }
    }
}

/// The kernel's own form of a statistic. The maximum of nothing but NaNs is 0 in some kernels.
fn output(row: &Reducer, wanted: Statistic, part: Type) -> Option<Statistic> {
    let is_wanted =
        |own| own == wanted || (own, wanted) == (Statistic::TotalOrZero, Statistic::Total);
    row.outputs.iter().find(|&&(own, element)| element == part && is_wanted(own)).map(|it| it.0)
}
