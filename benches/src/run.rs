//! Measures each function on each shape.

use crate::bench::{self, Bench};
use crate::results::Measurement;
use crate::timing::{Call, Mode, Timer};
use crate::{floor, kinds};
use anyhow::{Context, Result, ensure};
use kinds::{Shapes, Timed};
use rnpp_catalog::Domain;
use rnpp_harness::library::{self, Npp};
use std::io;
use std::path::PathBuf;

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

pub fn run(options: &Options) -> Result<()> {
    let folder = library::nvidia_folder()
        .context("the benchmark needs NVIDIA's NPP: set NPP_LIBRARY_DIR")?;
    let mut libraries = vec![
        ("rnpp".into(), Npp::rnpp(&library::rnpp_path()?)?),
        ("npp".into(), Npp::nvidia(&folder, &[Domain::Signal, Domain::Image])?),
    ];
    let label = libraries[1].1.label.clone();
    for path in &options.rival {
        libraries.push((path.display().to_string(), Npp::rnpp(path)?));
    }
    libraries.push((bench::CUB.into(), Npp::imitation(&floor::baselines()?, "CUB")?));
    let bench = Bench::new(libraries)?;
    println!("# {}, {label}", bench.card);

    let wanted = |parts: &[String], name: &str| {
        parts.is_empty() || parts.iter().any(|part| name.contains(part))
    };
    let functions = kinds::functions(options.skew.into())
        .filter(|timed| wanted(&options.names, &timed.signature.name));
    let shapes = if options.every_shape { Shapes::Every } else { Shapes::Usual };
    let (timer, mut results) = (bench.timer()?, csv::Writer::from_writer(io::stdout()));
    let mut failures = 0;
    for Timed { signature, cases, every_way } in options.shard.pick(functions) {
        for case in cases(shapes).iter().filter(|case| wanted(&options.shape, &case.name)) {
            let subject = (&*signature.name, &*case.name, bench::traffic(case).iter().sum());
            let measured = bench.contenders(&signature, case).and_then(|contenders| {
                compare(&timer, &contenders, subject, every_way || options.every_shape, options)
            });
            // A run takes a long time, so a failed case is reported and the run continues.
            match measured {
                Ok(lines) => lines.into_iter().try_for_each(|line| results.serialize(line))?,
                Err(error) => {
                    eprintln!("{} on {}: {error:#}", signature.name, case.name);
                    failures += 1;
                }
            }
            results.flush()?;
        }
    }
    ensure!(failures == 0, "{failures} cases could not be timed");
    Ok(())
}

/// Times the contenders on one function and shape. If several have the same name, as the variants
/// of the floor do, the best of their times is reported.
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
