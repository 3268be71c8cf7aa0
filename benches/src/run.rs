//! Measures each function on each shape.

use crate::baselines::{Baselines, CubCall};
use crate::results::Measurement;
use crate::shapes::{self, Rows, Shape};
use crate::timing::{Call, MOST_CALLS, Mode, Timer};
use crate::{cases, kinds};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Domain, Reduction};
use rnpp_harness::arguments::{Arguments, Places};
use rnpp_harness::cuda::{Allocation, Gpu, Stream};
use rnpp_harness::input::Scalars;
use rnpp_harness::library::{self, Npp};
use std::io;
use std::path::PathBuf;

/// Inputs rotate through a pool of this size. Shapes that do not fit it twice are left out.
pub const POOL_BYTES: u64 = 9 << 30;
pub const SCRATCH_BYTES: usize = 8 << 30;
/// More than any GPU's cache.
pub const FLUSH_BYTES: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Options {
    /// Time only the functions whose name contains one of these.
    names: Vec<String>,
    /// Time only the shapes whose name contains this, such as 1920x1080 or 2^20.
    #[arg(long)]
    shape: Vec<String>,
    /// Time every function on every shape, which takes far longer.
    #[arg(long)]
    every_shape: bool,
    /// Start a second source and a mask this many pixels out of the first source's alignment.
    #[arg(long, default_value_t = 0)]
    skew: u8,
    /// Time only every Nth function from the Kth.
    #[arg(long, value_name = "K/N", env = "SHARD", default_value = "1/1", value_parser = rnpp_harness::Shard::parse)]
    shard: rnpp_harness::Shard,
    /// Also time another build of librnpp.so, for tuning.
    #[arg(long, value_name = "LIBRARY")]
    rival: Vec<PathBuf>,
    /// Leave out the timings with a wait and in a graph, which only the functions that are timed
    /// on every shape get.
    #[arg(long)]
    queued_only: bool,
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    samples: u16,
}

pub struct Bench {
    pub stream: Stream,
    baselines: Baselines,
    /// Each with its name in the results.
    pub libraries: Vec<(String, Npp)>,
    /// CUB's way to some functions, under NPP's symbols.
    pub cub: Npp,
    pub pool: Allocation,
    pub scratch: Allocation,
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
        cub: Npp::imitation(&Baselines::path()?, "CUB")?,
        pool: Allocation::new(POOL_BYTES as usize)?,
        scratch: Allocation::new(SCRATCH_BYTES)?,
        outputs: Allocation::new(4096)?,
    };
    let flush = Rows { origin: bench.scratch.address, row_bytes: FLUSH_BYTES, step: 0, rows: 1 };
    let timer = Timer::new(&bench.stream, bench.floor(vec![vec![flush]], 0))?;

    let wanted = |parts: &[String], name: &str| {
        parts.is_empty() || parts.iter().any(|part| name.contains(part))
    };
    let rows =
        rnpp_catalog::reductions().into_iter().filter(|row| wanted(&options.names, &row.name));
    let (mut results, mut filled_for) = (csv::Writer::from_writer(io::stdout()), None);
    let mut failures = 0;
    // A run is long, so it goes on past a case that fails.
    let mut write =
        |function: &str, shape: &str, measured: Result<Vec<Measurement>>| -> Result<()> {
            let lines = measured.unwrap_or_else(|error| {
                eprintln!("{function} on {shape}: {error:#}");
                failures += 1;
                Vec::new()
            });
            lines.into_iter().try_for_each(|line| results.serialize(line))?;
            Ok(results.flush()?)
        };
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
        for shape in shapes::of(&row, options.every_shape)
            .iter()
            .filter(|shape| wanted(&options.shape, &shape.name))
        {
            let measured = bench.measure(&timer, &row, shape, options);
            write(&row.name, &shape.name, measured)?;
        }
    }
    let others = kinds::functions().filter(|timed| wanted(&options.names, &timed.signature.name));
    for kinds::Timed { signature, cases } in options.shard.pick(others) {
        for case in
            cases(options.every_shape).iter().filter(|case| wanted(&options.shape, &case.name))
        {
            let subject = (&*signature.name, &*case.name, cases::traffic(case).iter().sum());
            let measured = bench.on_case(&signature, case).and_then(|contenders| {
                compare(&timer, &contenders, subject, options.every_shape, options)
            });
            write(&signature.name, &case.name, measured)?;
        }
    }
    ensure!(failures == 0, "{failures} cases could not be timed");
    Ok(())
}

/// Times the contenders on one function and shape. Those of one name count with their best time.
fn compare(
    timer: &Timer,
    contenders: &[(&str, Call)],
    (function, shape, bytes): (&str, &str, u64),
    every_way: bool,
    options: &Options,
) -> Result<Vec<Measurement>> {
    let calls: Vec<_> = contenders.iter().map(|(_, call)| call).collect();
    let time = |mode| timer.compare(&calls, mode, options.samples.into());
    let every_way = !options.queued_only && every_way;
    let other = |mode| every_way.then(|| time(mode)).transpose();
    let (queued, waited, graph) = (time(Mode::Queued)?, other(Mode::Waited)?, other(Mode::Graph)?);
    let mut names: Vec<_> = contenders.iter().map(|(name, _)| *name).collect();
    names.dedup();
    let line = |name: &str| {
        let best = |times: &Vec<f64>| {
            let own = contenders.iter().zip(times).filter(|((other, _), _)| *other == name);
            (own.map(|(_, &time)| time).fold(f64::INFINITY, f64::min) * 100.0).round() / 100.0
        };
        Measurement {
            function: function.into(),
            shape: shape.into(),
            bytes,
            contender: name.into(),
            queued: best(&queued),
            waited: waited.as_ref().map(best),
            graph: graph.as_ref().map(best),
        }
    };
    Ok(names.into_iter().map(line).collect())
}

impl Bench {
    fn measure(
        &self,
        timer: &Timer,
        row: &Reduction,
        shape: &Shape,
        options: &Options,
    ) -> Result<Vec<Measurement>> {
        let (planes, stride) = shape.lay_out(row, options.skew.into());
        let in_buffer = |index: u64| {
            let moved = |plane: &Rows| Rows {
                origin: self.pool.address + index * stride + plane.origin,
                ..*plane
            };
            planes.iter().map(moved).collect()
        };
        let buffers: Vec<Vec<Rows>> =
            (0..(POOL_BYTES / stride).min(MOST_CALLS)).map(in_buffer).collect();
        if buffers.len() < 2 {
            return Ok(Vec::new());
        }

        let mut contenders: Vec<(&str, Call)> = Vec::new();
        for (name, npp) in &self.libraries {
            contenders.push((name, self.library_call(npp, row, shape, &buffers)?));
        }
        if let Some(cub) =
            self.baselines.cub(row).filter(|_| !shape.padded && rnpp_harness::is_core(row))
        {
            let buffers = &buffers;
            let call = move |index: usize| CubCall {
                source: buffers[index % buffers.len()][0].origin,
                count: shape.width * shape.height,
                result: self.outputs.address,
                scratch: self.scratch.address,
                scratch_bytes: SCRATCH_BYTES,
                stream: self.stream.context.stream,
            };
            // SAFETY: the call names a buffer of the pool, and this benchmark's other memory.
            contenders.push(("cub", Box::new(move |index| unsafe { cub(&call(index)) })));
        }
        contenders.extend(self.floors(buffers.clone()));
        let bytes = planes.iter().map(|plane| plane.row_bytes * plane.rows).sum();
        let every_way = options.every_shape || rnpp_harness::is_core(row);
        compare(timer, &contenders, (&row.name, &shape.name, bytes), every_way, options)
    }

    /// The floor is the better of a block for each tile and a grid that stays resident.
    pub fn floors(&self, buffers: Vec<Vec<Rows>>) -> [(&str, Call<'_>); 2] {
        let resident = 8 * self.stream.context.multiprocessors as u32;
        [0, resident].map(|most_blocks| ("floor", self.floor(buffers.clone(), most_blocks)))
    }

    fn floor(&self, mut buffers: Vec<Vec<Rows>>, most_blocks: u32) -> Call<'_> {
        buffers.iter_mut().flatten().for_each(|plane| *plane = plane.joined());
        Box::new(move |index| {
            let planes = &buffers[index % buffers.len()];
            // SAFETY: the planes are this benchmark's memory.
            unsafe { self.baselines.floor(planes, most_blocks, self.outputs.address, &self.stream) }
        })
    }

    fn library_call(
        &self,
        npp: &Npp,
        row: &Reduction,
        shape: &Shape,
        buffers: &[Vec<Rows>],
    ) -> Result<Call<'_>> {
        let (function, mut context) = (npp.reduction(row, false)?, self.stream.context);
        // It waits for its own work there, so the events still enclose all but its last kernel.
        if npp.is_nvidia() && rnpp_harness::needs_null_stream(row) {
            context.stream = Stream::NULL;
        }
        let extent = npp.extent(row.domain(), shape.width as i64, shape.height as i64);
        ensure!(
            npp.scratch_bytes(row, extent, &context)? <= SCRATCH_BYTES,
            "{} needs more scratch",
            npp.label
        );
        let on_buffer = |planes: &Vec<Rows>| {
            let planes: Vec<_> =
                planes.iter().map(|plane| (plane.origin, plane.step as i32)).collect();
            let places = Places {
                planes: &planes,
                extent,
                outputs: self.outputs.address,
                scratch: self.scratch.address,
            };
            Arguments::new(row, places, &Scalars::default())
        };
        let calls: Vec<_> = buffers.iter().map(on_buffer).collect();
        // SAFETY: the arguments follow the row, and name this benchmark's memory.
        Ok(Box::new(move |index| unsafe {
            function.status(&calls[index % calls.len()].words, Some(&context))
        }))
    }
}
