//! The libraries and the GPU that the tests share.

use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Abi, Domain, Signature};
use rnpp_harness::call::{Case, Outcome, Scratch, Staged, Values};
use rnpp_harness::cuda::{Gpu, Stream};
use rnpp_harness::library::{self, Npp};
use rnpp_harness::memory::{Device, Host, Memory};
use std::collections::BTreeMap;
use std::env;
use std::sync::{Mutex, OnceLock};

pub struct World {
    /// rnpp on its host backend.
    pub host: Npp,
    /// The GPU, and rnpp on it.
    gpu: Option<(Gpu, Npp)>,
    nvidia: Option<Npp>,
    tally: Mutex<BTreeMap<String, usize>>,
}

/// A library, with memory that it can use.
pub struct Backend<'a> {
    pub world: &'a World,
    pub npp: &'a Npp,
    pub memory: Box<dyn Memory>,
}

static ABI: OnceLock<Abi> = OnceLock::new();

/// The ABI of the library under test, for the models of what differs between releases.
pub fn abi() -> Abi {
    *ABI.get().expect("the world is made first")
}

/// Each copy of the library reads the variable once, at its first call.
fn rnpp_on(backend: &str) -> Result<Npp> {
    // SAFETY: the world is made before any other thread starts.
    unsafe { env::set_var("RNPP_BACKEND", backend) };
    let npp = Npp::fresh_rnpp()?;
    npp.text("rnppGetBackendName")?;
    Ok(npp)
}

impl World {
    /// Call this before any thread starts.
    pub fn new() -> Result<World> {
        let (world, cuda, gpu) = (World::without_gpu()?, rnpp_on("")?, Gpu::open()?);
        let chosen = cuda.text("rnppGetBackendName")?;
        ensure!((chosen == "cuda") == gpu.is_some(), "rnpp chose the {chosen} backend");
        Ok(World { gpu: gpu.map(|gpu| (gpu, cuda)), ..world })
    }

    /// The same without a call to the driver. It leaves `RNPP_BACKEND` set to `host`.
    pub fn without_gpu() -> Result<World> {
        let host = rnpp_on("host")?;
        ensure!(host.text("rnppGetBackendName")? == "host", "rnpp ignored RNPP_BACKEND=host");
        ABI.get_or_init(|| host.abi);
        let load =
            |folder: std::path::PathBuf| Npp::nvidia(&folder, &[Domain::Signal, Domain::Image]);
        let nvidia = library::nvidia_folder().map(load).transpose()?;
        Ok(World { host, gpu: None, nvidia, tally: Mutex::default() })
    }

    pub fn has_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// The GPU, with its primary context made current, and rnpp on it.
    pub fn gpu(&self) -> Result<(&Gpu, &Npp)> {
        let (gpu, npp) = self.gpu.as_ref().context("this needs a GPU")?;
        gpu.bind()?;
        Ok((gpu, npp))
    }

    /// rnpp on the GPU, with no change of context.
    pub fn gpu_library(&self) -> Result<&Npp> {
        Ok(&self.gpu.as_ref().context("this needs a GPU")?.1)
    }

    pub fn nvidia(&self) -> Result<&Npp> {
        self.nvidia.as_ref().context("this needs NVIDIA's NPP: set NPP_LIBRARY_DIR")
    }

    pub fn nvidia_has(&self, signature: &Signature) -> bool {
        self.nvidia().is_ok_and(|npp| npp.has(signature))
    }

    pub fn on_host(&self) -> Backend<'_> {
        Backend { world: self, npp: &self.host, memory: Box::<Host>::default() }
    }

    pub fn on_gpu(&self) -> Result<Backend<'_>> {
        let (gpu, npp) = self.gpu()?;
        Ok(Backend { world: self, npp, memory: Box::new(Device::new(gpu.stream()?)?) })
    }

    pub fn on_nvidia(&self) -> Result<Backend<'_>> {
        Ok(Backend { npp: self.nvidia()?, ..self.on_gpu()? })
    }

    pub fn on_nvidia_s_null_stream(&self) -> Result<Backend<'_>> {
        let memory = Box::new(Device::new(self.gpu()?.0.default_stream(Stream::NULL))?);
        Ok(Backend { world: self, npp: self.nvidia()?, memory })
    }

    /// Counts one comparison for the summary.
    pub fn count(&self, what: &str) {
        self.count_many(what, 1);
    }

    pub fn count_many(&self, what: &str, count: usize) {
        *self.tally.lock().unwrap().entry(what.into()).or_default() += count;
    }

    pub fn summary(&self) -> String {
        let gpu = self.gpu.as_ref().map_or("no GPU", |(gpu, _)| &gpu.name);
        let nvidia = self.nvidia.as_ref().map_or("no NPP of NVIDIA's", |npp| &npp.label);
        let tally = self.tally.lock().unwrap();
        let counts: String =
            tally.iter().map(|(what, count)| format!("\n{count:>9} {what}")).collect();
        format!("rnpp for {}, {gpu}, {nvidia}{counts}", self.host.abi.name)
    }
}

impl Backend<'_> {
    /// Ends the life of whatever was staged before, and stages a call.
    pub fn stage(&mut self, signature: &Signature, case: &Case) -> Result<Staged> {
        self.memory.clear();
        Staged::new(self.npp, signature, case, Scratch::default(), &mut *self.memory)
    }

    /// The outputs of a call that must succeed.
    pub fn outputs(&mut self, signature: &Signature, case: &Case) -> Result<Vec<Values>> {
        let Outcome { status, outputs } = self.stage(signature, case)?.run(&*self.memory)?;
        ensure!(status == 0, "{} returned {status}", self.npp.label);
        Ok(outputs)
    }
}

/// Fails with every one of `failures`, cut short if there are many.
pub fn report(failures: Vec<String>) -> Result<()> {
    let shown = failures[..failures.len().min(6)].join("\n");
    ensure!(failures.is_empty(), "{} cases failed:\n{shown}", failures.len());
    Ok(())
}
