//! Bad arguments: their statuses, and that a refused call writes nothing.

use super::{Purpose, Subject, overlooked};
pub use crate::statuses::*;
use crate::world::{Backend, World, report};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Abi, Element, Forms, Param, Role, Signature};
use rnpp_harness::call::{Argument, Callable, Case, Contents, Outcome, Piece, Scratch, Staged};

/// A good call with some arguments replaced.
pub struct Fault {
    /// It has a name and those arguments.
    pub change: Case,
    /// In the first numbering. 0 is for a call that succeeds and writes nothing.
    pub status: i32,
    /// Whether NVIDIA's NPP can be given it without a GPU. It may launch, but not crash or differ.
    pub suits_nvidia: bool,
    /// Whether an ABI has it.
    pub exists: fn(Abi) -> bool,
}

impl Fault {
    pub fn new(change: Case, status: i32) -> Fault {
        Fault { change, status, suits_nvidia: true, exists: |_| true }
    }

    pub fn int(name: &str, value: i64, status: i32) -> Fault {
        Fault::new(Case::new(format!("{name} {value}")).with_int(name, value), status)
    }

    /// For an `NppiSize` or an `NppiRect`.
    pub fn ints(name: &str, fields: &[i32], status: i32) -> Fault {
        Fault::new(Case::new(format!("{name} {fields:?}")).with_ints(name, fields), status)
    }

    pub fn ours_alone(self) -> Fault {
        Fault { suits_nvidia: false, ..self }
    }

    pub fn only_in(self, exists: fn(Abi) -> bool) -> Fault {
        Fault { exists, ..self }
    }
}

/// The faults of the pointers and the steps that name buffers: null, misaligned, short, uneven and
/// negative. Their names are the parameter's and that word.
pub fn of_buffers(signature: &Signature, good: &Case) -> Vec<Fault> {
    let mut faults = Vec::new();
    for &Param { name, role, .. } in &signature.params {
        let Some(Argument::Value(Piece::Address(target, _) | Piece::Step(target))) =
            good.arguments.get(name)
        else {
            continue;
        };
        let (buffer, named) = (good.buffer(target), |what| Case::new(format!("{name} {what}")));
        let with = |what, value, status| Fault::new(named(what).with_int(name, value), status);
        let unit = (buffer.element.alignment()
            * if buffer.channels == 3 { 1 } else { buffer.channels }) as i64;
        if role == Role::Step {
            let row = buffer.row_bytes() as i64;
            faults.extend([with("zero", 0, STEP_ERROR), with("short", row - 1, STEP_ERROR)]);
            faults.extend((unit > 1).then(|| with("uneven", row + unit / 2, NOT_EVEN_STEP_ERROR)));
            faults
                .push(with("negative", -row, STEP_ERROR).only_in(|abi| !abi.has_negative_steps()));
        } else {
            let moved =
                named("misaligned").with(name, Piece::Address(target.clone(), unit as u64 / 2));
            faults.push(with("null", 0, NULL_POINTER_ERROR));
            faults.extend((unit > 1).then(|| Fault::new(moved, ALIGNMENT_ERROR)));
        }
    }
    faults
}

pub fn good_case(subject: &dyn Subject) -> Result<Case> {
    subject.cases(Purpose::Recorded).into_iter().next().context("there are no cases")
}

/// Each fault gets its status and writes nothing. It gives the outcome of the good call after them.
pub fn after_refusals(
    on: &mut Backend,
    signature: &Signature,
    good: &Case,
    faults: &[Fault],
) -> Result<Outcome> {
    let (staged, mut failures) = (on.stage(signature, good)?, Vec::new());
    for fault in faults.iter().filter(|fault| (fault.exists)(on.npp.abi)) {
        let status = numbered(fault.status, on.npp.abi);
        for plain in [false, signature.forms != Forms::Ctx] {
            let call = staged.changed(on.npp, plain, &fault.change)?;
            // SAFETY: the call is refused; if not, this test has failed anyway.
            let got = unsafe { call.call(&on.memory.context()) };
            if got != status || !staged.is_untouched(&*on.memory)? {
                let name = &fault.change.name;
                failures.push(format!("{name}: got {got}, not {status}, or something was written"));
            }
        }
        on.world.count("refused calls");
    }
    report(failures)?;
    staged.run(&*on.memory)
}

pub fn refusals(on: &mut Backend, subject: &dyn Subject) -> Result<()> {
    let good = good_case(subject)?;
    let after = after_refusals(on, &subject.signature(), &good, &subject.faults(&good))?;
    ensure!(after.status == 0, "a good call then returned {}", after.status);
    subject.admit(&good, &after.outputs, &subject.model(&good).context("no model")?)
}

/// NVIDIA's NPP gives each fault our status, unless it is one that it is known to launch with.
pub fn against_nvidia(world: &World, subject: &dyn Subject) -> Result<()> {
    let (signature, good, mut failures) = (subject.signature(), good_case(subject)?, Vec::new());
    let Backend { npp, mut memory, .. } = Backend { npp: world.nvidia()?, ..world.on_host() };
    let mut unsized_scratch = good.clone();
    // Some of its size queries need a GPU, and without one nothing uses the scratch.
    for (_, buffer) in &mut unsized_scratch.buffers {
        if let Contents::Scratch(_) = buffer.contents {
            buffer.contents = Contents::Pieces(vec![Piece::Bytes(vec![0; 1 << 16])]);
        }
    }
    let staged = Staged::new(npp, &signature, &unsized_scratch, Scratch::default(), &mut *memory)?;
    let unnoticed = staged.call(&memory.context()) == 0;
    for fault in
        subject.faults(&good).iter().filter(|fault| fault.suits_nvidia && (fault.exists)(npp.abi))
    {
        // SAFETY: there is no GPU, so NPP only looks at the arguments.
        let got = unsafe { staged.changed(npp, false, &fault.change)?.call(&memory.context()) };
        // Up to 13.0, some functions do not notice that their launch failed.
        let launched =
            [LAUNCH_ERROR, MEMCPY_ERROR, MEMSET_ERROR].contains(&got) || got == 0 && unnoticed;
        match numbered(fault.status, npp.abi) {
            status if status == got => world.count("statuses equal to NPP's"),
            _ if launched && overlooked::by_other_function(npp.abi, &signature.name, fault) => {
                world.count("faults that NPP launches with")
            }
            status => {
                failures.push(format!("{}: rnpp returns {status}, NPP {got}", fault.change.name))
            }
        }
    }
    report(failures)
}

/// Both forms of each size query agree, refuse a null result or a negative size, and grow no faster
/// than the input.
pub fn size_queries(world: &World, subject: &dyn Subject) -> Result<()> {
    let (npp, good, context) = (&world.host, good_case(subject)?, Default::default());
    for query in queries(&good) {
        let ask = |plain, case: &Case| Callable::query(npp, query, plain, case, &context);
        Callable::scratch_bytes(npp, query, &good, &context)?;
        ensure!(ask(false, &good)? == ask(query.forms != Forms::Ctx, &good)?, "the forms disagree");
        let null = good.clone().with_int("hpBufferSize", 0);
        // SAFETY: a size query only reads host arrays.
        let status =
            unsafe { Callable::new(npp, query, false, &null, &Default::default())?.call(&context) };
        ensure!(status == NULL_POINTER_ERROR, "{} returns {status} for null", query.name);
        for Param { name, .. } in query.params.iter().filter(|it| it.element == Element::NppiSize) {
            let refused = ask(false, &good.clone().with_ints(name, &[-1, 3]))?;
            ensure!(refused == (SIZE_ERROR, u64::MAX), "{} accepts a negative {name}", query.name);
        }
        // An int may be too narrow for the larger answer.
        if !npp.abi.has_int_lengths() {
            let bytes =
                |times| Callable::scratch_bytes(npp, query, &enlarged(&good, times), &context);
            let (once, tenfold) = (bytes(1)?, bytes(10)?);
            ensure!(tenfold <= 10 * once + 4096, "{} grows from {once} to {tenfold}", query.name);
        }
    }
    Ok(())
}

/// With an input of `times` 8192x8192 elements, as far as a size query can tell.
fn enlarged(case: &Case, times: usize) -> Case {
    let signal = case.clone().with_int("nLength", (times << 26) as i64);
    ["oSizeROI", "oSrcRoiSize"]
        .iter()
        .fold(signal, |case, name| case.with_size(name, 8192, 8192 * times))
}

pub fn has_size_queries(subject: &dyn Subject) -> bool {
    good_case(subject).is_ok_and(|good| queries(&good).next().is_some())
}

pub fn queries(case: &Case) -> impl Iterator<Item = &Signature> {
    case.buffers.iter().filter_map(|(_, buffer)| match &buffer.contents {
        Contents::Scratch(query) => Some(query),
        _ => None,
    })
}
