//! Tests every row of the catalog through the C ABI. `docs/testing.md` describes the suites.
//!
//! It takes the arguments of a Rust test binary, such as a part of a name to filter by. Tests that
//! need a GPU or NVIDIA's NPP are reported as ignored where there is none. `conformance record KIND`
//! prints a file of recorded results.

mod any;
mod awkward;
mod callers;
mod cases;
mod differences;
mod faults;
mod fuzz;
mod hand_worked;
mod kernels;
mod kinds;
mod large;
mod launches;
mod model;
mod properties;
mod recorded;
mod statuses;
mod subject;
mod world;

use anyhow::{Context, Error, Result};
use libtest_mimic::{Arguments, Trial};
use rnpp_catalog::Reduction;
use rnpp_harness::Shard;
use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::RwLock;
use std::{env, panic, thread};
use subject::Subject;
use world::{Backend, World};

/// What a test needs besides the host backend.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    Nothing,
    Gpu,
    GpuAndNvidia,
    /// NVIDIA's NPP of the same ABI, with no GPU that bad arguments could crash.
    NvidiaAlone,
}

struct Suite {
    world: &'static World,
    trials: Vec<Trial>,
    /// Those of [`callers::FUNCTIONS`] so far.
    traversals: Vec<callers::Function>,
}

/// A test that holds a stream or captures globally writes to this; the others read it.
static GPU_TO_ITSELF: RwLock<()> = RwLock::new(());

fn runs_alone(name: &str) -> bool {
    name.starts_with("gpu::callers") || name == "soak"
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
            outcome
                .unwrap_or_else(|panic| panic::resume_unwind(panic))
                .map_err(|error| format!("{error:#}").into())
        };
        self.trials.push(Trial::test(name, body).with_ignored_flag(!runs));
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

    fn add_row(&mut self, row: &'static Reduction) {
        let name = &row.name;
        self.add(format!("host::recorded::{name}"), Needs::Nothing, |world| {
            recorded::check(world, row)
        });
        self.add(format!("host::size_query::{name}"), Needs::Nothing, |world| {
            faults::size_query(world, row)
        });
        self.add_for_backends(&format!("properties::{name}"), move |on| properties::check(on, row));
        self.add_for_backends(&format!("refusals::{name}"), move |on| faults::refusals(on, row));
        self.add(format!("gpu::kernel::{name}"), Needs::Gpu, |world| {
            kernels::against_host(world, row)
        });
        self.add(format!("gpu::nvidia::{name}"), Needs::GpuAndNvidia, |world| {
            kernels::against_nvidia(world, row)
        });
        self.add(format!("statuses::{name}"), Needs::NvidiaAlone, |world| {
            faults::against_nvidia(world, row)
        });
    }

    /// `recorded` is its kind's file of NPP's results.
    fn add_subject(&mut self, subject: &'static dyn Subject, recorded: &'static str) {
        use subject::{faults, results};
        let signature = subject.signature();
        let name = &signature.name;
        if let Some(line) = subject::recorded::line(recorded, name) {
            self.add(format!("host::recorded::{name}"), Needs::Nothing, |world| {
                subject::recorded::check(world, subject, line)
            });
        }
        if faults::has_size_queries(subject) {
            self.add(format!("host::size_query::{name}"), Needs::Nothing, |world| {
                faults::size_queries(world, subject)
            });
        }
        self.add(format!("host::properties::{name}"), Needs::Nothing, |world| {
            results::on_host(world, subject)
        });
        self.add_for_backends(&format!("refusals::{name}"), move |on| {
            faults::refusals(on, subject)
        });
        self.add(format!("gpu::kernel::{name}"), Needs::Gpu, |world| {
            results::on_gpu(world, subject)
        });
        if self.world.nvidia().is_err() || self.world.nvidia_has(&signature) {
            self.add(format!("gpu::nvidia::{name}"), Needs::GpuAndNvidia, |world| {
                results::against_nvidia(world, subject)
            });
            self.add(format!("statuses::{name}"), Needs::NvidiaAlone, |world| {
                faults::against_nvidia(world, subject)
            });
        }
    }

    /// The tests of streams and contexts, which do not depend on the operator.
    fn add_callers(&mut self, function: callers::Function) {
        let name = function.name();
        if !callers::FUNCTIONS.contains(&&*name) {
            return;
        }
        self.traversals.push(function);
        for (case, needs, test) in callers::CASES {
            if case != "plain_stream" || function.has_plain_form() {
                self.add(format!("gpu::callers::{case}::{name}"), needs, move |world| {
                    test(world, function)
                });
            }
        }
    }
}

fn run(trials: Vec<Trial>) -> Result<ExitCode> {
    let shard = Shard::parse(env::var("SHARD").as_deref().unwrap_or("1/1")).map_err(Error::msg)?;
    Ok(libtest_mimic::run(&Arguments::from_args(), shard.pick(trials).collect()).exit_code())
}

fn main() -> Result<ExitCode> {
    // These need a process to themselves.
    match env::var("SUITE").as_deref() {
        Ok("launches") => return run(launches::trials()?),
        Ok("fuzz") => return run(fuzz::trials()?),
        _ => {}
    }
    if let Ok(case) = env::var("LIFETIME") {
        return callers::lifetime::run(&case).and(Ok(ExitCode::SUCCESS));
    }
    let world = Box::leak(Box::new(World::new()?));
    let rows: &[Reduction] = rnpp_catalog::reductions().leak();
    if env::args().nth(1).as_deref() == Some("record") {
        let file = match env::args().nth(2).as_deref() {
            None | Some("reductions") => recorded::record(world, rows)?,
            Some(name) => {
                let kind = kinds::ALL.iter().find(|kind| kind.name == name);
                subject::recorded::record(world, &(kind.context("no such kind")?.subjects)())?
            }
        };
        print!("{file}");
        return Ok(ExitCode::SUCCESS);
    }

    let mut suite = Suite { world, trials: Vec::new(), traversals: Vec::new() };
    let mut operators = BTreeSet::new();
    for row in rows {
        suite.add_row(row);
        let name = &row.name;
        // One row of each operator stands for the rest, and the widest integer sums join them.
        if operators.insert((row.domain(), row.operator)) || large::WIDEST_SUMS.contains(&&**name) {
            suite.add(format!("gpu::large::{name}"), Needs::Gpu, |world| large::on_gpu(world, row));
        }
        if large::ON_HOST.contains(&&**name) {
            suite.add(format!("host::large::{name}"), Needs::Nothing, |world| {
                large::on_host(world, row)
            });
        }
        suite.add_callers(callers::Function::Reduction(row));
    }
    for (name, test) in hand_worked::CASES {
        suite.add_for_backends(&format!("hand_worked::{name}"), test);
    }
    for (case, _) in callers::lifetime::CASES {
        suite.add(format!("gpu::lifetime::{case}"), Needs::Gpu, |_| {
            callers::lifetime::in_new_process(case)
        });
    }

    // KIND names the kinds to test, with commas between them.
    let chosen = env::var("KIND").unwrap_or_default();
    let is_chosen = |name| chosen.is_empty() || chosen.split(',').any(|kind| kind == name);
    if !is_chosen("reductions") {
        suite.trials.clear();
    }
    for kind in kinds::ALL.iter().filter(|kind| is_chosen(kind.name)) {
        for subject in (kind.subjects)().leak() {
            suite.add_subject(&**subject, kind.recorded);
            suite.add_callers(callers::Function::Other(&**subject));
        }
        (kind.add_tests)(&mut suite);
    }

    let traversals = suite.traversals.clone();
    suite.add("soak".into(), Needs::Gpu, move |world| callers::soak::run(world, &traversals));

    // Tests that run alone go last: waiting among the others, they would idle every thread but one.
    suite.trials.sort_by_cached_key(|trial| (runs_alone(trial.name()), trial.name().to_owned()));
    let code = run(suite.trials);
    println!("{}", world.summary());
    code
}
