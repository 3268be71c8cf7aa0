//! Plans and launches a histogram. Its kernel traverses the source in the same way as a
//! reduction's.

mod params;
mod tuning;

use super::kernel::Block;
use super::reduce::params::Reading;
use super::reduce::{plan, tuning::THREADS};
use super::{Kernel, Launch, Stream};
use crate::error::Result;
use crate::job::histogram::{Channel, Edges, Job};
use params::*;
use tuning::*;

/// The kernel's parameter. `cuda/histogram/kernel.cuh` declares the same struct.
#[repr(C)]
struct Params(Reading, Counting);

impl Launch for Job {
    type Kernels = &'static Kernel;

    unsafe fn launch(&self, kernel: &Self::Kernels, stream: &Stream) -> Result<()> {
        let kernel = kernel.on(stream)?;
        let values =
            (self.sources.first.width * self.sources.first.height * self.channels().len()) as u64;
        let mut counting =
            counters(self, values / u64::from(kernel.multiprocessors), kernel.most_shared_bytes);
        let block = Block { threads: THREADS, shared_bytes: 4 * counting.words };
        let resident = kernel.resident_blocks(block);
        let (cover, blocks) = plan::cover(&self.sources, resident, resident);
        let reading = Reading { cover, ..Reading::default() };

        let outputs: u64 = self.channels().iter().map(|channel| u64::from(channel.bins)).sum();
        let counter = if blocks == 1 { Some(0) } else { stream.counter()? };
        match counter.filter(|_| !counting.spills && outputs <= CLEARED_BY_ONE_BLOCK) {
            Some(own) => counting.counter = own,
            None => {
                let blocks = outputs.div_ceil(u64::from(4 * THREADS)).min(resident.into()) as u32;
                let params =
                    Params(reading, Counting { clearing: Clearing::ThisLaunch, ..counting });
                // SAFETY: this launch only clears the outputs, which are device memory by this
                // function's contract.
                unsafe { kernel.launch(stream, [blocks, 1, 1], Block::of(THREADS), &params)? };
                counting.clearing = Clearing::LaunchBefore;
            }
        }
        // SAFETY: `plan::cover` keeps every load inside the source. The source, the levels and the
        // outputs are device memory by this function's contract.
        unsafe { kernel.launch(stream, [blocks, 1, 1], block, &Params(reading, counting)) }
    }
}

/// Lays out a block's private histogram in at most `most_bytes` of shared memory. `values` is
/// roughly how many values the block will count, which limits how many copies of each counter are
/// worth keeping.
fn counters(job: &Job, values: u64, most_bytes: u32) -> Counting {
    let of_bytes = job.sources.first.pixel_bytes == job.stored;
    let mut channels = [Bins::default(); COUNTED_CHANNELS];
    channels.iter_mut().zip(job.channels()).for_each(|(own, channel)| *own = bins(channel));
    // The channels with the fewest bins are placed first, so that the others can use whatever part
    // of their share of the memory is left over.
    let order = &mut [0, 1, 2, 3][..job.channels().len()];
    order.sort_unstable_by_key(|&index| (channels[index].open, index));
    let uneven = channels.iter().filter(|bins| bins.levels != 0);
    let levels: u64 = uneven.map(|bins| u64::from(bins.open)).sum();
    let is_searched = !of_bytes && 4 * levels > most_bytes.into();
    let most_bytes = if is_searched { most_bytes.min(SEARCHED_COUNTER_BYTES) } else { most_bytes };
    let (mut words, room) = (0, most_bytes / 16 * 4);
    for (left, &mut index) in (1..=order.len() as u32).rev().zip(order) {
        let (bins, spare) = (channels[index], u32::from(!of_bytes));
        let shared =
            if of_bytes { BYTE_VALUES } else { bins.open.min((room - words) / left - spare) };
        channels[index] = Bins { shared, first_word: words, ..bins };
        words += shared + spare;
    }
    let worth = (values / VALUES_PER_COUNTER).min(room.min(COUNTER_BYTES / 4).into()) as u32;
    let copies = 1 << (worth / words.max(1)).clamp(1, 32).ilog2();
    channels.iter_mut().for_each(|bins| bins.first_word *= copies);
    Counting {
        channels,
        copies,
        words: (words * copies).next_multiple_of(4),
        spills: !of_bytes && channels.iter().any(|bins| bins.shared < bins.open),
        clearing: Clearing::FirstBlock,
        counter: 0,
    }
}

fn bins(&Channel { counts, bins, edges }: &Channel) -> Bins {
    let none = Bins { counts, outputs: bins, ..Bins::default() };
    match edges {
        Edges::Range(levels) => Bins { levels, open: bins, ..none },
        Edges::Even { span: 0, .. } => none,
        Edges::Even { lower, span } => {
            // The kernel finds a bin by multiplying a value's offset, which is below `span`, by
            // `bins / span` in fixed point. That ratio is rounded up, and has enough fraction bits
            // that the product's error is below `1 / span`. The product's integer part is therefore
            // exact.
            let with_bits = |bits: u32| (u128::from(bins) << bits).div_ceil(span.into());
            let density =
                Fixed { whole: (with_bits(64) >> 64) as u32, fraction: with_bits(64) as u64 };
            let short_density =
                if bins < span && span <= 1 << 16 { with_bits(32) as u32 } else { 0 };
            Bins { lower, span, density, short_density, open: bins, ..none }
        }
    }
}
