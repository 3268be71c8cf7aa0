//! Measures each function on each shape.

use crate::bench::{self, Bench, CUB, FLOOR};
use crate::kinds::{self, Timed};
use crate::mode::{COLD_QUEUED, Data, MODES, Mode, Way};
use crate::results::{Case, NPP, RNPP, Times};
use crate::shape::Shape;
use crate::timing::{Effort, Timer};
use crate::{floor, table};
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use rnpp_catalog::{Domain, Kind};
use rnpp_harness::Shard;
use rnpp_harness::library::{self, Npp};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::time::Instant;
use std::{env, process};

/// The variable that tells a restarted run how many cases are done.
const DONE: &str = "BENCHMARK_CASES_DONE";

/// Chooses the functions to measure.
#[derive(clap::Args)]
pub struct Selection {
    /// Only the functions whose name contains one of these. A final $ marks the end of the name.
    names: Vec<String>,
    /// Only the functions of these kinds.
    #[arg(long, env = "KIND", value_delimiter = ',', value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)))]
    kind: Vec<String>,
    /// Only every Nth function from the Kth.
    #[arg(long, value_name = "K/N", env = "SHARD", default_value = "1/1", value_parser = Shard::parse)]
    shard: Shard,
}

impl Selection {
    pub fn functions(&self) -> Result<Vec<(Kind, Timed)>> {
        let named = kinds::functions().filter(|(kind, timed)| {
            let name = format!("{}$", timed.signature.name);
            (self.kind.is_empty() || self.kind.iter().any(|name| name == kind.name()))
                && (self.names.is_empty() || self.names.iter().any(|part| name.contains(part)))
        });
        let functions: Vec<_> = self.shard.pick(named).collect();
        ensure!(!functions.is_empty(), "no function matches");
        Ok(functions)
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Time these shapes instead of each function's own, such as 2^20, "50000 skewed",
    /// "1920x1080 roi", "640x480 with 16x3", "256x256 times 64" or "640x480 constant fine".
    #[arg(long, value_delimiter = ',', value_parser = str::parse::<Shape>)]
    shape: Vec<Shape>,
    /// Give each function all of the extra shapes, instead of its share of them.
    #[arg(long, conflicts_with = "shape")]
    every_shape: bool,
    /// Time only on this data.
    #[arg(long, value_delimiter = ',')]
    data: Vec<Data>,
    /// Time only in these ways.
    #[arg(long, value_delimiter = ',')]
    way: Vec<Way>,
    /// Also time another build of librnpp.so, for tuning.
    #[arg(long, value_name = "LIBRARY", conflicts_with = "csv")]
    rival: Vec<PathBuf>,
    /// Time every function as closely as the core reductions: with longer samples and more of them,
    /// and beside the floor in every way.
    #[arg(long)]
    close: bool,
    /// The number of samples in a first measurement, instead of 3, or 5 for a close one.
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    samples: Option<u16>,
    /// Print only the cases in which rnpp is clearly slower than NPP, and the summary.
    #[arg(long, conflicts_with = "csv")]
    slower: bool,
    /// Print CSV. The functions then come in a random order, so that a run which is cut short is
    /// still a fair sample.
    #[arg(long)]
    csv: bool,
    /// Stop after this many seconds.
    #[arg(long)]
    seconds: Option<u64>,
}

pub fn run(options: &Options) -> Result<()> {
    let (start, mut functions) = (Instant::now(), options.selection.functions()?);
    let folder = library::nvidia_folder()
        .context("the benchmark needs NVIDIA's NPP: set NPP_LIBRARY_DIR")?;
    let mut libraries = vec![
        (RNPP.to_string(), Npp::rnpp(&library::rnpp_path()?)?),
        (NPP.into(), Npp::nvidia(&folder, &[Domain::Signal, Domain::Image])?),
    ];
    let label = libraries[1].1.label.clone();
    for path in &options.rival {
        libraries.push((path.display().to_string(), Npp::rnpp(path)?));
    }
    libraries.push((CUB.into(), Npp::imitation(&floor::baselines()?, "CUB")?));
    let names: Vec<_> = libraries.iter().map(|(name, _)| name.clone()).collect();
    let (bench, modes) = (Bench::new(libraries)?, options.modes());
    let done = env::var(DONE).map_or(Ok(0), |count| count.parse())?;
    if done == 0 {
        println!("# {}, {label}", bench.card);
        if options.csv { println!("{}", Case::csv_header()) } else { table::header(&modes) }
    }
    if options.csv {
        fastrand::Rng::with_seed(0).shuffle(&mut functions);
    }

    let (mut cases, mut number, mut failures) = (Vec::new(), 0, usize::from(done > 0));
    let in_time = |_: &_| options.seconds.is_none_or(|most| start.elapsed().as_secs() < most);
    for (kind, timed) in functions.into_iter().take_while(in_time) {
        for shape in options.shapes(&timed)? {
            number += 1;
            if number <= done {
                continue;
            }
            match measure(&bench, kind, &timed, &shape, options) {
                Ok(case) => {
                    let is_slower = |&mode: &Mode| case.is_clearly_slower(RNPP, mode);
                    if options.csv {
                        println!("{}", case.csv());
                    } else if !options.slower || modes.iter().any(is_slower) {
                        table::case(&case, &modes);
                    }
                    cases.push(case);
                }
                // A run takes a long time, so a failed case is reported and the run continues.
                Err(error) => {
                    eprintln!("{} on {}: {error:#}", timed.signature.name, shape.name);
                    failures += 1;
                    if bench.stream.wait().is_err() {
                        return restart(number);
                    }
                }
            }
        }
    }
    if !options.csv {
        table::summary(&cases, &names, &modes);
    }
    println!("# {:.0} s", start.elapsed().as_secs_f64());
    ensure!(failures == 0, "some cases could not be timed");
    Ok(())
}

/// A kernel's fault makes the context unusable, so the run continues as a new program.
fn restart(done: usize) -> Result<()> {
    let mut command = process::Command::new(env::current_exe()?);
    Err(command.args(env::args_os().skip(1)).env(DONE, done.to_string()).exec().into())
}

impl Options {
    fn modes(&self) -> Vec<Mode> {
        let is_wanted = |Mode(data, way): &Mode| {
            (self.data.is_empty() || self.data.contains(data))
                && (self.way.is_empty() || self.way.contains(way))
        };
        MODES.into_iter().filter(is_wanted).collect()
    }

    fn shapes(&self, timed: &Timed) -> Result<Vec<Shape>> {
        if self.shape.is_empty() {
            return timed.shapes(self.every_shape);
        }
        Ok(self.shape.iter().filter(|it| it.domain == timed.signature.domain).cloned().collect())
    }
}

fn measure(
    bench: &Bench,
    kind: Kind,
    timed: &Timed,
    shape: &Shape,
    options: &Options,
) -> Result<Case> {
    let (case, is_close) = (timed.case(shape), timed.is_core || options.close);
    let mut effort = if is_close { Effort::CLOSE } else { Effort::USUAL };
    effort.samples = options.samples.map_or(effort.samples, usize::from);
    let bytes = bench::traffic(&case).iter().sum();
    let staged = bench.stage(&timed.signature, &case, effort)?;
    let timer = Timer::new(bench, &staged)?;

    // Data of twice the cache's size cannot be warm, and its calls take so long that the way of
    // calling makes little difference.
    let is_large = bytes > 2 * bench.cache_bytes;
    let is_timed = |&mode: &Mode| {
        !is_large
            || mode.0 == Data::Cold
                && (mode.1 == Way::Queued || is_close || !options.way.is_empty())
    };
    let libraries = staged.contenders.iter().filter(|contender| contender.name != FLOOR).count();
    let mut times: Vec<(String, Times)> = Vec::new();
    for mode in options.modes().into_iter().filter(is_timed) {
        let has_floor = is_close || mode == COLD_QUEUED && options.csv;
        let count = if has_floor { staged.contenders.len() } else { libraries };
        for (contender, time) in staged.contenders.iter().zip(timer.compare(mode, count)?) {
            let index = times.iter().position(|(name, _)| name == contender.name);
            let index = index.unwrap_or_else(|| {
                times.push((contender.name.into(), Times::default()));
                times.len() - 1
            });
            // The variants of the floor have one name, and the best of their times counts.
            let best = &mut times[index].1[mode.index()];
            *best = best.iter().copied().chain(time).reduce(f64::min);
        }
    }
    Ok(Case { times, ..Case::new(kind, timed, &shape.name, bytes) })
}
