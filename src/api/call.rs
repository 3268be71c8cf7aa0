//! One operation: the backend that it runs on, and the buffers that it borrows.

use super::buffer::{Memory, MemoryMut};
use super::error::{Error, ErrorKind, Result, require};
use super::foreign;
use super::image::{Shape, View};
use super::scratch::Scratch;
use crate::dispatch::{Function, Place};
use crate::gpu::{Driver, Launch, NoDriver, Stream};
use crate::heap;
use crate::job;
use cudarc::driver::{CudaStream, SyncOnDrop};
use once_cell::race::OnceBox;
use std::sync::Arc;

/// The handle of the per-thread default stream.
const PER_THREAD: usize = 2;

const MIXED: &str = "some buffers are on the host and others on a GPU";

pub struct Call<'a> {
    place: Place<'static>,
    /// It is none on the host, and for foreign memory.
    stream: Option<&'a Arc<CudaStream>>,
    foreign: Option<&'a foreign::Stream<'a>>,
    /// The streams of the buffers that belong to other streams.
    others: Vec<Arc<CudaStream>>,
    /// When these are dropped, cudarc records that the stream has used their buffers.
    uses: Vec<SyncOnDrop<'a>>,
}

fn driver() -> Result<&'static Driver> {
    static DRIVER: OnceBox<Driver> = OnceBox::new();
    let load = || heap::boxed(Driver::load().map_err(NoDriver::into_error)?);
    DRIVER.get_or_try_init(load).map_err(Error::of_job)
}

/// A buffer of the per-thread stream may be freed on another thread's stream. The legacy default
/// stream is ordered with all of those, so it takes their work, and this returns it for them.
fn substitute(stream: &CudaStream) -> Option<Arc<CudaStream>> {
    (stream.cu_stream() as usize == PER_THREAD).then(|| stream.context().default_stream())
}

impl<'a> Call<'a> {
    /// A call that runs where its first source is.
    pub fn at(first: Memory<'a>) -> Result<Call<'a>> {
        match first {
            Memory::Host(_) => Call::on(None),
            Memory::Device(_, stream) => Call::on(Some(stream)),
            Memory::Foreign(_, foreign) => {
                let stream = Stream::new(driver()?, foreign.handle as _, foreign.device);
                let place = Place::Gpu(stream.map_err(Error::of_job)?);
                Ok(Call { place, foreign: Some(foreign), ..Call::on(None)? })
            }
        }
    }

    pub fn on(stream: Option<&'a Arc<CudaStream>>) -> Result<Call<'a>> {
        let mut place = Place::Host;
        if let Some(stream) = stream {
            stream.context().bind_to_thread()?;
            let handle = substitute(stream).as_ref().unwrap_or(stream).cu_stream();
            let device = stream.context().cu_device();
            let stream = Stream::new(driver()?, handle, device).map_err(Error::of_job)?;
            if stream.is_capturing() {
                let reason = "a graph could be replayed after the buffers that it uses are freed";
                return Err(Error::new(ErrorKind::Unsupported, reason));
            }
            place = Place::Gpu(stream);
        }
        Ok(Call { place, stream, foreign: None, others: Vec::new(), uses: Vec::new() })
    }

    /// The view of a source that is not empty.
    pub fn read(&mut self, View { memory, shape }: View<'a>) -> Result<job::Image> {
        let address = match (memory, self.stream) {
            (Memory::Host(address), _) if self.is_on_host() => address,
            (Memory::Foreign(address, _), _) if self.foreign.is_some() => address,
            (Memory::Device(buffer, _), Some(stream)) => {
                self.follow(stream, buffer.owner())?;
                self.keep(buffer.address(stream))
            }
            _ => return Err(Error::new(ErrorKind::InvalidArgument, MIXED)),
        };
        self.view(address, shape)
    }

    /// The view of a destination that is not empty.
    pub fn write(&mut self, memory: MemoryMut<'a>, shape: Shape) -> Result<job::Image> {
        let address = match (memory, self.stream) {
            (MemoryMut::Host(address), _) if self.is_on_host() => address,
            (MemoryMut::Foreign(address), _) if self.foreign.is_some() => address,
            (MemoryMut::Device(buffer), Some(stream)) => {
                self.follow(stream, buffer.owner())?;
                self.keep(buffer.address(stream))
            }
            _ => return Err(Error::new(ErrorKind::InvalidArgument, MIXED)),
        };
        self.view(address, shape)
    }

    /// Working memory of at least `bytes`, in the call's place.
    pub fn scratch(&self, bytes: usize) -> Result<Scratch> {
        match (self.stream, self.foreign) {
            (Some(stream), _) => Scratch::on_device(stream, bytes),
            (_, Some(foreign)) => Scratch::borrowed(foreign, bytes),
            _ => Scratch::on_host(bytes),
        }
    }

    pub fn is_on_host(&self) -> bool {
        matches!(self.place, Place::Host)
    }

    /// Runs the jobs on the host, or enqueues them.
    ///
    /// cudarc frees a buffer in the order of the buffer's own stream. Each of those streams is made
    /// to wait for the job, so no buffer is freed under a queued kernel. cudarc's own tracking would
    /// not do: it stops once a context's last created stream is dropped.
    ///
    /// # Safety
    /// The jobs' memory comes from this call, and it has the types and sizes that `function` needs.
    pub unsafe fn run<J: Launch>(
        self,
        function: &Function<J>,
        jobs: impl IntoIterator<Item = J>,
    ) -> Result<()> {
        // SAFETY: `read`, `write` and `scratch` give only memory that is at this place. The first
        // two hold their borrows for as long as the call exists.
        let run = |job| unsafe { function.run(&job, &self.place) };
        let ran = jobs.into_iter().try_for_each(run).map_err(Error::of_job);
        let Some(stream) = self.stream else { return ran };
        // Some of a job's launches may be queued even if a later one failed.
        for other in &self.others {
            let joined = substitute(other).as_ref().unwrap_or(other).join(stream);
            joined.or_else(|_| stream.synchronize())?;
        }
        ran
    }

    /// Orders the call after the work that is queued on a buffer's own stream.
    fn follow(&mut self, stream: &Arc<CudaStream>, owner: &Arc<CudaStream>) -> Result<()> {
        if owner != stream && !self.others.contains(owner) {
            require!(owner.context() == stream.context(), "the buffers are in different contexts");
            stream.join(owner)?;
            self.others.push(owner.clone());
        }
        Ok(())
    }

    fn keep(&mut self, (address, record): (u64, SyncOnDrop<'a>)) -> usize {
        self.uses.push(record);
        address as usize
    }

    fn view(&self, address: usize, shape: Shape) -> Result<job::Image> {
        let element_bytes = shape.element.bytes();
        let (origin, step) = (address + shape.offset * element_bytes, shape.stride * element_bytes);
        let pixel_bytes = shape.channels * element_bytes;
        // The kernels load a pixel of two or four channels as one vector.
        require!(
            self.is_on_host() || shape.channels == 3 || (origin | step) % pixel_bytes == 0,
            "on a GPU, an image of {} channels and its rows must start at whole pixels",
            shape.channels
        );
        job::Image::new(origin, step as i32, pixel_bytes, shape.size()).map_err(Error::of_job)
    }
}
