//! Tests an installed `rnpp compare` and `rnpp replay`. `docs/compare.md` describes the two ways in
//! which they run: against NVIDIA's NPP on a GPU, and against a mock on the stand-in driver.
//!
//! It takes the arguments of any Rust test program. `COMPARE_PREFIX` names the install, and
//! `NPP_TOOLKIT` a folder with the `include` and the `lib64` of CUDA 13.0.

mod agreement;
#[allow(dead_code, reason = "the drop-in tests use the rest")]
#[path = "../../../tests/drop-in/src/assertions.rs"]
mod assertions;
mod callers;
mod errors;
mod example;
mod machine;
mod replay;
mod results;
mod timing;

use libtest_mimic::{Arguments, Trial};
use machine::{Machine, Test};
use std::process::ExitCode;

/// Where a test can run.
#[derive(Clone, Copy, PartialEq)]
enum On {
    Both,
    Gpu,
    StandIn,
}

type List = Vec<(&'static str, On, fn(&Test))>;

macro_rules! tests {
    ($($name:ident: $on:ident,)*) => {
        pub fn all() -> crate::List {
            vec![$((stringify!($name), crate::On::$on, $name),)*]
        }
    };
}
use tests;

fn main() -> ExitCode {
    let (arguments, scratch) = (Arguments::from_args(), tempfile::tempdir().unwrap());
    let machine = &*Box::leak(Machine::new(scratch.path()).into());
    let suites = [
        ("agreement", agreement::all()),
        ("callers", callers::all()),
        ("errors", errors::all()),
        ("example", example::all()),
        ("replay", replay::all()),
        ("results", results::all()),
        ("timing", timing::all()),
    ];
    let mut trials = Vec::new();
    for (suite, list) in suites {
        for (name, on, body) in list {
            let trial = Trial::test(format!("{suite}::{name}"), move || {
                body(&Test::new(machine));
                Ok(())
            });
            let cannot_run = on == if machine.has_gpu { On::StandIn } else { On::Gpu };
            trials.push(trial.with_ignored_flag(cannot_run));
        }
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}
