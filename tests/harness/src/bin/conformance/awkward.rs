//! Makes a call as an awkward caller would.

use anyhow::{Result, ensure};
use rnpp_catalog::Signature;
use rnpp_harness::call::{Case, Outcome, Scratch, Staged};
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::memory::{Device, Memory};

/// Runs a case on dirty scratch at any address, and then again, awkwardly, on the scratch that the
/// first call left. Both must give the same bits.
pub fn twice(
    turn: usize,
    npp: &Npp,
    signature: &Signature,
    case: &Case,
    device: &mut Device,
) -> Result<Outcome> {
    device.clear();
    let staged = Staged::new(npp, signature, case, Scratch::awkward(turn), device)?;
    let first = staged.run(device)?;
    staged.wipe_outputs(device)?;
    let again = staged.collect(call(turn, device, &staged)?, device)?;
    ensure!(again == first, "a second call gave other bits");
    Ok(first)
}

/// By turns, the second replay of a captured call, and a call whose context has zeros or rubbish
/// in every field but the stream.
fn call(turn: usize, device: &Device, staged: &Staged) -> Result<i32> {
    let stream = &device.stream;
    if turn.is_multiple_of(3) {
        let (graph, status) =
            stream.capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, || staged.call(&stream.context))?;
        graph.launch(stream)?;
        staged.wipe_outputs(device)?;
        graph.launch(stream)?;
        return stream.wait().map(|()| status);
    }
    let fill = if turn % 3 == 1 { 0u8 } else { 0xcd };
    // SAFETY: a context holds only integers.
    let unset: Context = unsafe { std::mem::transmute([fill; size_of::<Context>()]) };
    Ok(staged.call(&Context { stream: stream.context.stream, ..unset }))
}
