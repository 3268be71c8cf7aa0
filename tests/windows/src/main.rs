//! Tests an unpacked package for Windows under Wine. `ci/test-windows` sets up Wine, names the
//! package in `RNPP_PACKAGE` and a NuGet feed in `RNPP_FEED`, and runs this program. It takes the
//! arguments of a Rust test program.

#[allow(dead_code, reason = "the drop-in tests use the rest")]
#[path = "../../drop-in/src/assertions.rs"]
mod assertions;
mod building;
mod case;
mod command;
mod dlls;
mod driver;
mod nuget;

use case::Case;
use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;
use std::sync::{PoisonError, RwLock};

type Test = (&'static str, fn(&Case));

macro_rules! tests {
    ($($test:ident),+ $(,)?) => {
        pub const TESTS: &[crate::Test] = &[$((stringify!($test), $test)),+];
    };
}
use tests;

/// The tests of the driver write to this, since all tests share Wine's system folder.
static SYSTEM_FOLDER: RwLock<()> = RwLock::new(());

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for (suite, tests) in [
        ("dlls", dlls::TESTS),
        ("building", building::TESTS),
        ("command", command::TESTS),
        ("nuget", nuget::TESTS),
        ("driver", driver::TESTS),
    ] {
        trials.extend(tests.iter().map(|&(name, test)| {
            Trial::test(format!("{suite}::{name}"), move || {
                let alone = suite == "driver";
                let _shared = (!alone).then(|| SYSTEM_FOLDER.read());
                let _alone =
                    alone.then(|| SYSTEM_FOLDER.write().unwrap_or_else(PoisonError::into_inner));
                test(&Case::new());
                Ok(())
            })
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
