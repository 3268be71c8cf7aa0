//! `conformance compared`, which the tests of `rnpp compare` run under that command.
//!
//! It calls every symbol of NVIDIA's NPP, and prints a line for each call: the symbol, what these
//! tests say of the call, and the case, with tabs between them. The tests say `identical`, `equal`
//! or a heading of `docs/differences.md`. If they admit none of these, they say `failed`, with the
//! reason in place of the case, and go on to the next function. Without a GPU, NVIDIA's NPP is the
//! mock in `compare/tests`, which is made to give the recorded results.

use crate::any::{FUNCTIONS, Function, Row};
use crate::subject::{Purpose, absent, faults, recorded};
use crate::world::{Backend, World};
use crate::{kinds, reductions};
use anyhow::{Context, Error, Result};
use rnpp_catalog::{Signature, Type, allocators, histogram};
use rnpp_harness::call::{Callable, Case, Outcome, Piece, Values};
use rnpp_harness::library::Npp;
use rnpp_harness::reduction::needs_null_stream;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, mem, ptr, thread};

/// A call, with its judge. The judge gets rnpp's outcome and then NPP's.
pub struct Sample<'a> {
    pub case: Case,
    /// NPP's status, and the bytes of its outputs.
    pub recorded: Option<(i32, Vec<u8>)>,
    #[allow(clippy::type_complexity)]
    pub judge: Box<dyn Fn(&Case, &Outcome, &Outcome) -> Result<Option<&'static str>> + 'a>,
}

pub fn run() -> Result<()> {
    let is_mock = env::var_os("RNPP_BACKEND").is_some_and(|backend| backend == "host");
    let world = &if is_mock { World::without_gpu()? } else { World::new()? };
    let (nvidia, next) = (world.nvidia()?, AtomicUsize::new(0));
    let work = || -> Result<()> {
        let mut backends = match is_mock {
            true => [&world.host, nvidia, nvidia].map(|npp| Backend { npp, ..world.on_host() }),
            false => [world.on_gpu()?, world.on_nvidia()?, world.on_nvidia_s_null_stream()?],
        };
        let [ours, others @ ..] = &mut backends;
        // The slowest functions are the last in the catalog.
        while let Some(function) = FUNCTIONS.iter().rev().nth(next.fetch_add(1, Relaxed)) {
            let name = &function.signature.name;
            if !absent::from_nvidia(world, &function.signature) {
                let theirs = &mut others[usize::from(needs_null_stream(name))];
                if let Err(error) = call(function, ours, theirs, is_mock) {
                    println!(
                        "{name}\tfailed\t{}\t",
                        format!("{error:#}").replace(['\t', '\n'], " ")
                    );
                }
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers = (0..thread::available_parallelism()?.get()).map(|_| scope.spawn(work));
        let workers: Vec<_> = workers.collect();
        workers.into_iter().try_for_each(|it| it.join().map_err(|_| Error::msg("a panic"))?)
    })?;
    call_the_rest(world, nvidia)
}

fn samples(function: &Function, is_mock: bool) -> Result<Vec<Sample<'static>>> {
    let subject = match function.row {
        Row::Reduction(row) => return reductions::compared::samples(row, is_mock),
        Row::Other(subject) => subject,
    };
    let sample = |case, recorded| Sample {
        case,
        recorded,
        judge: Box::new(|case, ours, npp| subject.judge(case, &ours.outputs, &npp.outputs)),
    };
    let kind = kinds::all().find(|kind| kind.name == function.kind).context("no such kind")?;
    let recorded = recorded::results(subject, kind.recorded)?.into_iter();
    let mut all: Vec<_> = recorded.map(|(case, bytes)| sample(case, Some((0, bytes)))).collect();
    if !is_mock {
        let cases = subject.cases(Purpose::Gpu).into_iter();
        all.extend(cases.filter(|case| subject.suits_nvidia(case)).map(|case| sample(case, None)));
    }
    Ok(all)
}

/// Whether each form of a function that `npp` has is the plain one, with its symbol.
fn forms(npp: &Npp, signature: &Signature) -> Vec<(bool, String)> {
    let symbols = signature.symbols().filter(|symbol| npp.function(symbol).is_ok());
    symbols.map(|symbol| (symbol == signature.name, symbol)).collect()
}

fn call(
    function: &Function,
    ours: &mut Backend,
    theirs: &mut Backend,
    is_mock: bool,
) -> Result<()> {
    let (signature, npp) = (&function.signature, theirs.npp);
    let (mut forms, samples) = (forms(npp, signature), samples(function, is_mock)?);
    // A plain call goes to the null stream, which a GPU's staging is not on.
    forms.retain(|(is_plain, _)| is_mock || !is_plain);
    // The forms take turns, and each gets at least one.
    for index in 0..samples.len().max(forms.len()) {
        let Sample { case, recorded, judge } = &samples[index % samples.len()];
        let (is_plain, symbol) = &forms[index % forms.len()];
        let got = ours.stage(signature, case)?.run(&*ours.memory)?;
        let (staged, context) = (theirs.stage(signature, case)?, theirs.memory.context());
        if let Some((status, bytes)) = recorded.as_ref().filter(|_| is_mock) {
            let mut rest = &bytes[..];
            let rows = staged
                .output_rows()
                .map_while(|(address, length)| Some((address, rest.split_off(..length)?.into())));
            answer(npp, symbol, *status, rows.collect())?;
        }
        let callable = staged.changed(npp, *is_plain, &Case::default())?;
        // SAFETY: the arguments are those that were staged.
        let outcome = staged.collect(unsafe { callable.call(&context) }, &*theirs.memory)?;
        let said = match judge(case, &got, &outcome).context(case.name.clone())? {
            None if got == outcome => "identical",
            None => "equal",
            Some(heading) => heading,
        };
        println!("{symbol}\t{said}\t{}\t{}", case.name, farthest(&got.outputs, &outcome.outputs));

        for query in faults::queries(case).filter(|_| index == 0) {
            for (is_plain, _) in self::forms(npp, query) {
                Callable::query(npp, query, is_plain, case, &context)?;
            }
        }
    }
    Ok(())
}

/// rnpp's value and NPP's, where they are farthest apart.
fn farthest(ours: &[Values], npp: &[Values]) -> String {
    let unequal = ours.iter().zip(npp).filter(|(a, b)| a != b);
    let pairs = unequal.flat_map(|(a, b)| a.numbers().zip(b.numbers()));
    let pairs = pairs
        .filter(|(a, b)| !a.is_near(*b, 0.0))
        .map(|(a, b)| ((a.value() - b.value()).abs(), a, b));
    pairs.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(String::new(), |(_, a, b)| format!("{a} {b}"))
}

/// A status, and bytes to write at addresses.
type Answer = (i32, Vec<(u64, Vec<u8>)>);

/// Makes the mock give this answer to the thread's next call of `symbol`.
fn answer(mock: &Npp, symbol: &str, status: i32, rows: Vec<(u64, Vec<u8>)>) -> Result<()> {
    thread_local!(static NEXT: RefCell<Answer> = RefCell::default());
    extern "C" fn give() -> i32 {
        let (status, rows) = NEXT.take();
        for (address, bytes) in rows {
            // SAFETY: these are the rows of the call's outputs, in host memory.
            unsafe { ptr::copy(bytes.as_ptr(), address as *mut u8, bytes.len()) };
        }
        status
    }
    NEXT.set((status, rows));
    type Replace = extern "C" fn(*const c_char, extern "C" fn() -> i32);
    // SAFETY: the mock's function has this type, and a function may ignore its arguments.
    let replace: Replace = unsafe { mem::transmute(mock.function("mock_replace")?) };
    replace(CString::new(symbol)?.as_ptr(), give);
    Ok(())
}

/// The allocators, and the one function that computes on the host.
fn call_the_rest(world: &World, nvidia: &Npp) -> Result<()> {
    for allocator in allocators() {
        let (allocate, free) = (nvidia.function(&allocator.name)?, nvidia.function("nppsFree")?);
        // SAFETY: the first takes a length, and the second what the first returns.
        unsafe { free.call(allocate.call(100)) };
    }
    let (signature, levels) = (histogram::even_levels(), Values::of_reals(Type::S32, &[0.0; 8]));
    let case = Case::new("8 levels").with_host_array("hpLevels", vec![Piece::Bytes(levels.bytes)]);
    let case = case.with_int("nLevels", 8).with_int("nLowerLevel", -3).with_int("nUpperLevel", 97);
    for (is_plain, _) in forms(nvidia, &signature) {
        let callable = Callable::new(nvidia, &signature, is_plain, &case, &BTreeMap::new())?;
        // SAFETY: it writes the eight levels.
        unsafe { callable.call(&world.on_host().memory.context()) };
    }
    Ok(())
}
