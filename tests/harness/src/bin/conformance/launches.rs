//! Every function's launches, as the stand-in driver of `tests/driver/` sees them. It aborts at
//! one that a GPU would refuse. It takes the real driver's place, so these have their own process.

use crate::any::{self, Function};
use crate::subject::Purpose;
use anyhow::{Result, ensure};
use libloading::Library;
use libtest_mimic::Trial;
use rnpp_harness::call::Staged;
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::memory::Host;
use std::{env, fs};

const DRIVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libcuda.so.1"));
const CAPTURING_STREAM: usize = 0x1000;

/// The most launches that a call may take: on a stream, and in a graph.
fn allowance(Function { kind, signature, .. }: &Function) -> [i32; 2] {
    match *kind {
        "reductions" => [1, 2],
        "histogram" => [2, 2],
        "integral" if signature.name.contains("Integral") => [2, 2],
        "map" if signature.name == "nppsIntegral_32s" => [1, 2],
        // A batch may take no more than one pair.
        "quality" if signature.name.starts_with("nppiMSSSIM") => [10, 10],
        "quality" if signature.name.starts_with("nppiWMSSSIM") => [6, 6],
        "quality" if signature.name.starts_with("nppiSSIM") => [3, 3],
        "quality" => [1, 2],
        _ => [1, 1],
    }
}

fn check(npp: &Npp, launches: extern "C" fn() -> i32, function: &Function) -> Result<()> {
    for case in (function.cases)(Purpose::Sanitizer) {
        let mut memory = Host::default();
        let staged = Staged::new(npp, &function.signature, &case, Default::default(), &mut memory)?;
        for (stream, most) in [0, CAPTURING_STREAM].into_iter().zip(allowance(function)) {
            let before = launches();
            let (status, count) =
                (staged.call(&Context { stream, ..Context::default() }), launches() - before);
            ensure!(
                status == 0 && (1..=most).contains(&count),
                "{}: {status} from {count} launches",
                case.name
            );
        }
    }
    Ok(())
}

/// Call this before any thread starts.
pub fn trials() -> Result<Vec<Trial>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, DRIVER)?;
    // SAFETY: no other thread reads the environment yet, and the driver has this function.
    let launches = unsafe {
        env::set_var("RNPP_BACKEND", "cuda");
        *Box::leak(Box::new(Library::new(file.path())?)).get("stand_in_launches")?
    };
    let npp: &Npp = Box::leak(Box::new(Npp::fresh_rnpp()?));
    let trial = |function: Function| {
        let name = format!("launches::{}", function.signature.name);
        Trial::test(name, move || {
            check(npp, launches, &function).map_err(|error| format!("{error:#}").into())
        })
    };
    Ok(any::functions().into_iter().map(trial).collect())
}
