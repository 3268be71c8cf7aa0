//! Sets up a case's buffers on the GPU, and builds the calls that are timed on them. Each
//! implementation that is compared is called a contender.

mod buffers;

use crate::floor::{Floor, Rows};
use crate::timing::{Call, Effort};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Signature;
use rnpp_harness::call::{Buffer, Callable, Case, Contents, Place};
use rnpp_harness::cuda::{Allocation, Gpu, Stream, sys};
use rnpp_harness::library::Npp;
use rnpp_harness::{cu, reduction};
use std::collections::BTreeMap;

type Places = BTreeMap<String, Place>;

/// The size of the device allocation that holds all copies of a case's inputs and outputs.
const POOL_BYTES: u64 = 11 << 30;
const SCRATCH_BYTES: u64 = 8 << 30;
pub const FLOOR: &str = "floor";
/// The name of the contender that implements some of NPP's functions with CUB. It exports NPP's
/// symbols, and handles only data without row padding.
pub const CUB: &str = "cub";

pub struct Bench {
    pub card: String,
    pub stream: Stream,
    /// The size of the L2 cache.
    pub cache_bytes: u64,
    floor: Floor,
    /// The libraries that are timed, each with its name in the results.
    libraries: Vec<(String, Npp)>,
    pool: Allocation,
    scratch: Allocation,
}

/// A case whose buffers are on the GPU.
pub struct Staged<'a> {
    /// The libraries come first, and then the variants of the floor.
    pub contenders: Vec<Contender<'a>>,
    pub effort: Effort,
    /// The bytes from one copy of the buffers to the next.
    stride: u64,
    /// The number of copies that calls use.
    pub count: u64,
    /// Whether the function overwrites its input. If so, the pool starts with a further copy that
    /// no call uses, from which the others are restored.
    is_in_place: bool,
}

pub struct Contender<'a> {
    pub name: &'a str,
    pub call: Call<'a>,
    /// Whether it works on the benchmark's stream, as it must in order to be captured in a graph.
    pub uses_stream: bool,
}

/// Returns the number of bytes that a case reads, and the number that it writes.
pub fn traffic(case: &Case) -> [u64; 2] {
    let total = |counts: fn(&Buffer) -> bool| {
        let counted = case.buffers.iter().map(|(_, buffer)| buffer).filter(|buffer| counts(buffer));
        counted.map(|buffer| (buffer.row_bytes() * buffer.height) as u64).sum()
    };
    [total(is_read), total(|buffer| buffer.written)]
}

pub fn is_read(buffer: &Buffer) -> bool {
    matches!(&buffer.contents, Contents::Pixels(pattern) if !pattern.is_empty())
}

impl Bench {
    pub fn new(libraries: Vec<(String, Npp)>) -> Result<Bench> {
        let gpu = Gpu::open()?.context("the benchmark needs a GPU")?;
        gpu.bind()?;
        let cache = sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
        let mut cache_bytes = 0;
        // SAFETY: the call only writes one integer.
        unsafe { cu!(cuDeviceGetAttribute(&mut cache_bytes, cache, 0)) };
        Ok(Bench {
            cache_bytes: cache_bytes as u64,
            stream: gpu.stream()?,
            card: gpu.name,
            floor: Floor::load()?,
            libraries,
            pool: Allocation::new(POOL_BYTES as usize)?,
            scratch: Allocation::new(SCRATCH_BYTES as usize)?,
        })
    }

    /// Evicts all buffers from the L2 cache, by reading three times its size.
    pub fn flush(&self) -> Result<()> {
        let bytes = 3 * self.cache_bytes;
        self.cache_load(self.scratch.address + SCRATCH_BYTES - bytes, bytes)
    }

    /// Brings the first copy of the buffers into the L2 cache, as far as it fits.
    pub fn warm(&self, staged: &Staged) -> Result<()> {
        let first = self.pool.address + u64::from(staged.is_in_place) * staged.stride;
        self.cache_load(first, staged.stride)
    }

    fn cache_load(&self, start: u64, bytes: u64) -> Result<()> {
        let (spare, stream) = (self.scratch.address, self.stream.context.stream);
        // SAFETY: both callers pass an aligned range within the pool or the scratch.
        let status = unsafe { (self.floor.cache_load)(start, bytes as usize, spare, stream) };
        ensure!(status == 0, "a launch returned CUDA error {status}");
        Ok(())
    }

    /// Gives the first `copies` copies their original data again, if calls overwrite it.
    pub fn restore(&self, staged: &Staged, copies: u64) -> Result<()> {
        let total = if staged.is_in_place { 1 + copies.min(staged.count) } else { 0 };
        self.repeat(self.pool.address, staged.stride, total * staged.stride)
    }

    /// Sets up the case's buffers, with a call for each library that has the function, and for each
    /// variant of the floor.
    pub fn stage(&self, signature: &Signature, case: &Case, effort: Effort) -> Result<Staged<'_>> {
        let is_dense = case.buffers.iter().all(|(_, buffer)| buffer.placement.padding == 0);
        let libraries = self.libraries.iter().map(|(name, npp)| (&**name, npp));
        let libraries: Vec<_> = libraries
            .filter(|(name, npp)| npp.has(signature) && (is_dense || *name != CUB))
            .collect();
        let is_in_place = case.buffers.iter().any(|(_, it)| it.written && is_read(it));
        let (all, stride) = self.lay_out(case, &libraries, effort, is_in_place.into())?;
        let (copies, mut contenders) = (&all[is_in_place.into()..], Vec::new());
        for (name, npp) in libraries {
            let callable = |places| Callable::new(npp, signature, false, case, places);
            let calls = copies.iter().map(callable).collect::<Result<Vec<_>>>()?;
            let mut context = self.stream.context;
            // This NPP function is correct only on the null stream. It synchronises there, so the
            // timing events still enclose all of its work except the last kernel.
            let uses_stream = !(npp.is_nvidia() && reduction::needs_null_stream(&signature.name));
            if !uses_stream {
                context.stream = Stream::NULL;
            }
            // SAFETY: the arguments were built from the function's signature, and their pointers
            // lead to this benchmark's own allocations.
            let call = move |index: usize| unsafe { calls[index % calls.len()].call(&context) };
            contenders.push(Contender { name, call: Box::new(call), uses_stream });
        }
        let floor = |call| Contender { name: FLOOR, call, uses_stream: true };
        contenders.extend(self.floors(case, copies, stride).into_iter().map(floor));
        Ok(Staged { contenders, effort, stride, count: copies.len() as u64, is_in_place })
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
        let (bytes, beyond) = ((read + written) as usize / 2, (count + 1) * stride);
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
}
