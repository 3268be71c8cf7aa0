//! Runs a saved call on both libraries.

use crate::accuracy::Accuracy;
use crate::bind::bind;
use crate::call::Call;
use crate::driver::require_gpu;
use crate::gpu::Gpu;
use crate::judge::{Verdict, judge};
use crate::loader::{Library, Npp, Source};
use crate::memory::{Host, Memory, zeros};
use crate::region::{self, Region};
use crate::saved::{self, Saved};
use crate::skip::Skip;
use crate::symbol::Symbol;
use crate::trial::Trial;
use crate::{difference, headings};
use anyhow::{Context, Result, anyhow, ensure};
use rnpp_catalog::{Abi, Domain};
use std::path::{Path, PathBuf};

/// Returns the verdict and a report. `rnpp_for` gives the path of `librnpp.so` in an ABI, which is
/// that of the NPP on this machine.
pub fn run(
    file: &Path,
    rnpp_for: impl FnOnce(Abi) -> Result<PathBuf>,
) -> Result<(Verdict, String)> {
    let mut saved = saved::read(file)?;
    require_gpu()?;
    let nvidia = open_nvidia(&saved.call)?;
    let (major, minor, patch) =
        nvidia.release().context("NVIDIA's NPP does not state its release")?;
    let release = format!("NPP {major}.{minor}.{patch}");
    let abi = nvidia.abi().with_context(|| format!("rnpp has no ABI for {release}"))?;
    let rnpp = Npp::new(Source::Files(vec![Library::open(rnpp_for(abi)?)?]));

    // CUDA 13 has only the forms with `_Ctx`.
    let (name, signature) = (saved.call.symbol.name(), &saved.call.function().signature);
    let forms = [saved.call.symbol, Symbol::newest_of(signature)];
    let found = forms.into_iter().find_map(|symbol| Some((symbol, nvidia.address(symbol)?)));
    let (symbol, address) = found.with_context(|| format!("{release} lacks {name}"))?;
    saved.call = Call { symbol, abi, ..saved.call };
    saved.regions = region::of(&saved.call)?;

    let context =
        nvidia.plain_context().map_err(|it| anyhow!("nppGetStreamContext returned {it}"))?;
    let run = || -> Result<(Verdict, String), Skip> {
        let mut gpu = Gpu::on(context.stream())?;
        if !rnpp.has_cuda_backend() && !gpu.is_host_accessible() {
            return Err(Skip::HostBackend);
        }
        let memory: &mut dyn Memory =
            if symbol.uses_the_gpu() { &mut gpu } else { &mut Host::default() };
        let call = bind(&saved.call, &place(&saved, memory)?, &nvidia, &context, memory)?;
        // SAFETY: every pointer leads to memory that was just made to the size that the catalog gives.
        let trial = unsafe {
            let mut theirs = || symbol.invoke(address, &call.values, &context);
            Trial::run(&call, &context, memory, &mut theirs, &rnpp, false)?
        };
        let accuracy = Accuracy::new(&trial);
        let judgement = judge(&trial, &accuracy)?;
        let (number, worst) = (saved.number, judgement.worst);
        let report = match judgement.verdict {
            Verdict::Identical => format!("Call {number} is identical: {name}\n"),
            Verdict::Close => {
                format!("Call {number} is close: {name}\n  the worst difference is {worst:.1e}\n")
            }
            Verdict::Different => {
                let headings = headings::of(&trial, &accuracy, &judgement)?;
                difference::text(name, &difference::describe(number, &trial, &judgement, &headings))
            }
        };
        Ok((judgement.verdict, format!("{release} against rnpp for {}\n{report}", abi.name)))
    };
    run().context("the call cannot be compared")
}

/// Looks first for the release that the call was saved with, and then for the newest.
fn open_nvidia(call: &Call) -> Result<Npp> {
    let library =
        if call.function().signature.domain == Domain::Signal { "npps" } else { "nppist" };
    let mut has_seen_rnpp = false;
    for abi in [call.abi].into_iter().chain(Abi::ALL.into_iter().rev()) {
        for folder in ["", "/usr/local/cuda/lib64/"] {
            let open =
                |name| Library::open(format!("{folder}lib{name}.so.{}", abi.soname_version()));
            match open("nppc").and_then(|core| Ok([open(library)?, core])) {
                Ok(files) if files[0].is_rnpp() => has_seen_rnpp = true,
                Ok(files) => return Ok(Npp::new(Source::Files(files.into()))),
                Err(_) => {}
            }
        }
    }
    ensure!(
        !has_seen_rnpp,
        "the lib{library} on the search path is rnpp's; put NVIDIA's there instead"
    );
    Err(anyhow!("NVIDIA's lib{library} is not found; put its folder on LD_LIBRARY_PATH"))
}

/// Lays the regions out as they lay in the program. All but the inputs' pixels are zeros.
fn place(saved: &Saved, memory: &mut dyn Memory) -> Result<Vec<Region>, Skip> {
    let (mut rest, mut placed) = (&saved.pixels[..], saved.regions.clone());
    let take =
        |it: &Region| rest.split_off(..usize::from(it.is_read()) * it.row_bytes() * it.height);
    let pixels: Vec<_> = saved.regions.iter().map(take).collect();
    for block in region::blocks(&saved.regions) {
        let length = block.span.end - block.span.start;
        // This fails at once for a block that no memory could hold.
        let start = memory.allocate_like(block.span.start, length)?;
        let mut bytes = zeros(length)?;
        for &at in &block.members {
            let region = &saved.regions[at];
            for (y, row) in pixels[at].unwrap_or_default().chunks(region.row_bytes()).enumerate() {
                bytes[(region.row(y) - block.span.start) as usize..][..row.len()]
                    .copy_from_slice(row);
            }
        }
        // SAFETY: the destination was just allocated for them.
        unsafe { memory.copy(start, bytes.as_ptr() as u64, length)? };
        memory.wait()?;
        block.move_to(start, &mut placed);
    }
    Ok(placed)
}
