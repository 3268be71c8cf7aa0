//! The order of work on a GPU, and the lifetime of its buffers.

use crate::random;
use crate::refusals::refused;
use rnpp::ErrorKind::{InvalidArgument, Unsupported};
use rnpp::cudarc::driver::{CudaContext, CudaStream, sys};
use rnpp::signal::{self, Operand};
use rnpp::{Image, Result, Signal};
use std::sync::Arc;
use std::thread;

const LONG: usize = 1 << 25;

/// Queues some milliseconds of work.
fn delay(stream: &Arc<CudaStream>) -> Result<()> {
    let mut buffer = stream.alloc_zeros::<f64>(LONG)?;
    (0..200).try_for_each(|_| signal::atan(Operand::InPlace, &mut buffer))
}

/// The source is dropped, and its memory reused, while the kernel that reads it is still queued on
/// a stream that has been dropped too.
#[test]
#[ignore = "it needs a GPU"]
fn a_dropped_buffer_outlives_its_kernels() -> Result<()> {
    let context = CudaContext::new(0)?;
    for own in [context.default_stream(), context.per_thread_stream()] {
        let (mut source, mut copy) = (own.alloc_zeros::<f32>(LONG)?, own.alloc_zeros::<f32>(LONG)?);
        signal::copy(1.0, &mut source)?;
        let other = context.new_stream()?;
        delay(&other)?;
        signal::copy(Signal::from(&source).on(&other), &mut copy)?;
        drop(other);
        drop(source);
        let _reused = own.alloc_zeros::<f32>(LONG)?;
        context.synchronize()?;
        assert_eq!(rnpp::min_max(&copy).get()?, [[1.0]; 2]);
    }
    Ok(())
}

#[test]
#[ignore = "it needs a GPU"]
fn a_call_follows_the_streams_of_its_buffers() -> Result<()> {
    let context = CudaContext::new(0)?;
    // SAFETY: this test relies on rnpp alone to order the streams.
    unsafe { context.disable_event_tracking() };
    let (own, other) = (context.new_stream()?, context.new_stream()?);
    let mut buffer = own.alloc_zeros::<i32>(1000)?;
    delay(&own)?;
    signal::copy(3, &mut buffer)?;
    assert_eq!(rnpp::min_max(Image::from(&buffer).on(&other)).get()?, [[3]; 2]);
    Ok(())
}

#[test]
#[ignore = "it needs a GPU"]
fn threads_share_streams_but_not_scratch() -> Result<()> {
    let context = CudaContext::new(0)?;
    let shared = context.new_stream()?;
    let work = |seed: u64| -> Result<()> {
        let values = [seed, seed + 100].map(|seed| random::<u8>(256 * 256, seed));
        let image = |index: usize| Image::<u8>::new(&values[index], 256, 256);
        let right = rnpp::npp_ssim(image(0)?, image(1)?).get()?[0];
        for turn in 0..60 {
            let stream = match turn % 3 {
                0 => shared.clone(),
                1 => context.per_thread_stream(),
                _ => context.new_stream()?,
            };
            let (a, b) = (stream.clone_htod(&values[0])?, stream.clone_htod(&values[1])?);
            let [got] =
                rnpp::npp_ssim(Image::new(&a, 256, 256)?, Image::new(&b, 256, 256)?).get()?;
            assert!((got - right).abs() < 1e-4, "{got} is not {right}");
        }
        Ok(())
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|seed| scope.spawn(move || work(seed))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
#[ignore = "it needs a GPU"]
fn mixed_places_split_pixels_and_capture_are_refused() -> Result<()> {
    let stream = CudaContext::new(0)?.new_stream()?;
    let (mut buffer, mut on_host) = (stream.alloc_zeros::<u8>(16)?, [0u8; 16]);
    refused(signal::copy(&buffer, &mut on_host), InvalidArgument, "on the host");
    refused(signal::copy(&on_host, &mut buffer), InvalidArgument, "on the host");
    let odd = buffer.slice(1..);
    refused(rnpp::sum(Image::<u8, 4>::new(&odd, 3, 1)?).get(), InvalidArgument, "whole pixels");
    assert_eq!(rnpp::sum(Image::<u8, 3>::new(&odd, 3, 1)?).get()?, [0.0; 3]);

    stream.begin_capture(sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED)?;
    let captured = signal::copy(1, &mut buffer);
    let mut graph = std::ptr::null_mut();
    // SAFETY: the stream is being captured, and the call writes one handle.
    unsafe { sys::cuStreamEndCapture(stream.cu_stream(), &mut graph).result()? };
    refused(captured, Unsupported, "graph");
    Ok(())
}
