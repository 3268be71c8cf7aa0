//! What happens to a program's call. Whatever else fails, NVIDIA's function runs exactly once, on
//! the program's own arguments, and the program gets its status.

use crate::accuracy::Accuracy;
use crate::call::Call;
use crate::gpu::Gpu;
use crate::judge::{Verdict, judge};
use crate::loader::{self, Library, Npp, Source, once};
use crate::memory::{Host, Memory};
use crate::session::{self, Outcome, Session};
use crate::shapes::Context;
use crate::skip::{Result, Skip};
use crate::symbol::Symbol;
use crate::trial::Trial;
use crate::{difference, headings, saved};
use rnpp_catalog::differences::headings::FLAT_QUALITY;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};
use std::{env, fs};

/// `NPP_ERROR`, for a function that no library has.
const NOWHERE: i32 = -2;

/// After this many calls in a row that outlast the gate, a function is taken to wait for its own
/// stream, and is timed without the gate.
const LATE_CALLS: u8 = 3;

static NVIDIA: LazyLock<Npp> = LazyLock::new(|| Npp::new(Source::Program));
static WAS_RUN: [AtomicBool; Symbol::COUNT] = [const { AtomicBool::new(false) }; Symbol::COUNT];
static LATE: [AtomicU8; Symbol::COUNT] = [const { AtomicU8::new(0) }; Symbol::COUNT];

thread_local! {
    /// NVIDIA's functions call each other through their exports. Those calls are not the program's.
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// A call that is counted.
pub(crate) struct Entered {
    pub session: &'static Session,
    pub rnpp: &'static Npp,
    pub number: u64,
    /// How many calls of the same function came before it.
    pub earlier: u64,
}

/// Runs the program's call with `original`, which gets the function's address. `compare` gets a
/// closure that does so, and need not call it.
pub(crate) fn enter<T: Copy>(
    symbol: Symbol,
    nowhere: T,
    original: impl Fn(usize) -> T,
    compare: impl FnOnce(&Entered, &mut dyn FnMut() -> T) -> Result<Outcome>,
) -> T {
    let was_inside = IS_INSIDE.replace(true);
    let (nvidias, mut result) = (NVIDIA.address(symbol), None);
    let address = nvidias.or_else(|| loader::any_definition(symbol));
    let mut run = || *result.get_or_insert_with(|| address.map_or(nowhere, &original));
    if let Some(session) = if was_inside { None } else { session() } {
        let (number, earlier) = session.begin(symbol);
        let attempt = || {
            nvidias.ok_or(Skip::NoNvidia)?;
            compare(&Entered { session, rnpp: rnpp(session)?, number, earlier }, &mut run)
        };
        let outcome = catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Err(Skip::Panic));
        if let Err(skip @ (Skip::Panic | Skip::OtherAbi | Skip::HostBackend)) = outcome {
            session.fail(&format!("{} was not compared: {skip}", symbol.name()));
        }
        session.end(symbol, number, outcome);
    }
    let result = run();
    IS_INSIDE.set(was_inside);
    result
}

/// There is none in a process that has outlived the command, which then only forwards its calls.
fn session() -> Option<&'static Session> {
    static SESSION: OnceLock<Option<Session>> = OnceLock::new();
    let join = || {
        let joined = Session::join(env::var_os(session::VARIABLE)?.as_ref());
        joined
            .inspect_err(|it| eprintln!("rnpp: this process's calls are not compared: {it:#}"))
            .ok()
    };
    once(&SESSION, || Some(join()))?.as_ref()
}

fn rnpp(session: &Session) -> Result<&'static Npp> {
    static RNPP: OnceLock<Result<Npp>> = OnceLock::new();
    let load = || {
        if NVIDIA.release().is_some() && NVIDIA.abi() != Some(session.abi()) {
            return Err(Skip::OtherAbi);
        }
        let library = Library::open(session.link("librnpp.so").ok_or(Skip::NoRnpp)?);
        let library = library.inspect_err(|error| session.fail(&format!("cannot load {error:#}")));
        Ok(Npp::new(Source::Files(vec![library.or(Err(Skip::NoRnpp))?])))
    };
    once(&RNPP, || Some(load())).ok_or(Skip::NoRnpp)?.as_ref().map_err(|&skip| skip)
}

/// The body of every export that returns a status.
///
/// # Safety
/// The arguments are those of the symbol at `index`, and keep NPP's contract.
pub unsafe fn call(index: usize, values: &[u128], context: Option<&Context>) -> i32 {
    let (symbol, given) = (Symbol(index), context.copied().unwrap_or_default());
    // SAFETY: by this function's contract, for both.
    unsafe {
        let original = |address| symbol.invoke(address, values, &given);
        enter(symbol, NOWHERE, original, |it, nvidia| compare(it, symbol, values, context, nvidia))
    }
}

/// # Safety
/// As for [`call`].
unsafe fn compare(
    entered: &Entered,
    symbol: Symbol,
    values: &[u128],
    context: Option<&Context>,
    nvidia: &mut dyn FnMut() -> i32,
) -> Result<Outcome> {
    let (Entered { session, rnpp, number, earlier }, late) = (entered, &LATE[symbol.0]);
    let (mut context, is_plain) = (context.copied().unwrap_or_default(), context.is_none());
    let mut memory: Box<dyn Memory> = Box::<Host>::default();
    if symbol.uses_the_gpu() {
        if is_plain {
            context = NVIDIA.plain_context().map_err(Skip::Driver)?;
        }
        let mut gpu = Gpu::on(context.stream())?;
        if !rnpp.has_cuda_backend() && !gpu.is_host_accessible() {
            return Err(Skip::HostBackend);
        }
        // NPP's quality index reads its own results without waiting for a non-blocking stream, so
        // the gate would make it fail.
        let reads_back = symbol.function().headings.contains(&FLAT_QUALITY);
        gpu.holds_the_stream = !reads_back && late.load(Relaxed) < LATE_CALLS;
        memory = Box::new(gpu);
    }
    // The second to run finds the inputs in the cache. Unlike strict alternation, this sequence
    // (Thue and Morse's) is also even over each of the calls in a loop's body.
    let is_rnpp_first = earlier.count_ones() % 2 == 1;
    // SAFETY: by this function's contract, and rnpp's backend was checked.
    let call = unsafe { Call::read(symbol, session.abi(), values, &*memory)? };
    // SAFETY: likewise.
    let trial = unsafe { Trial::run(&call, &context, &mut *memory, nvidia, rnpp, is_rnpp_first)? };

    let times = trial.times[0].zip(trial.times[1]).map(<[u64; 2]>::from);
    let is_first = !WAS_RUN[symbol.0].swap(true, Relaxed);
    if !is_first && late.load(Relaxed) < LATE_CALLS {
        late.store(if times.is_some() { 0 } else { late.load(Relaxed) + 1 }, Relaxed);
    }
    let nanoseconds = times.filter(|_| !is_first && trial.statuses.iter().all(|&it| it >= 0));

    let accuracy = Accuracy::new(&trial);
    let (judgement, mut headings) = (judge(&trial, &accuracy)?, Vec::new());
    if judgement.verdict == Verdict::Different {
        let is_described = session.may_describe(symbol);
        if is_described || session.has_log() {
            // A difference stays one if its inputs cannot be read.
            headings = headings::of(&trial, &accuracy, &judgement).unwrap_or_default();
        }
        if is_described {
            let mut difference = difference::describe(*number, &trial, &judgement, &headings);
            if let Some((key, text)) = save(session, *number, &trial) {
                difference[key] = text.into();
            }
            session.add_difference(symbol, &difference);
        }
    }
    Ok(Outcome { verdict: judgement.verdict, worst: judgement.worst, nanoseconds, headings })
}

/// If the user wants calls saved, returns a field for the difference's description.
fn save(session: &Session, number: u64, trial: &Trial) -> Option<(&'static str, String)> {
    let path =
        session.link("save")?.join(format!("{}-{number}.rnppcall", trial.call.symbol.name()));
    let bytes = saved::size(number, trial);
    if !session.take_room(bytes) {
        return Some(("not_saved", format!("its {bytes} bytes would pass --save-limit")));
    }
    Some(match saved::write(&path, number, trial) {
        Ok(()) => ("saved", path.display().to_string()),
        Err(error) => {
            _ = fs::remove_file(&path);
            session.fail(&format!("cannot write {}: {error:#}", path.display()));
            ("not_saved", format!("{error:#}"))
        }
    })
}
