//! Tests every row of the catalog through the C ABI. `docs/testing.md` describes the suites.
//!
//! It takes the arguments of a Rust test binary, such as a part of a name to filter by. Tests that
//! need a GPU or NVIDIA's NPP are reported as ignored where there is none. `conformance record KIND`
//! prints a file of recorded results, and `conformance cover` some functions that launch every kernel.
//! `conformance reference` rewrites `docs/reference/`, and `conformance pairs` writes the images for
//! `tests/recorded/fidelity.py`.

mod any;
mod awkward;
mod callers;
mod compared;
mod far_rows;
mod fuzz;
mod kinds;
mod launches;
mod reductions;
mod reference;
mod statuses;
mod subject;
mod world;

use any::{FUNCTIONS, REDUCTIONS, Row};
use anyhow::{Context, Error, Result};
use launches::StandIn;
use libtest_mimic::{Arguments, Trial};
use rnpp_harness::Shard;
use std::process::ExitCode;
use std::sync::RwLock;
use std::{env, fs, panic, thread};
use world::{Backend, World};

/// What a test needs besides the host backend.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    /// The source tree, which the GPU bundle lacks.
    Sources,
    Gpu,
    GpuAndNvidia,
    /// NVIDIA's NPP of the same ABI, with no GPU that bad arguments could crash.
    NvidiaAlone,
}

struct Suite {
    world: &'static World,
    trials: Vec<Trial>,
}

/// A test that holds a stream or captures globally writes to this; the others read it.
static GPU_TO_ITSELF: RwLock<()> = RwLock::new(());

fn runs_alone(name: &str) -> bool {
    name.starts_with("gpu::callers") || name == "soak"
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

impl Suite {
    fn add(
        &mut self,
        name: String,
        needs: Needs,
        test: impl FnOnce(&World) -> Result<()> + Send + 'static,
    ) {
        let (world, alone) = (self.world, runs_alone(&name));
        let runs = match needs {
            Needs::Nothing => true,
            Needs::Sources => reference::has_sources(),
            Needs::Gpu => world.has_gpu(),
            Needs::GpuAndNvidia => world.has_gpu() && world.nvidia().is_ok(),
            Needs::NvidiaAlone => {
                !world.has_gpu() && world.nvidia().is_ok_and(|npp| npp.abi == world.host.abi)
            }
        };
        let body = move || {
            let _shared = (!alone).then(|| GPU_TO_ITSELF.read());
            let _alone = alone.then(|| GPU_TO_ITSELF.write());
            // A launch that NPP leaves failed makes its next call on that thread fail too.
            let outcome = thread::scope(|scope| scope.spawn(|| test(world)).join());
            outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
        };
        self.trials.push(trial(name, body).with_ignored_flag(!runs));
    }

    /// Adds a test twice, as `host::NAME` and `gpu::NAME`.
    fn add_for_backends(
        &mut self,
        name: &str,
        test: impl Fn(&mut Backend) -> Result<()> + Send + Copy + 'static,
    ) {
        self.add(format!("host::{name}"), Needs::Nothing, move |world| test(&mut world.on_host()));
        self.add(format!("gpu::{name}"), Needs::Gpu, move |world| test(&mut world.on_gpu()?));
    }
}

fn run(mut trials: Vec<Trial>) -> Result<ExitCode> {
    if let Some(path) = env::var_os("FUNCTIONS") {
        let names = fs::read_to_string(path).context("FUNCTIONS names no file of text")?;
        let names: Vec<_> = names.split_whitespace().map(|name| format!("::{name}")).collect();
        trials.retain(|trial| names.iter().any(|name| trial.name().ends_with(name)));
    }
    let shard = Shard::parse(env::var("SHARD").as_deref().unwrap_or("1/1")).map_err(Error::msg)?;
    Ok(libtest_mimic::run(&Arguments::from_args(), shard.pick(trials).collect()).exit_code())
}

fn record(world: &World, kind: &str) -> Result<String> {
    if kind == REDUCTIONS {
        return reductions::recorded::record(world);
    }
    let kind = kinds::all().find(|known| known.name == kind).context("no such kind")?;
    subject::recorded::record(world, &(kind.subjects)())
}

fn trials(world: &'static World) -> Result<Vec<Trial>> {
    // KIND names the kinds to test, with commas between them.
    let chosen = env::var("KIND").unwrap_or_default();
    let is_chosen = |name: &str| chosen.is_empty() || chosen.split(',').any(|kind| kind == name);
    let mut suite = Suite { world, trials: Vec::new() };
    suite.add("host::differences::headings".into(), Needs::Nothing, |_| {
        subject::headings::are_documented()
    });
    suite.add("host::differences::examples".into(), Needs::Nothing, subject::examples::are_narrow);
    suite.add("host::reference::pages".into(), Needs::Sources, |_| reference::is_current());
    if is_chosen(REDUCTIONS) {
        reductions::add_tests(&mut suite);
    }
    for kind in kinds::all().filter(|kind| is_chosen(kind.name)) {
        for function in FUNCTIONS.iter().filter(|function| function.kind == kind.name) {
            let Row::Other(subject) = function.row else { continue };
            subject::add_tests(&mut suite, subject, kind.recorded);
        }
        (kind.add_tests)(&mut suite);
    }
    let names = kinds::all().map(|kind| kind.name).chain([REDUCTIONS]);
    for kind in names.filter(|kind| is_chosen(kind)) {
        suite.add_for_backends(&format!("far_rows::{kind}"), move |on| far_rows::check(on, kind));
    }
    let mut traversals = any::traversals()?;
    traversals.retain(|function| is_chosen(function.kind));
    callers::add_tests(&mut suite, traversals.leak());

    // Tests that run alone go last: waiting among the others, they would idle every thread but one.
    suite.trials.sort_by_cached_key(|trial| (runs_alone(trial.name()), trial.name().to_owned()));
    Ok(suite.trials)
}

fn main() -> Result<ExitCode> {
    // These need a process to themselves.
    match env::var("SUITE").as_deref() {
        Ok("launches") => return run(StandIn::load()?.trials()),
        Ok("fuzz") => return run(fuzz::trials()?),
        _ => {}
    }
    if let Ok(case) = env::var("LIFETIME") {
        return callers::lifetime::run(&case).and(Ok(ExitCode::SUCCESS));
    }
    match env::args().nth(1).as_deref() {
        Some("cover") => println!("{}", StandIn::load()?.cover()?.join("\n")),
        Some("compared") => compared::run()?,
        Some("pairs") => kinds::fidelity::peers::write_pairs()?,
        Some("reference") => reference::write()?,
        Some("record") => {
            let kind = env::args().nth(2).unwrap_or(REDUCTIONS.into());
            print!("{}", record(&World::new()?, &kind)?);
        }
        _ => {
            let world = Box::leak(Box::new(World::new()?));
            let code = run(trials(world)?);
            println!("{}", world.summary());
            return code;
        }
    }
    Ok(ExitCode::SUCCESS)
}
