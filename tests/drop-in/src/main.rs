//! Tests an installed rnpp under programs that were built for NVIDIA's NPP.
//!
//! `make test-drop-in` installs every ABI and runs this program. In the bundle for a GPU machine it
//! is called `run`, and its first argument is `ABI=TOOLKIT`. The other arguments are those of any
//! Rust test program, and `SUITES` may name the suites to run.

mod assertions;
mod case;
mod machine;
mod suite;
mod suites;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Arguments;
use machine::Machine;
use std::env;
use std::process::ExitCode;
use suite::Suite;

fn main() -> Result<ExitCode> {
    // SAFETY: there is no other thread yet that could read the environment.
    unsafe { ["LD_PRELOAD", "RNPP_LOG"].into_iter().for_each(|name| env::remove_var(name)) };
    let mut words: Vec<_> = env::args().collect();
    let is_toolkit =
        words.get(1).is_some_and(|word| word.starts_with("cuda-") && word.contains('='));
    let toolkit = is_toolkit.then(|| words.remove(1));
    let arguments = Arguments::from_iter(words);

    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().to_str().context("TMPDIR is not UTF-8")?;
    let machine = match toolkit {
        Some(toolkit) => Machine::of_bundle(folder, &toolkit)?,
        None => Machine::of_repository(folder)?,
    };
    let machine = Box::leak(machine.into());

    let chosen = env::var("SUITES").unwrap_or_default();
    let chosen: Vec<_> = chosen.split_whitespace().collect();
    let names = suites::ALL.map(|(name, _)| name);
    for name in &chosen {
        ensure!(names.contains(name), "there is no suite {name}; use some of {}", names.join(" "));
    }
    let mut trials = Vec::new();
    for (name, add_checks) in suites::ALL {
        if chosen.is_empty() || chosen.contains(&name) {
            add_checks(&mut Suite { name, trials: &mut trials }, machine);
        }
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    ensure!(arguments.list || conclusion.num_passed + conclusion.num_failed > 0, "no test ran");
    Ok(conclusion.exit_code())
}
