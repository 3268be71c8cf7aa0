//! Reductions and their size queries.

use super::check::{self, Image, Pointer, Step};
use super::results::{Element, MAX_OUTPUTS, Results};
use super::{Backend, plain_stream};
use crate::abi::types::{NppStreamContext, NppiSize, RnppSize};
use crate::abi::{Error, NppStatus, Result, guard};
use crate::gpu::{self, Kernel};

/// A reduction on the host, for one operator, element type and channel count.
type HostReduction = unsafe fn(&Image, &Results);

#[derive(Clone, Copy)]
enum Extent {
    Length(RnppSize),
    Roi(NppiSize),
}

/// The raw arguments of a reduction. An export gathers them in the order of its parameters, and
/// [`Reduction::run`] checks them in NPP's order.
pub struct Reduction {
    channels: usize,
    pixel_bytes: usize,
    source: Pointer,
    step: Step,
    extent: Extent,
    scratch: Pointer,
    outputs: [Pointer; MAX_OUTPUTS],
    output_count: usize,
    results: Results,
}

impl Reduction {
    /// For pixels of `channels` elements, of which the first `results` have a result.
    pub fn new(channels: usize, results: u32) -> Reduction {
        Reduction {
            channels,
            pixel_bytes: 0,
            source: Pointer::default(),
            step: Step::default(),
            extent: Extent::Length(0),
            scratch: Pointer::default(),
            outputs: Default::default(),
            output_count: 0,
            results: Results { channels: results, ..Results::default() },
        }
    }

    pub fn source<T>(&mut self, name: &'static str, source: *const T) {
        self.pixel_bytes = size_of::<T>() * self.channels;
        // NPP wants four-channel pixels aligned whole, and others to the element.
        let alignment = if self.channels == 4 { self.pixel_bytes } else { size_of::<T>() };
        self.source = Pointer { name, address: source as usize, alignment };
    }

    pub fn step(&mut self, name: &'static str, bytes: i32) {
        self.step = Step { name, bytes };
    }

    pub fn roi(&mut self, roi: NppiSize) {
        self.extent = Extent::Roi(roi);
    }

    pub fn length(&mut self, length: RnppSize) {
        self.extent = Extent::Length(length);
    }

    pub fn output<T: Element>(&mut self, name: &'static str, output: *mut T) {
        let (index, address) = (self.output_count, output as usize);
        self.outputs[index] = Pointer { name, address, alignment: size_of::<T>() };
        self.results.addresses[index] = address;
        self.results.kinds[index] = T::KIND;
        self.output_count += 1;
    }

    pub fn scale_factor(&mut self, scale_factor: i32) {
        self.results.scale_factor = scale_factor;
    }

    pub fn scratch(&mut self, scratch: *mut u8) {
        self.scratch = Pointer { name: "pDeviceBuffer", address: scratch as usize, alignment: 1 };
    }

    /// Runs the call named `symbol`. A plain call has no `context`.
    ///
    /// # Safety
    /// Pointers that pass the checks lead to as much of the backend's memory as NPP asks for,
    /// and `kernel` and `on_host` are for the gathered types and channels.
    pub unsafe fn run(
        &self,
        symbol: &str,
        kernel: &Kernel,
        on_host: HostReduction,
        context: Option<&NppStreamContext>,
    ) -> NppStatus {
        guard(symbol, &mut || {
            let image = match self.extent {
                Extent::Length(length) => Some(self.check_signal(length)?),
                Extent::Roi(roi) => self.check_image(roi)?,
            };
            let Some(image) = image else { return Ok(()) };
            match Backend::get()? {
                Backend::Cuda(driver) => {
                    let context = context.copied().map_or_else(plain_stream::context, Ok)?;
                    let stream = gpu::Stream::of(driver, &context)?;
                    let scratch = self.scratch.address;
                    // SAFETY: the arguments passed their checks; the caller vouches for the rest.
                    unsafe { gpu::reduce(&stream, kernel, &image, &self.results, scratch) }
                }
                Backend::Host => {
                    // SAFETY: as above, and on this backend the pointers are host pointers.
                    unsafe { on_host(&image, &self.results) };
                    Ok(())
                }
            }
        })
    }

    fn check_signal(&self, length: RnppSize) -> Result<Image> {
        let width = check::length(length)?;
        if width == 0 {
            return Err(Error::new(NppStatus::NPP_SIZE_ERROR, "nLength is 0"));
        }
        let outputs = &self.outputs[..self.output_count];
        let pointers = || [&self.source, &self.scratch].into_iter().chain(outputs);
        pointers().try_for_each(Pointer::check_not_null)?;
        pointers().try_for_each(Pointer::check_aligned)?;
        self.view(width, 1)
    }

    /// An empty ROI gives no image: the call succeeds and writes nothing.
    fn check_image(&self, roi: NppiSize) -> Result<Option<Image>> {
        self.source.check_not_null()?;
        let (width, height) = check::sides(roi)?;
        if width == 0 || height == 0 {
            return Ok(None);
        }
        self.step.check(width * self.pixel_bytes, self.source.alignment)?;
        self.source.check_aligned()?;
        self.scratch.check_not_null()?;
        for output in &self.outputs[..self.output_count] {
            output.check_not_null()?;
            output.check_aligned()?;
        }
        self.view(width, height).map(Some)
    }

    fn view(&self, width: usize, height: usize) -> Result<Image> {
        let (origin, step, pixel_bytes) = (self.source.address, self.step.bytes, self.pixel_bytes);
        Image { origin, step, width, height, pixel_bytes }.addressable(self.source.name)
    }
}

/// The size query of a signal reduction.
///
/// # Safety
/// `size` is null or points at a host `RnppSize`.
pub unsafe fn signal_scratch_size(
    symbol: &str,
    length: RnppSize,
    size: *mut RnppSize,
) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { scratch_size(symbol, Extent::Length(length), size) }
}

/// The size query of an image reduction.
///
/// # Safety
/// `size` is null or points at a host `RnppSize`.
pub unsafe fn image_scratch_size(symbol: &str, roi: NppiSize, size: *mut RnppSize) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { scratch_size(symbol, Extent::Roi(roi), size) }
}

/// Every reduction reports the same size for every input, so one buffer serves them all.
unsafe fn scratch_size(symbol: &str, extent: Extent, size: *mut RnppSize) -> NppStatus {
    guard(symbol, &mut || {
        Pointer { name: "hpBufferSize", address: size as usize, alignment: 1 }.check_not_null()?;
        match extent {
            Extent::Length(length) => check::length(length).map(drop)?,
            Extent::Roi(roi) => check::sides(roi).map(drop)?,
        }
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { size.write_unaligned(gpu::REDUCE_SCRATCH_BYTES as RnppSize) };
        Ok(())
    })
}
