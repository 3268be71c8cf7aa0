//! Sets up a case's buffers on the GPU, and builds the calls that are timed on them. Each
//! implementation that is compared is called a contender.

use crate::floor::{Floor, Rows};
use crate::timing::{Call, MOST_CALLS, Timer};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Signature;
use rnpp_harness::call::{Buffer, Callable, Case, Contents, Piece, Place};
use rnpp_harness::cuda::{Allocation, Gpu, Stream, sys};
use rnpp_harness::library::Npp;
use rnpp_harness::memory::ALIGNMENT;
use rnpp_harness::{cu, reduction};
use std::collections::BTreeMap;

type Places = BTreeMap<String, Place>;

/// The size of the device allocation that holds all copies of a case's inputs and outputs.
const POOL_BYTES: u64 = 11 << 30;
const SCRATCH_BYTES: u64 = 8 << 30;
/// The bytes that are read to flush the L2 cache, which is more than any GPU's cache holds.
const FLUSH_BYTES: usize = 256 << 20;
/// Successive calls rotate through as many copies of a case's buffers as fit in this many bytes. It
/// is so large that not even the part of each copy that a kernel prefetches stays in the cache.
const ROTATED_BYTES: u64 = 4 << 30;

/// The name of the contender that implements some of NPP's functions with CUB. It exports NPP's
/// symbols, and handles only data without row padding.
pub const CUB: &str = "cub";

pub struct Bench {
    pub card: String,
    stream: Stream,
    floor: Floor,
    /// The libraries that are timed, each with its name in the results.
    libraries: Vec<(String, Npp)>,
    pool: Allocation,
    scratch: Allocation,
}

/// Returns the number of bytes that a case reads, and the number that it writes.
pub fn traffic(case: &Case) -> [u64; 2] {
    let total = |counts: fn(&Buffer) -> bool| {
        let counted = case.buffers.iter().map(|(_, buffer)| buffer).filter(|buffer| counts(buffer));
        counted.map(|buffer| (buffer.row_bytes() * buffer.height) as u64).sum()
    };
    [total(is_read), total(|buffer| buffer.written)]
}

fn is_read(buffer: &Buffer) -> bool {
    matches!(&buffer.contents, Contents::Pixels(pattern) if !pattern.is_empty())
}

impl Bench {
    pub fn new(libraries: Vec<(String, Npp)>) -> Result<Bench> {
        let gpu = Gpu::open()?.context("the benchmark needs a GPU")?;
        gpu.bind()?;
        Ok(Bench {
            stream: gpu.stream()?,
            card: gpu.name,
            floor: Floor::load()?,
            libraries,
            pool: Allocation::new(POOL_BYTES as usize)?,
            scratch: Allocation::new(SCRATCH_BYTES as usize)?,
        })
    }

    pub fn timer(&self) -> Result<Timer<'_>> {
        let flush = Rows::new(self.scratch.address, FLUSH_BYTES, FLUSH_BYTES, 1);
        Timer::new(&self.stream, self.reader(vec![vec![flush]], 0))
    }

    /// Sets up the case's buffers, and returns a named call for each library that has the function,
    /// and for each variant of the floor.
    pub fn contenders(&self, signature: &Signature, case: &Case) -> Result<Vec<(&str, Call<'_>)>> {
        let is_dense = case.buffers.iter().all(|(_, buffer)| buffer.placement.padding == 0);
        let libraries = self.libraries.iter().map(|(name, npp)| (&**name, npp));
        let libraries: Vec<_> = libraries
            .filter(|(name, npp)| npp.has(signature) && (is_dense || *name != CUB))
            .collect();
        let (copies, stride) = self.stage(case, &libraries)?;
        let mut contenders: Vec<(&str, Call)> = Vec::new();
        for (name, npp) in libraries {
            let callable = |places| Callable::new(npp, signature, false, case, places);
            let calls = copies.iter().map(callable).collect::<Result<Vec<_>>>()?;
            let mut context = self.stream.context;
            // This NPP function is correct only on the null stream. It synchronises there, so the
            // timing events still enclose all of its work except the last kernel.
            if npp.is_nvidia() && reduction::needs_null_stream(&signature.name) {
                context.stream = Stream::NULL;
            }
            // SAFETY: the arguments were built from the function's signature, and their pointers
            // lead to this benchmark's own allocations.
            let call = move |index: usize| unsafe { calls[index % calls.len()].call(&context) };
            contenders.push((name, Box::new(call)));
        }
        contenders.extend(self.floors(case, &copies, stride).into_iter().map(|it| ("floor", it)));
        Ok(contenders)
    }

    /// Returns the calls that measure the floor, which is the time that the memory traffic alone
    /// takes.
    ///
    /// If the case writes at least an eighth of what it reads, the floor is a device copy with the
    /// same total traffic, provided that the pool has room for it. Otherwise it is a kernel that
    /// only reads, launched in two ways: with a block for each tile, and with a grid that is fully
    /// resident.
    fn floors(&self, case: &Case, copies: &[Places], stride: u64) -> Vec<Call<'_>> {
        let ([read, written], count) = (traffic(case), copies.len() as u64);
        if written < read / 8 {
            let sources = || case.buffers.iter().filter(|(_, buffer)| is_read(buffer));
            let planes = |places: &Places| {
                let rows = |(name, it): &(String, Buffer)| {
                    Rows::new(places[name].origin, it.row_bytes(), it.pitch(), it.height)
                };
                sources().map(rows).collect()
            };
            let resident = 8 * self.stream.context.multiprocessors as u32;
            return [0, resident]
                .map(|most| self.reader(copies.iter().map(planes).collect(), most))
                .into();
        }
        // The copy's destination lies beyond the case's buffers, so that their contents stay
        // intact.
        let (bytes, beyond) = ((read + written) as usize / 2, count * stride);
        let copy = move |index: usize| {
            let from = self.pool.address + index as u64 % count * stride;
            // SAFETY: the closure is returned only if the pool is large enough for both ranges.
            unsafe {
                sys::cuMemcpyDtoDAsync_v2(from + beyond, from, bytes, self.stream.handle()) as i32
            }
        };
        if 2 * beyond <= POOL_BYTES { vec![Box::new(copy)] } else { Vec::new() }
    }

    fn reader(&self, copies: Vec<Vec<Rows>>, most_blocks: u32) -> Call<'_> {
        Box::new(move |index| {
            let planes = &copies[index % copies.len()];
            // SAFETY: the planes lie in the pool or in the scratch, which are this benchmark's own
            // device allocations.
            unsafe { self.floor.read(planes, most_blocks, self.scratch.address, &self.stream) }
        })
    }

    /// Lays out and fills enough copies of the case's buffers that calls which rotate through them
    /// miss the cache. Returns each copy's addresses, and the stride in bytes between copies. All
    /// copies share one scratch.
    fn stage(&self, case: &Case, libraries: &[(&str, &Npp)]) -> Result<(Vec<Places>, u64)> {
        let (mut first, mut stride, mut scratch_end) = (Places::new(), 0, 0);
        for (name, buffer) in &case.buffers {
            let offset = buffer.placement.offset * buffer.pixel_bytes();
            let (base, end, bytes) = match &buffer.contents {
                Contents::Pixels(_) => (&self.pool, &mut stride, buffer.pitch() * buffer.height),
                Contents::Pieces(pieces) => {
                    (&self.pool, &mut stride, Piece::join(pieces, &first)?.len())
                }
                Contents::Scratch(query) => {
                    let mut most = 0;
                    for (_, npp) in libraries.iter().filter(|(_, npp)| npp.has(query)) {
                        most = most.max(Callable::scratch_bytes(
                            npp,
                            query,
                            case,
                            &self.stream.context,
                        )?);
                    }
                    (&self.scratch, &mut scratch_end, most)
                }
            };
            let origin = base.address + *end + offset as u64;
            *end += (offset + bytes).next_multiple_of(ALIGNMENT) as u64;
            first.insert(name.clone(), Place { origin, step: buffer.pitch() as i32, bytes });
        }
        ensure!(stride <= POOL_BYTES && scratch_end <= SCRATCH_BYTES, "the case is too large");
        let count = (ROTATED_BYTES / stride).clamp(1, MOST_CALLS);
        let moved = |index: u64| {
            let mut places = first.clone();
            for (name, _) in
                case.buffers.iter().filter(|(_, b)| !matches!(b.contents, Contents::Scratch(_)))
            {
                places.entry(name.clone()).and_modify(|place| place.origin += index * stride);
            }
            places
        };
        let copies: Vec<_> = (0..count).map(moved).collect();

        for (name, buffer) in &case.buffers {
            if let (Contents::Pixels(pattern), true) = (&buffer.contents, is_read(buffer)) {
                let Place { origin, bytes, .. } = first[name];
                self.upload(origin, &pattern[..pattern.len().min(bytes)])?;
                self.repeat(origin, pattern.len() as u64, bytes as u64)?;
            }
        }
        self.repeat(self.pool.address, stride, count * stride)?;
        for (name, buffer) in &case.buffers {
            let Contents::Pieces(pieces) = &buffer.contents else { continue };
            for places in &copies {
                self.upload(places[name].origin, &Piece::join(pieces, places)?)?;
            }
        }
        Ok((copies, stride))
    }

    fn upload(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: `stage` reserved room for the bytes at `address`. They are in pageable memory, so
        // the driver has finished reading them when the call returns.
        unsafe {
            cu!(cuMemcpyHtoDAsync_v2(
                address,
                bytes.as_ptr().cast(),
                bytes.len(),
                self.stream.handle()
            ))
        };
        Ok(())
    }

    /// Repeats the first `filled` bytes at `start` until they fill `total` bytes.
    fn repeat(&self, start: u64, mut filled: u64, total: u64) -> Result<()> {
        while filled < total {
            let bytes = filled.min(total - filled);
            // SAFETY: `stage` reserved `total` bytes at `start`, and the two ranges do not overlap.
            unsafe {
                cu!(cuMemcpyDtoDAsync_v2(
                    start + filled,
                    start,
                    bytes as usize,
                    self.stream.handle()
                ))
            };
            filled += bytes;
        }
        Ok(())
    }
}
