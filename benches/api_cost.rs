//! Prints the time of small calls on the GPU through the Rust API, and through the C exports.
//!
//! Both sides take their addresses from cudarc's buffers on every call, so each pays for cudarc's
//! events where a context tracks them. Each figure is the median of interleaved rounds.

use rnpp::cudarc::driver::{CudaContext, CudaStream, DevicePtr, DevicePtrMut};
use rnpp::{Image, Result};
use std::sync::Arc;
use std::time::Instant;

const SIDE: usize = 64;
const CALLS: usize = 200;
const ROUNDS: usize = 101;

/// `NppStreamContext`, of which only the stream is set.
#[repr(C)]
struct Context(usize, [u64; 5]);

#[repr(C)]
struct Size(i32, i32);

unsafe extern "C" {
    fn nppiMinMax_8u_C1R_Ctx(_: u64, _: i32, _: Size, _: u64, _: u64, _: u64, _: Context) -> i32;
    fn nppsAddC_32f_Ctx(_: u64, _: f32, _: u64, _: usize, _: Context) -> i32;
}

/// `call` takes whether to go through the Rust API.
fn compare(
    name: &str,
    stream: &CudaStream,
    mut call: impl FnMut(bool) -> Result<()>,
) -> Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..2 * ROUNDS {
        let start = Instant::now();
        (0..CALLS).try_for_each(|_| call(round % 2 == 1))?;
        stream.synchronize()?;
        times[round % 2].push(start.elapsed().as_secs_f64() * 1e6 / CALLS as f64);
    }
    let [c, rust] =
        times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    println!("{name:36} C {c:5.2} us, Rust {rust:5.2} us, {:+.2} us", rust - c);
    Ok(())
}

fn measure(label: &str, stream: &Arc<CudaStream>) -> Result<()> {
    let context = || Context(stream.cu_stream() as usize, [0; 5]);
    let (pixels, mut ends) = (stream.alloc_zeros::<u8>(SIDE * SIDE)?, stream.alloc_zeros::<u8>(2)?);
    let scratch_buffer = stream.alloc_zeros::<u8>(1 << 20)?;
    let scratch = scratch_buffer.device_ptr(stream).0;
    compare(&format!("min_max, {label}"), stream, |in_rust| {
        if in_rust {
            return rnpp::min_max(Image::<u8>::new(&pixels, SIDE, SIDE)?).write(&mut ends);
        }
        let ((from, _read), (to, _written)) =
            (pixels.device_ptr(stream), ends.device_ptr_mut(stream));
        let (side, size) = (SIDE as i32, Size(SIDE as i32, SIDE as i32));
        // SAFETY: the buffers have these sizes, and the scratch is more than any reduction needs.
        let status =
            unsafe { nppiMinMax_8u_C1R_Ctx(from, side, size, to, to + 1, scratch, context()) };
        assert_eq!(status, 0);
        Ok(())
    })?;
    let (source, mut sums) = (stream.alloc_zeros::<f32>(SIDE)?, stream.alloc_zeros::<f32>(SIDE)?);
    compare(&format!("add, {label}"), stream, |in_rust| {
        if in_rust {
            return rnpp::signal::add(&source, 1.0, &mut sums);
        }
        let ((from, _read), (to, _written)) =
            (source.device_ptr(stream), sums.device_ptr_mut(stream));
        // SAFETY: both buffers have this length.
        assert_eq!(unsafe { nppsAddC_32f_Ctx(from, 1.0, to, SIDE, context()) }, 0);
        Ok(())
    })
}

fn main() -> Result<()> {
    let context = CudaContext::new(0)?;
    println!("{}", context.name()?);
    measure("default stream", &context.default_stream())?;
    measure("created stream", &context.new_stream()?)
}
