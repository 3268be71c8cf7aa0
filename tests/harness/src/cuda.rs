//! The little of the CUDA driver that the tests and the benchmark need.

use crate::library::Context;
use anyhow::Result;
pub use cudarc::driver::sys;
use std::ptr::null_mut;
use sys::CUdevice_attribute::*;
use sys::*;

/// Calls the driver inside an `unsafe` block, and returns early with its error.
#[macro_export]
macro_rules! cu {
    ($name:ident($($argument:expr),* $(,)?)) => {
        anyhow::Context::context($crate::cuda::sys::$name($($argument),*).result(), stringify!($name))?
    };
}

/// The first GPU, with its primary context.
pub struct Gpu {
    primary: usize,
    pub name: String,
    template: Context,
}

impl Gpu {
    /// `None` on a machine without a driver or without a device.
    pub fn open() -> Result<Option<Gpu>> {
        // SAFETY: the driver is asked for before it is called, and each call writes one value.
        unsafe {
            if !is_culib_present() || cuInit(0) == CUresult::CUDA_ERROR_NO_DEVICE {
                return Ok(None);
            }
            let mut primary = null_mut();
            cu!(cuDevicePrimaryCtxRetain(&mut primary, 0));
            let get = |attribute| cudarc::driver::result::device::get_attribute(0, attribute);
            let template = Context {
                multiprocessors: get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
                threads_per_multiprocessor: get(
                    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
                )?,
                threads_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
                shared_bytes_per_block: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?
                    as usize,
                capability: [
                    get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                    get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
                ],
                ..Context::default()
            };
            let name = cudarc::driver::result::device::get_name(0)?;
            Ok(Some(Gpu { primary: primary as usize, name, template }))
        }
    }

    /// Makes the primary context current on this thread.
    pub fn bind(&self) -> Result<()> {
        // SAFETY: the context is retained for the life of the process.
        unsafe { cu!(cuCtxSetCurrent(self.primary as CUcontext)) };
        Ok(())
    }

    /// A new non-blocking stream in the current context.
    pub fn stream(&self) -> Result<Stream> {
        let (mut handle, flags) = (null_mut(), CUstream_flags::CU_STREAM_NON_BLOCKING as u32);
        // SAFETY: it writes one handle.
        unsafe { cu!(cuStreamCreate(&mut handle, flags)) };
        Ok(Stream {
            context: Context { stream: handle as usize, stream_flags: flags, ..self.template },
        })
    }

    /// One of the streams that need no creating: [`Stream::NULL`] or [`Stream::PER_THREAD`].
    pub fn default_stream(&self, handle: usize) -> Stream {
        Stream { context: Context { stream: handle, ..self.template } }
    }
}

pub struct Stream {
    /// Filled in whole, as NVIDIA's NPP needs it.
    pub context: Context,
}

impl Stream {
    pub const NULL: usize = 0;
    pub const PER_THREAD: usize = 2;

    pub fn handle(&self) -> CUstream {
        self.context.stream as CUstream
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the stream is live.
        unsafe { cu!(cuStreamSynchronize(self.handle())) };
        Ok(())
    }

    pub fn is_idle(&self) -> bool {
        // SAFETY: the stream is live.
        unsafe { cuStreamQuery(self.handle()) == CUresult::CUDA_SUCCESS }
    }

    /// Records what `work` enqueues on this stream, without running it.
    pub fn capture<T>(
        &self,
        mode: CUstreamCaptureMode,
        work: impl FnOnce() -> T,
    ) -> Result<(Graph, T)> {
        self.capture_clones(mode, work).map(|([graph], value)| (graph, value))
    }

    /// The same, but instantiates the graph `N` times, so that its replays can overlap.
    pub fn capture_clones<const N: usize, T>(
        &self,
        mode: CUstreamCaptureMode,
        work: impl FnOnce() -> T,
    ) -> Result<([Graph; N], T)> {
        let (mut graph, mut clones) = (null_mut(), [null_mut(); N]);
        // SAFETY: the stream is live, and each call writes at most one handle.
        unsafe {
            cu!(cuStreamBeginCapture_v2(self.handle(), mode));
            let value = work();
            cu!(cuStreamEndCapture(self.handle(), &mut graph));
            for clone in &mut clones {
                cu!(cuGraphInstantiateWithFlags(clone, graph, 0));
            }
            cu!(cuGraphDestroy(graph));
            Ok((clones.map(Graph), value))
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.context.stream > Stream::PER_THREAD {
            // SAFETY: this value owns the stream.
            unsafe { cuStreamDestroy_v2(self.handle()) };
        }
    }
}

pub struct Graph(CUgraphExec);

impl Graph {
    pub fn launch(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are live.
        unsafe { cu!(cuGraphLaunch(self.0, stream.handle())) };
        Ok(())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: this value owns the graph.
        unsafe { cuGraphExecDestroy(self.0) };
    }
}

/// Device memory of the current context.
pub struct Allocation {
    pub address: u64,
    pub bytes: usize,
    is_pinned: bool,
}

impl Allocation {
    pub fn new(bytes: usize) -> Result<Allocation> {
        let mut address = 0;
        // SAFETY: it writes one address.
        unsafe { cu!(cuMemAlloc_v2(&mut address, bytes.max(1))) };
        Ok(Allocation { address, bytes, is_pinned: false })
    }

    pub fn managed(bytes: usize) -> Result<Allocation> {
        let mut address = 0;
        // SAFETY: it writes one address.
        unsafe { cu!(cuMemAllocManaged(&mut address, bytes, 1)) };
        Ok(Allocation { address, bytes, is_pinned: false })
    }

    /// Host memory that the GPU can use.
    pub fn pinned(bytes: usize) -> Result<Allocation> {
        let mut address = null_mut();
        // SAFETY: it writes one address.
        unsafe { cu!(cuMemAllocHost_v2(&mut address, bytes)) };
        Ok(Allocation { address: address as u64, bytes, is_pinned: true })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: this value owns the memory.
        unsafe {
            if self.is_pinned {
                cuMemFreeHost(self.address as *mut _)
            } else {
                cuMemFree_v2(self.address)
            }
        };
    }
}
