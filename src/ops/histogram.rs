//! Checks a histogram's arguments, in NPP's order.

use super::check::{self, Pointer, RawPlane};
use super::{Call, On, Sources, scratch};
use crate::abi::NppStatus::{self, *};
use crate::abi::types::{NppiSize, RnppSize};
use crate::abi::{Error, Result};
use crate::gpu::histogram::COUNTED_CHANNELS;
use crate::gpu::reduce::REDUCE_SCRATCH_BYTES;
use crate::gpu::{self, Kernel};

/// Each pointer but the source and the scratch is to a host array with an item for each channel.
pub struct Histogram {
    pub source: RawPlane,
    pub roi: NppiSize,
    /// Channels in a pixel.
    pub stored: usize,
    /// How many channels, from the first, are counted.
    pub channels: usize,
    pub counts: *const *mut i32,
    pub level_counts: *const i32,
    pub levels: RawLevels,
    pub scratch: *mut u8,
}

pub enum RawLevels {
    /// The lower and the upper ends.
    Even(*const i32, *const i32),
    /// The addresses of the levels, which take four bytes each.
    Range(*const usize),
}

/// A histogram that passed its checks.
pub struct Job {
    pub sources: Sources,
    /// Channels in a pixel.
    pub stored: usize,
    channels: [Channel; COUNTED_CHANNELS],
    counted: usize,
}

impl Job {
    /// Those that are counted.
    pub fn channels(&self) -> &[Channel] {
        &self.channels[..self.counted]
    }
}

#[derive(Clone, Copy)]
pub struct Channel {
    /// The address of the output.
    pub counts: usize,
    pub bins: u32,
    pub edges: Edges,
}

#[derive(Clone, Copy)]
pub enum Edges {
    /// The bins share `span` values evenly. It may be 0.
    Even { lower: i32, span: u32 },
    /// The address of one more level than there are bins.
    Range(usize),
}

impl Histogram {
    /// # Safety
    /// Pointers that pass the checks lead to as much memory as NPP asks for, and `kernel` and
    /// `on_host` are for the source's type and channels.
    #[inline(never)]
    pub unsafe fn run(&self, call: Call, kernel: &Kernel, on_host: unsafe fn(&Job)) -> NppStatus {
        // SAFETY: the job passed its checks, and the caller vouches for the rest.
        call.guard(&mut || unsafe {
            let job = self.check()?;
            match call.on()? {
                On::Gpu(stream) => gpu::histogram::count(&stream, kernel, &job)?,
                On::Host => on_host(&job),
            }
            Ok(())
        })
    }

    /// # Safety
    /// The host arrays are null or long enough.
    unsafe fn check(&self) -> Result<Job> {
        self.source.pointer.check_not_null()?;
        let (width, height) = nonempty(self.roi)?;
        let first = self.source.checked(width, height)?;
        Pointer::new("pBuffer", self.scratch).check_not_null()?;
        let mut channels =
            [Channel { counts: 0, bins: 0, edges: Edges::Range(0) }; COUNTED_CHANNELS];
        for (index, channel) in channels[..self.channels].iter_mut().enumerate() {
            // SAFETY: the caller vouches for the arrays.
            *channel = unsafe { self.channel(index)? };
        }
        let sources = Sources { first, second: None, mask: None, width, height }.addressable()?;
        Ok(Job { sources, stored: self.stored, channels, counted: self.channels })
    }

    /// # Safety
    /// The host arrays are null or have an item at `index`.
    unsafe fn channel(&self, index: usize) -> Result<Channel> {
        let words =
            |name, address| Pointer { name, address, alignment: 4 }.check().and(Ok(address));
        // SAFETY: the caller vouches for the arrays.
        unsafe {
            let counts = words("pHist", item("pHist", self.counts, index)? as usize)?;
            let bins = || bins(item("nLevels", self.level_counts, index)?);
            let edges = match self.levels {
                RawLevels::Range(levels) => {
                    Edges::Range(words("pLevels", item("pLevels", levels, index)?)?)
                }
                RawLevels::Even(lower, upper) => {
                    let (lower, upper) =
                        (item("nLowerLevel", lower, index)?, item("nUpperLevel", upper, index)?);
                    let span = upper.max(lower).abs_diff(lower);
                    // Before 13.2, NPP rounds the width down, and drops what lies past the last bin.
                    Edges::Even {
                        lower,
                        span: span - if cfg!(exact_bins) { 0 } else { span % bins()? },
                    }
                }
            };
            Ok(Channel { counts, bins: bins()?, edges })
        }
    }
}

/// # Safety
/// `array` is null, or a host array with an item at `index`.
unsafe fn item<T>(name: &'static str, array: *const T, index: usize) -> Result<T> {
    Pointer::of_bytes(name, array).check_not_null()?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { array.add(index).read_unaligned() })
}

fn bins(levels: i32) -> Result<u32> {
    if levels < 2 {
        let reason = format_args!("nLevels is {levels}, less than 2");
        return Err(Error::new(NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR, reason));
    }
    Ok(levels as u32 - 1)
}

fn nonempty(roi: NppiSize) -> Result<(usize, usize)> {
    match check::sides(roi)? {
        (0, _) | (_, 0) => Err(Error::new(NPP_SIZE_ERROR, "oSizeROI is empty")),
        sides => Ok(sides),
    }
}

/// No histogram uses its scratch. Programs pass it on to reductions, so it has their size.
///
/// # Safety
/// `size` is null or points at a host `RnppSize`.
#[inline(never)]
pub unsafe fn scratch_size(call: Call, roi: NppiSize, size: *mut RnppSize) -> NppStatus {
    // SAFETY: the caller vouches for `size`.
    unsafe { scratch::report_size(call, size, &|| nonempty(roi).and(Ok(REDUCE_SCRATCH_BYTES))) }
}

/// # Safety
/// `levels` is null or a host array of `count`.
pub unsafe fn even_levels(
    call: Call,
    levels: *mut i32,
    count: i32,
    lower: i32,
    upper: i32,
) -> NppStatus {
    call.guard(&mut || {
        Pointer::of_bytes("hpLevels", levels).check_not_null()?;
        // As in NPP, an upper level below the lower one is reached by wrapping around.
        let (bins, range) = (bins(count)?, upper.wrapping_sub(lower) as u32);
        for index in 0..=bins {
            let level =
                lower.wrapping_add_unsigned(index * (range / bins) + index.min(range % bins));
            // SAFETY: it is not null, and the caller vouches for its length.
            unsafe { levels.add(index as usize).write_unaligned(level) };
        }
        Ok(())
    })
}
