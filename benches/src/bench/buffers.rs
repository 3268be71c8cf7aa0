//! Lays out the copies of a case's buffers in the benchmark's device memory, and fills them.

use super::{Bench, POOL_BYTES, Places, SCRATCH_BYTES, is_read, traffic};
use crate::timing::{Effort, MOST_CALLS};
use anyhow::{Result, ensure};
use rnpp_harness::call::{Callable, Case, Contents, Piece, Place};
use rnpp_harness::cu;
use rnpp_harness::library::Npp;
use rnpp_harness::memory::ALIGNMENT;

/// The H100's peak memory bandwidth, which bounds how many copies the calls of one sample can use.
const BYTES_PER_MICROSECOND: u64 = 3_400_000;

impl Bench {
    /// Lays out and fills as many copies of the case's buffers as the calls of one sample can use,
    /// and `spare` more. Returns each copy's addresses, and the stride in bytes between copies. All
    /// copies share one scratch.
    pub(super) fn lay_out(
        &self,
        case: &Case,
        libraries: &[(&str, &Npp)],
        effort: Effort,
        spare: u64,
    ) -> Result<(Vec<Places>, u64)> {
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
        let room = POOL_BYTES / stride;
        ensure!(room > spare && scratch_end <= SCRATCH_BYTES, "the case is too large");
        let moved_bytes = traffic(case).iter().sum::<u64>().max(1);
        let calls = effort.microseconds as u64 * BYTES_PER_MICROSECOND / moved_bytes;
        let count = (spare + 1 + calls.clamp(1, MOST_CALLS)).min(room);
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
        // SAFETY: `lay_out` reserved room for the bytes at `address`. They are in pageable memory, so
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
    pub(super) fn repeat(&self, start: u64, mut filled: u64, total: u64) -> Result<()> {
        while filled < total {
            let bytes = filled.min(total - filled);
            // SAFETY: `lay_out` reserved `total` bytes at `start`, and the two ranges do not overlap.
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
