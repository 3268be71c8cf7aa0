//! Every function's launches, as the stand-in driver of `tests/driver/` sees them. It aborts at
//! one that a GPU would refuse. It takes the real driver's place, so these have their own process.

use crate::any::{FUNCTIONS, Function};
use crate::kinds;
use crate::statuses::SIZE_ERROR;
use crate::subject::Purpose;
use crate::world::report;
use anyhow::{Context as _, Result, ensure};
use libloading::Library;
use libtest_mimic::Trial;
use rnpp_catalog::{Kind, Role};
use rnpp_harness::call::{Case, Staged};
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::memory::Host;
use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::{env, fs, iter};

#[allow(dead_code, reason = "only the kernels' names are needed here")]
#[path = "../../../../../build/kinds/mod.rs"]
mod built;

const DRIVER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libcuda.so.1"));
const CAPTURING_STREAM: usize = 0x1000;

/// A call's status, and the kernels that it launched.
type Launched = (i32, Vec<String>);

/// rnpp on the stand-in driver.
pub struct StandIn {
    npp: Npp,
    take_launch: extern "C" fn() -> *const c_char,
}

/// The most launches that a call may take: on a stream, and in a graph.
fn allowance(Function { kind, signature, .. }: &Function) -> [usize; 2] {
    match *kind {
        "histogram" => [2, 2],
        "integral" if signature.name.contains("Integral") => [2, 2],
        "map" if signature.name == "nppsIntegral_32s" => [1, 2],
        // A batch may take no more than one pair.
        "quality" if signature.name.starts_with("nppiMSSSIM") => [10, 10],
        "quality" if signature.name.starts_with("nppiWMSSSIM") => [6, 6],
        "quality" if signature.name.starts_with("nppiSSIM") => [3, 3],
        "quality" => [1, 2],
        // A second launch scores the floats that fixed point cannot.
        "matching" if signature.name.contains("_32f_") => [2, 2],
        "regions" => kinds::regions::allowance(signature),
        "find" => kinds::find::allowance(signature),
        "fidelity" => kinds::fidelity::allowance(signature),
        _ => [1, 1],
    }
}

impl StandIn {
    /// Call this before any thread starts.
    pub fn load() -> Result<&'static StandIn> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, DRIVER)?;
        // SAFETY: no other thread reads the environment yet, and the driver has this function.
        let take_launch = unsafe {
            env::set_var("RNPP_BACKEND", "cuda");
            *Box::leak(Box::new(Library::new(file.path())?)).get("stand_in_take_launch")?
        };
        Ok(Box::leak(Box::new(StandIn { npp: Npp::fresh_rnpp()?, take_launch })))
    }

    fn stage(&self, function: &Function, case: &Case, memory: &mut Host) -> Result<Staged> {
        Staged::new(&self.npp, &function.signature, case, Default::default(), memory)
    }

    /// Makes the call on a stream and in a graph, and gives the status and the kernels of each.
    fn call(&self, function: &Function, staged: &Staged, change: &Case) -> Result<[Launched; 2]> {
        let call = staged.changed(&self.npp, false, change)?;
        let both = [0, CAPTURING_STREAM].map(|stream| {
            // SAFETY: no kernel runs, so nothing reads more than the host arrays.
            let status = unsafe { call.call(&Context { stream, ..Context::default() }) };
            let names = iter::repeat_with(|| (self.take_launch)()).take_while(|it| !it.is_null());
            // SAFETY: each is the name that the library gave, which is static.
            let names = names.map(|it| unsafe { CStr::from_ptr(it) }.to_string_lossy().into());
            (status, names.collect::<Vec<_>>())
        });
        for ((status, kernels), most) in both.iter().zip(allowance(function)) {
            ensure!(
                kernels.len() <= if *status == 0 { most } else { 0 },
                "{status} from {kernels:?}"
            );
        }
        Ok(both)
    }

    /// The kernels that the function's cases launch under a sanitizer.
    fn kernels(&self, function: &Function) -> Result<BTreeSet<String>> {
        let mut all = BTreeSet::new();
        for case in function.cases(Purpose::Sanitizer) {
            let mut memory = Host::default();
            let staged = self.stage(function, &case, &mut memory)?;
            let both = self.call(function, &staged, &Case::default()).context(case.name.clone())?;
            for (status, kernels) in both {
                ensure!(
                    status == 0 && !kernels.is_empty(),
                    "{}: {status} from {kernels:?}",
                    case.name
                );
                all.extend(kernels);
            }
        }
        Ok(all)
    }

    /// Functions that between them launch every kernel of the library under a sanitizer.
    pub fn cover(&self) -> Result<Vec<&'static str>> {
        let modules =
            Kind::ALL.into_iter().flat_map(|kind| built::generate(kind).modules.into_values());
        let mut left: BTreeSet<_> = modules.flat_map(|module| module.kernels).collect();
        let (count, mut chosen) = (left.len(), Vec::new());
        for function in &*FUNCTIONS {
            if self.kernels(function)?.iter().filter(|&kernel| left.remove(kernel)).count() > 0 {
                chosen.push(&*function.signature.name);
            }
        }
        ensure!(left.is_empty(), "no case launches {left:?}");
        eprintln!("{} functions launch all {count} kernels", chosen.len());
        Ok(chosen)
    }

    /// A call of any size is launched within the GPU's limits, or refused for its size.
    fn extremes(&self, function: &Function) -> Result<()> {
        let good = function.cases(Purpose::Recorded).into_iter().next().context("no cases")?;
        let most = i32::MAX as usize;
        let sizes = [1, 3, 200, 70_000, 1 << 20, 1 << 24, most / 32, most / 4, most - 1, most];
        let (mut memory, mut failures) = (Host::default(), Vec::new());
        let staged = self.stage(function, &good, &mut memory)?;
        for size in sizes.into_iter().flat_map(|width| sizes.map(|height| [width, height])) {
            for batch in [2, 70_000, most].into_iter().take(if is_batch(function) { 3 } else { 1 })
            {
                let Some(change) = resized(function, &good, size, batch) else { continue };
                match self.call(function, &staged, &change) {
                    Ok([(0, _), (0, _)] | [(SIZE_ERROR, _), (SIZE_ERROR, _)]) => {}
                    outcome => failures.push(format!("{batch} of {size:?}: {outcome:?}")),
                }
            }
        }
        report(failures)
    }

    pub fn trials(&'static self) -> Vec<Trial> {
        // A small GPU has no use for some kernels at these sizes.
        let every_kernel = crate::trial("every_kernel".into(), || self.cover().map(drop));
        let mut trials =
            vec![every_kernel.with_ignored_flag(env::var_os("STAND_IN_GPU").is_some())];
        for function in &*FUNCTIONS {
            let name = &function.signature.name;
            trials.push(crate::trial(format!("launches::{name}"), || {
                self.kernels(function).map(drop)
            }));
            trials.push(crate::trial(format!("extremes::{name}"), || self.extremes(function)));
        }
        trials
    }
}

fn is_batch(function: &Function) -> bool {
    function.signature.has(Role::BatchSize)
}

/// The arguments for a source of another size, unless a step cannot span its rows. Every other
/// image keeps its difference in width, but a template stays as it is.
fn resized(function: &Function, good: &Case, size: [usize; 2], batch: usize) -> Option<Case> {
    let mut change = Case::default().with_int("nBatchSize", batch as i64);
    let Some(roi) = function.roi() else {
        // An int takes the low half.
        return Some(change.with_int("nLength", (size[0] * size[1]) as i64 | 1));
    };
    for (name, image) in function.steps(good) {
        let width = size[0] + image.width.saturating_sub(good.int(roi) as usize);
        change = change.with_ints(name, &[(width * image.pixel_bytes()).try_into().ok()?]);
    }
    Some(change.with_size(roi, size[0], size[1]))
}
