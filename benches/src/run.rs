//! Measures each function on each shape.

use crate::baselines::{Baselines, CubCall};
use crate::results::Measurement;
use crate::shapes::{self, Shape};
use crate::timing::{Call, Mode, Timer};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role};
use rnpp_harness::cuda::{Allocation, Gpu, Stream};
use rnpp_harness::library::{self, Npp};
use std::cell::RefCell;
use std::io;
use std::path::PathBuf;

/// Inputs rotate through a pool of this size. Shapes that do not fit it twice are left out.
const POOL_BYTES: u64 = 9 << 30;
const SCRATCH_BYTES: usize = 1 << 30;
/// More than any GPU's cache.
const FLUSH_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Time only the functions whose name contains one of these.
    names: Vec<String>,
    /// Time only the shapes whose name contains this, such as 1920x1080 or 2^20.
    #[arg(long)]
    shape: Vec<String>,
    /// Time only every Nth function from the Kth.
    #[arg(long, value_name = "K/N", env = "SHARD", default_value = "1/1", value_parser = rnpp_harness::Shard::parse)]
    shard: rnpp_harness::Shard,
    /// Also time another build of librnpp.so, for tuning.
    #[arg(long, value_name = "LIBRARY")]
    rival: Vec<PathBuf>,
    /// Leave out the timings with a wait and in a graph.
    #[arg(long)]
    queued_only: bool,
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
}

struct Bench {
    stream: Stream,
    baselines: Baselines,
    /// Each with its name in the results.
    libraries: Vec<(String, Npp)>,
    pool: Allocation,
    scratch: Allocation,
    outputs: Allocation,
}

pub fn run(options: &Options) -> Result<()> {
    let gpu = Gpu::open()?.context("the benchmark needs a GPU")?;
    gpu.bind()?;
    let folder = library::nvidia_folder()
        .context("the benchmark needs NVIDIA's NPP: set NPP_LIBRARY_DIR")?;
    let mut libraries = vec![
        ("rnpp".into(), Npp::rnpp(&library::rnpp_path()?)?),
        ("npp".into(), Npp::nvidia(&folder, &[Domain::Signal, Domain::Image])?),
    ];
    println!("# {}, {}", gpu.name, libraries[1].1.label);
    for path in &options.rival {
        libraries.push((path.display().to_string(), Npp::rnpp(path)?));
    }
    let bench = Bench {
        stream: gpu.stream()?,
        baselines: Baselines::load()?,
        libraries,
        pool: Allocation::new(POOL_BYTES as usize)?,
        scratch: Allocation::new(SCRATCH_BYTES)?,
        outputs: Allocation::new(4096)?,
    };
    let whole = Shape { name: String::new(), width: FLUSH_BYTES, height: 1, padded: false };
    let timer = Timer::new(&bench.stream, bench.floor(&whole, 1, 0, |_| bench.scratch.address))?;

    let wanted = |parts: &[String], name: &str| {
        parts.is_empty() || parts.iter().any(|part| name.contains(part))
    };
    let rows =
        rnpp_catalog::reductions().into_iter().filter(|row| wanted(&options.names, &row.name));
    let (mut results, mut filled_for) = (csv::Writer::from_writer(io::stdout()), None);
    for row in options.shard.pick(rows) {
        if filled_for.replace(row.element()) != Some(row.element()) {
            // SAFETY: this is the pool, whole.
            unsafe {
                bench.baselines.fill(
                    bench.pool.address,
                    POOL_BYTES,
                    row.element(),
                    &bench.stream,
                )?
            };
        }
        for shape in shapes::of(&row).iter().filter(|shape| wanted(&options.shape, &shape.name)) {
            let measured = bench.measure(&timer, &row, shape, options);
            for line in measured.with_context(|| format!("{} on {}", row.name, shape.name))? {
                results.serialize(line)?;
            }
            results.flush()?;
        }
    }
    Ok(())
}

impl Bench {
    fn measure(
        &self,
        timer: &Timer,
        row: &Reduction,
        shape: &Shape,
        options: &Options,
    ) -> Result<Vec<Measurement>> {
        let at = shape.footprint(row.pixel_bytes());
        let buffers = POOL_BYTES / at.stride;
        if buffers < 2 {
            return Ok(Vec::new());
        }
        let buffer = move |index: u64| self.pool.address + index % buffers * at.stride;
        let source = move |index| buffer(index) + at.offset;

        let mut contenders: Vec<(&str, Call)> = Vec::new();
        for (name, npp) in &self.libraries {
            contenders.push((name, self.library_call(npp, row, shape, source)?));
        }
        if let Some(cub) = self.baselines.cub(row).filter(|_| !shape.padded) {
            let call = move |index| CubCall {
                source: source(index),
                count: shape.width * shape.height,
                result: self.outputs.address,
                scratch: self.scratch.address,
                scratch_bytes: SCRATCH_BYTES,
                stream: self.stream.context.stream,
            };
            // SAFETY: the call names a buffer of the pool, and this benchmark's other memory.
            contenders.push(("cub", Box::new(move |index| unsafe { cub(&call(index)) })));
        }
        // The floor is the better of a block for each tile and a grid that stays resident.
        for most_blocks in [0, 8 * self.stream.context.multiprocessors as u32] {
            contenders.push(("floor", self.floor(shape, row.pixel_bytes(), most_blocks, buffer)));
        }

        let calls: Vec<_> = contenders.iter().map(|(_, call)| call).collect();
        let time = |mode| timer.compare(&calls, mode, options.samples.into());
        let other = |mode| (!options.queued_only).then(|| time(mode)).transpose();
        let (queued, waited, graph) =
            (time(Mode::Queued)?, other(Mode::Waited)?, other(Mode::Graph)?);
        let mut names: Vec<_> = contenders.iter().map(|(name, _)| *name).collect();
        names.dedup();
        let line = |name: &str| {
            let best = |times: &Vec<f64>| {
                let own = contenders.iter().zip(times).filter(|((other, _), _)| *other == name);
                (own.map(|(_, &time)| time).fold(f64::INFINITY, f64::min) * 100.0).round() / 100.0
            };
            Measurement {
                function: row.name.clone(),
                shape: shape.name.clone(),
                bytes: at.row_bytes * shape.height,
                contender: name.into(),
                queued: best(&queued),
                waited: waited.as_ref().map(best),
                graph: graph.as_ref().map(best),
            }
        };
        Ok(names.into_iter().map(line).collect())
    }

    fn floor<'a>(
        &'a self,
        shape: &Shape,
        pixel_bytes: usize,
        most_blocks: u32,
        buffer: impl Fn(u64) -> u64 + 'a,
    ) -> Call<'a> {
        let (at, rows, spare) = (shape.footprint(pixel_bytes), shape.height, self.outputs.address);
        // SAFETY: each buffer has room for the shape.
        Box::new(move |index| unsafe {
            self.baselines.floor(buffer(index), &at, rows, most_blocks, spare, &self.stream)
        })
    }

    fn library_call<'a>(
        &'a self,
        npp: &Npp,
        row: &Reduction,
        shape: &Shape,
        source: impl Fn(u64) -> u64 + 'a,
    ) -> Result<Call<'a>> {
        let (function, context) =
            (npp.function(&format!("{}_Ctx", row.name))?, &self.stream.context);
        let extent = npp.extent(row.domain(), shape.width as i64, shape.height as i64);
        ensure!(
            npp.scratch_bytes(row, extent, context)? <= SCRATCH_BYTES,
            "{} needs more scratch",
            npp.label
        );
        let word = |(index, param): (usize, &rnpp_catalog::Param)| match param.role {
            Role::Source(_) | Role::ScaleFactor => 0,
            Role::Step => shape.footprint(row.pixel_bytes()).step,
            Role::Roi | Role::Length => extent,
            Role::Output(_) => self.outputs.address + 256 * index as u64,
            Role::Scratch => self.scratch.address,
        };
        let words = RefCell::new(row.params.iter().enumerate().map(word).collect::<Vec<_>>());
        Ok(Box::new(move |index| {
            let mut words = words.borrow_mut();
            words[0] = source(index);
            // SAFETY: the words follow the row, and name this benchmark's memory.
            unsafe { function.status(&words, Some(context)) }
        }))
    }
}
