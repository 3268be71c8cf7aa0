//! The contenders on a case of any function but a reduction.

use crate::run::{Bench, FLUSH_BYTES, POOL_BYTES};
use crate::shapes::Rows;
use crate::timing::{Call, MOST_CALLS};
use anyhow::{Result, ensure};
use rnpp_catalog::Signature;
use rnpp_harness::call::{Buffer, Callable, Case, Contents, Piece, Place};
use rnpp_harness::cu;
use rnpp_harness::library::Npp;
use rnpp_harness::memory::ALIGNMENT;
use std::collections::BTreeMap;

type Places = BTreeMap<String, Place>;

/// The bytes that a case reads, and those that it writes.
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
    /// Stages the case in the pool, and gives each library that has the function, and the floor.
    pub fn on_case(&self, signature: &Signature, case: &Case) -> Result<Vec<(&str, Call<'_>)>> {
        let libraries = self.libraries.iter().map(|(name, npp)| (&**name, npp));
        let libraries: Vec<_> =
            libraries.chain([("cub", &self.cub)]).filter(|(_, npp)| npp.has(signature)).collect();
        let (copies, stride) = self.stage(case, &libraries)?;
        let mut contenders: Vec<(&str, Call)> = Vec::new();
        for (name, npp) in libraries {
            let callable = |places| Callable::new(npp, signature, false, case, places);
            let calls = copies.iter().map(callable).collect::<Result<Vec<_>>>()?;
            // SAFETY: the arguments follow the signature, and name this benchmark's memory.
            let call = move |index: usize| unsafe {
                calls[index % calls.len()].call(&self.stream.context)
            };
            contenders.push((name, Box::new(call)));
        }

        let ([read, written], count) = (traffic(case), copies.len() as u64);
        let start = move |index: u64| self.pool.address + index % count * stride;
        if written < read / 8 {
            let rows =
                |index| vec![Rows { origin: start(index), row_bytes: read, step: 0, rows: 1 }];
            contenders.extend(self.floors((0..count).map(rows).collect()));
        } else {
            // The copy lands past the case's buffers, whose values it would change.
            let (bytes, beyond) = ((read + written) as usize / 2, count * stride);
            ensure!(2 * beyond <= POOL_BYTES, "the pool has no room for the copy");
            let copy = move |index: usize| {
                let (from, stream) = (start(index as u64), self.stream.handle());
                // SAFETY: both ranges lie in the pool.
                unsafe {
                    rnpp_harness::cuda::sys::cuMemcpyDtoDAsync_v2(
                        from + beyond,
                        from,
                        bytes,
                        stream,
                    ) as i32
                }
            };
            contenders.push(("floor", Box::new(copy)));
        }
        Ok(contenders)
    }

    /// Lays out enough copies of the buffers to outlast the cache, and gives the bytes between
    /// them. They share their scratch.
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
        ensure!(
            stride <= POOL_BYTES && scratch_end <= crate::run::SCRATCH_BYTES as u64,
            "the case is too large"
        );
        let count = FLUSH_BYTES.div_ceil(stride).min(MOST_CALLS);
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
        // SAFETY: `stage` made room for them, and the driver has taken them when it returns.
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

    /// Repeats the `filled` bytes at `start` until there are `total`.
    fn repeat(&self, start: u64, mut filled: u64, total: u64) -> Result<()> {
        while filled < total {
            let bytes = filled.min(total - filled);
            // SAFETY: `stage` made room for them all.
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
