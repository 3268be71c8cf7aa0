//! Makes a call as an awkward caller would.

use anyhow::Result;
use rnpp_harness::cuda::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
use rnpp_harness::library::Context;
use rnpp_harness::memory::Device;

/// By turns, the second replay of a captured call, and a call whose context has zeros or rubbish
/// in every field but the stream. `wipe` puts the outputs back between replays.
pub fn call(
    turn: usize,
    device: &Device,
    call: impl Fn(&Context) -> i32,
    wipe: impl Fn() -> Result<()>,
) -> Result<i32> {
    let stream = &device.stream;
    if turn.is_multiple_of(3) {
        let (graph, status) =
            stream.capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL, || call(&stream.context))?;
        graph.launch(stream)?;
        wipe()?;
        graph.launch(stream)?;
        return stream.wait().map(|()| status);
    }
    let fill = if turn % 3 == 1 { 0u8 } else { 0xcd };
    // SAFETY: a context holds only integers.
    let unset: Context = unsafe { std::mem::transmute([fill; size_of::<Context>()]) };
    Ok(call(&Context { stream: stream.context.stream, ..unset }))
}
