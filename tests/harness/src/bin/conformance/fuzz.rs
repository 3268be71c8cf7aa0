//! Seeded fuzzing of every export's scalars and pointers, on the host backend. `ci/fuzz` runs it
//! under valgrind, on a library that checks its arithmetic.
//!
//! A size or a step that is larger and still legal would describe memory that the caller lacks. So
//! those become only empty, illegal or unaddressable, and the good cases supply the legal ones. The
//! exception is an image of one row, whose step may be anything.

use crate::any::{FUNCTIONS, Function};
use crate::reference;
use crate::statuses::numbered;
use crate::subject::Purpose;
use anyhow::{Result, ensure};
use fastrand::Rng;
use libtest_mimic::Trial;
use rnpp_catalog::{Element, Forms, Param, Role, Signature, Space, histogram};
use rnpp_harness::call::{Argument, Callable, Case, Contents, Piece, Staged};
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::memory::Host;
use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};

const CASES: usize = 2;
const CALLS_FOR_EACH_CASE: usize = 40;
/// What a panic becomes.
const NPP_ERROR: i32 = -2;

const EMPTY_OR_NEGATIVE: [i32; 5] = [0, -1, -65_536, i32::MIN + 1, i32::MIN];
/// Counts of what lies in the caller's buffers.
const COUNTS: [Role; 4] = [Role::LevelCount, Role::BatchSize, Role::RingCount, Role::MatchCount];

/// Small numbers, ends of types, infinities, NaNs and subnormals, in whatever type reads them.
fn wild_bytes(rng: &mut Rng) -> Piece {
    let ints = [0, 1, -1, 2, 3, 31, 32, 33, 63, 64, 65, -31, -32, -64, 127, 128, 1024, -1075];
    let words = [
        i32::MAX,
        i32::MIN,
        0x7f80_0000,
        -0x80_0000,
        0x7fc0_0000,
        0x7ff0_0000,
        0x7f7f_ffff,
        0x8000,
        0x7fff,
    ];
    let mut word = |_| match rng.u8(..3) {
        0 => ints[rng.usize(..ints.len())],
        1 => words[rng.usize(..words.len())],
        _ => rng.i32(..),
    };
    Piece::ints(&[0; 4].map(&mut word))
}

/// `case` with one argument spoilt.
fn spoil(case: Case, signature: &Signature, npp: &Npp, rng: &mut Rng) -> Case {
    let param @ Param { name, role, .. } = signature.params[rng.usize(..signature.params.len())];
    let (low, choice) = (EMPTY_OR_NEGATIVE[rng.usize(..EMPTY_OR_NEGATIVE.len())], rng.usize(..4));
    match (param.element, case.arguments.get(name).cloned()) {
        (_, Some(Argument::Host(pieces))) if param.space == Space::Host && choice > 0 => {
            let spoilt =
                |_| if role == Role::LevelCount { Piece::ints(&[low]) } else { wild_bytes(rng) };
            case.with_host_array(name, (0..pieces.len()).map(spoilt).collect())
        }
        _ if param.is_pointer() || role == Role::Step => case.with_int(name, 0),
        (Element::Number(_), _) if COUNTS.contains(&role) || role == Role::Length => {
            case.with_int(name, 0)
        }
        _ if COUNTS.contains(&role) => case.with_int(name, low.into()),
        (Element::Size, _) if npp.abi.has_int_lengths() => case.with_int(name, low.into()),
        (Element::Size, _) => {
            case.with_int(name, [low.into(), 1 << 41, i64::MAX, i64::MIN][choice])
        }
        (Element::NppiSize, _) if choice == 0 && signature.has(Role::Step) => {
            unaddressable(case, signature, name)
        }
        (Element::NppiSize, _) => {
            case.with_ints(name, &[[low, low], [low, i32::MAX], [i32::MAX, low], [1, low]][choice])
        }
        (Element::NppiRect, _) => {
            let mut rect = [0, 0, 1, 1];
            rect[choice] = if choice % 2 == 0 && rng.bool() { i32::MAX } else { low };
            case.with_ints(name, &rect)
        }
        _ => case.with(name, wild_bytes(rng)),
    }
}

/// The most rows, as far apart as they can be.
fn unaddressable(case: Case, signature: &Signature, size: &str) -> Case {
    let steps = signature.all(Role::Step);
    steps.fold(case.with_ints(size, &[1, i32::MAX]), |case, step| {
        case.with_int(step.name, (i32::MAX - 63).into())
    })
}

/// The first row alone, with a wild step for each image that has the ROI's rows.
fn first_row(function: &Function, good: &Case, rng: &mut Rng) -> Case {
    let mut case = good.arguments_alone();
    let Some(roi) = function.roi() else { return case };
    let size = good.ints(roi);
    for (name, image) in function.steps(good) {
        if image.height == size[1] as usize {
            let steps = [i32::MIN, i32::MIN + 64, i32::MAX - 63, -64, rng.i32(..) & !63];
            case = case.with_ints(name, &[steps[rng.usize(..steps.len())]]);
        }
    }
    case.with_ints(roi, &[size[0], 1])
}

fn fuzz(npp: &Npp, function: &Function, seed: u64) -> Result<()> {
    let (mut rng, signature, context) =
        (Rng::with_seed(seed), &function.signature, Context::default());
    let listed = reference::statuses::of(function)?;
    let mut cases = function.cases(Purpose::Recorded);
    cases.retain(|case| case.buffers.iter().all(|(_, buffer)| !buffer.placement.bottom_up));
    for good in rng.choose_multiple(cases, CASES) {
        let mut memory = Host::default();
        let staged = Staged::new(npp, signature, &good, Default::default(), &mut memory)?;
        let arguments = good.arguments_alone();
        for turn in 0..CALLS_FOR_EACH_CASE {
            let mut case = if turn % 3 == 2 {
                first_row(function, &good, &mut rng)
            } else {
                arguments.clone()
            };
            for _ in 0..turn % 4 {
                case = spoil(case, signature, npp, &mut rng);
            }
            let plain = rng.bool() && signature.forms != Forms::Ctx;
            // SAFETY: the arguments are illegal, or name no more than the staged memory.
            let status = unsafe { staged.changed(npp, plain, &case)?.call(&context) };
            ensure!(status != NPP_ERROR, "it panicked on {:?}", case.arguments);
            let is_listed = status == 0 || listed.iter().any(|&it| numbered(it, npp.abi) == status);
            ensure!(is_listed, "the reference lacks {status}, for {:?}", case.arguments);
            for (_, buffer) in &good.buffers {
                let Contents::Scratch(query) = &buffer.contents else { continue };
                fuzz_query(npp, query, &arguments, &mut rng)?;
            }
        }
        staged.collect(0, &memory)?;
    }
    Ok(())
}

/// A size query touches nothing but its answer, so any scalars do.
fn fuzz_query(npp: &Npp, query: &Signature, good: &Case, rng: &mut Rng) -> Result<()> {
    let scalars = query.params.iter().filter(|param| !param.is_pointer());
    let case = scalars.fold(good.clone(), |case, Param { name, .. }| {
        if rng.u8(..4) == 0 { case } else { case.with(name, wild_bytes(rng)) }
    });
    let plain = rng.bool() && query.forms != Forms::Ctx;
    let (status, answer) = Callable::query(npp, query, plain, &case, &Context::default())?;
    ensure!(status != NPP_ERROR, "{} panicked on {:?}", query.name, case.arguments);
    ensure!(status == 0 || answer == u64::MAX, "{} wrote an answer with {status}", query.name);
    Ok(())
}

/// The exports that take no image or signal.
fn fuzz_the_rest(npp: &Npp, seed: u64) -> Result<()> {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..1000 {
        let count = rng.i32(-2..40);
        let case = Case::new("levels")
            .with_host_array("hpLevels", vec![Piece::ints(&vec![0; count.max(0) as usize])])
            .with_ints("nLevels", &[count])
            .with("nLowerLevel", wild_bytes(&mut rng))
            .with("nUpperLevel", wild_bytes(&mut rng));
        let levels =
            Callable::new(npp, &histogram::even_levels(), true, &case, &Default::default())?;
        // SAFETY: the array has `count` places.
        let status = unsafe { levels.call(&Context::default()) };
        ensure!(status != NPP_ERROR, "it panicked on {:?}", case.arguments);
    }
    let free = npp.function("nppsFree")?;
    for allocator in rnpp_catalog::allocators() {
        for length in [0, 1, rng.u64(..1000), u64::MAX, 1 << 63, u64::MAX / 8 + 2] {
            // SAFETY: these are their signatures, and the bytes are those that were asked for.
            unsafe {
                let signal = npp.function(&allocator.name)?.call(length);
                if signal != 0 {
                    let length = if npp.abi.has_int_lengths() {
                        length as u32 as usize
                    } else {
                        length as usize
                    };
                    ensure!(length < 1000, "{} gave {length} elements", allocator.name);
                    (signal as *mut u8).write_bytes(1, length * allocator.element.bytes());
                }
                free.call(signal);
            }
        }
    }
    Ok(())
}

/// `FUZZ_SEED` gives other calls. Call this before any thread starts.
pub fn trials() -> Result<Vec<Trial>> {
    // SAFETY: no other thread reads the environment yet.
    unsafe { env::set_var("RNPP_BACKEND", "host") };
    let npp: &Npp = Box::leak(Box::new(Npp::rnpp(&rnpp_harness::library::rnpp_path()?)?));
    let fuzzer = |function: &'static Function| {
        trial(&function.signature.name, move |seed| fuzz(npp, function, seed))
    };
    let rest = trial("the_rest", |seed| fuzz_the_rest(npp, seed));
    Ok(FUNCTIONS.iter().map(fuzzer).chain([rest]).collect())
}

fn trial(name: &str, test: impl FnOnce(u64) -> Result<()> + Send + 'static) -> Trial {
    let (name, mut seed) = (format!("fuzz::{name}"), DefaultHasher::new());
    (&name, env::var("FUZZ_SEED").ok()).hash(&mut seed);
    crate::trial(name, move || test(seed.finish()))
}
