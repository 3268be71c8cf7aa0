//! A reduction's bad arguments: their statuses, and that a refused call writes nothing.

use super::cases::{self, Data};
use super::model;
use crate::subject::faults::*;
use crate::subject::overlooked;
use crate::world::{Backend, World, report};
use anyhow::{Result, ensure};
use rnpp_catalog::{Abi, Domain, Reduction, Role, Statistic};
use rnpp_harness::call::{Callable, Case, Piece, Placement};
use rnpp_harness::library::Context;
use rnpp_harness::number::{encode, range};
use rnpp_harness::reduction::{self, Input, Results};

fn good_call(row: &Reduction) -> (Input, Case) {
    let height = if row.domain() == Domain::Image { 3 } else { 1 };
    let input = cases::Case::dense(4, height, Data::Planted, 4).input(row);
    let case = input.case(row, Placement { padding: 8, ..Placement::default() });
    (input, case)
}

/// Each replaces one argument.
fn faults(row: &Reduction, good: &Case) -> Vec<Fault> {
    let mut faults = of_buffers(&row.signature(), good);
    for param in &row.params {
        let name = param.name;
        match param.role {
            Role::OptionalResult(_) => {
                faults.retain(|fault| fault.change.name != format!("{name} null"));
            }
            // NPP reads its bounds without looking for null.
            Role::LowerBound | Role::UpperBound if param.is_pointer() => {
                faults.push(Fault::int(name, 0, NULL_POINTER_ERROR).ours_alone());
                if param.role == Role::UpperBound {
                    let least =
                        encode(row.element(), &vec![range(row.element()).0; param.channels]);
                    let below = Case::new(format!("{name} below the lower one"));
                    let below = below.with_host_array(name, vec![Piece::Bytes(least)]);
                    faults.push(Fault::new(below, RANGE_ERROR).ours_alone());
                }
            }
            Role::UpperBound if row.domain() == Domain::Image => {
                let element = row.element();
                let below = Case::new(format!("{name} below the lower one"));
                let below = below.with_element(name, element, &[range(element).0]);
                faults.push(Fault::new(below, RANGE_ERROR));
            }
            Role::Channel => faults.extend([0, 4].map(|at| Fault::int(name, at, COI_ERROR))),
            Role::CrossingType => {
                faults.extend([-1, 3].map(|unknown| Fault::int(name, unknown, ZC_MODE_ERROR)));
            }
            Role::Roi => faults.extend([
                Fault::ints(name, &[0, 3], 0),
                Fault::ints(name, &[4, 0], 0),
                Fault::ints(name, &[-1, 3], SIZE_ERROR),
                Fault::ints(name, &[0, i32::MIN], SIZE_ERROR),
            ]),
            Role::Length => {
                faults.push(Fault::int(name, 0, SIZE_ERROR));
                faults.push(Fault::int(name, -1, SIZE_ERROR).only_in(Abi::has_int_lengths));
                if row.outputs().any(|output| output.statistic == Statistic::SampleStdDev) {
                    faults.push(Fault::int(name, 1, SIZE_ERROR));
                }
            }
            _ => {}
        }
    }
    faults
}

/// Calls whose source would be larger than any memory. NPP launches them.
fn unaddressable(row: &Reduction) -> Vec<Fault> {
    if row.domain() == Domain::Signal {
        let long = |length| Fault::int("nLength", length, SIZE_ERROR);
        let lengths = [-1, i64::MIN, 1 << 50];
        return lengths.map(|length| long(length).only_in(|abi| !abi.has_int_lengths())).into();
    }
    let tall = Case::new("too large").with_ints("oSizeROI", &[4, i32::MAX]);
    let steps = row.params.iter().filter(|param| param.role == Role::Step);
    vec![Fault::new(steps.fold(tall, |case, step| case.with_int(step.name, 1 << 30)), SIZE_ERROR)]
}

/// Every fault that [`refusals`] tries.
pub fn all(row: &Reduction) -> Vec<Fault> {
    faults(row, &good_call(row).1).into_iter().chain(unaddressable(row)).collect()
}

/// Each fault gets its status and writes nothing, and the good call works afterwards.
pub fn refusals(on: &mut Backend, row: &Reduction) -> Result<()> {
    let (input, good) = good_call(row);
    let after = Results::from(after_refusals(on, &row.signature(), &good, &all(row))?);
    ensure!(model::expect(row, &input).admits(&after), "a good call then gave {after}");
    Ok(())
}

/// Every fault and every two faults get the same status from both libraries.
pub fn against_nvidia(world: &World, row: &Reduction) -> Result<()> {
    let ((_, good), signature, mut failures) = (good_call(row), row.signature(), Vec::new());
    let mut sides = [world.on_host(), Backend { npp: world.nvidia()?, ..world.on_host() }];
    let calls = [sides[0].stage(&signature, &good)?, sides[1].stage(&signature, &good)?];
    let (abi, mut faults) = (world.host.abi, faults(row, &good));
    faults.retain(|fault| fault.suits_nvidia && (fault.exists)(abi));
    let is_overlooked = |fault| overlooked::by_reduction(abi, &row.name, fault);
    // Among the other functions NPP's order varies, and some leave an argument unchecked.
    let in_order = reduction::is_core(row);

    for (a, b) in (0..faults.len()).flat_map(|a| (a..faults.len()).map(move |b| (a, b))) {
        let (is_pair, [a, b]) = (a != b, [&faults[a], &faults[b]]);
        let mut change = a.change.clone();
        change.arguments.extend(b.change.arguments.clone());
        if is_pair && change.arguments.len() == 1 {
            continue;
        }
        let status = |side: usize| -> Result<i32> {
            let call = calls[side].changed(sides[side].npp, false, &change)?;
            // SAFETY: rnpp refuses the call, and without a GPU NPP only looks at the arguments.
            Ok(unsafe { call.call(&sides[side].memory.context()) })
        };
        let (got, npp, own) = (status(0)?, status(1)?, [a, b].map(|it| numbered(it.status, abi)));
        match npp {
            _ if npp == got => world.count("statuses equal to NPP's"),
            LAUNCH_ERROR if is_overlooked(a) && is_overlooked(b) => {
                world.count("faults that NPP launches with")
            }
            _ if !in_order && is_pair && own.contains(&got) && own.contains(&npp) => {
                world.count("pairs of faults of which NPP names the other");
            }
            _ => {
                let [a, b] = [a, b].map(|fault| &fault.change.name);
                failures.push(format!("{a} and {b}: rnpp returns {got}, NPP {npp}"));
            }
        }
    }
    report(failures)
}

/// Both forms of the size query write one size in the ABI's width, for empty inputs too.
pub fn size_query(world: &World, row: &Reduction) -> Result<()> {
    let (npp, context, query) = (&world.host, Context::default(), row.query_signature());
    let of = |side: i32| {
        Case::new("").with_int("nLength", side.into()).with_ints("oSizeROI", &[side; 2])
    };
    let usual = reduction::row("nppsNorm_Inf_32f")?.query_signature();
    let bytes = Callable::scratch_bytes(npp, &usual, &of(1), &context)? as u64;
    ensure!((1..=256 << 10).contains(&bytes), "the size is {bytes}");
    let untouched = if npp.abi.has_int_lengths() { 0xffff_ffff << 32 } else { 0 };
    for plain in [false, true] {
        let ask = |side| Callable::query(npp, &query, plain, &of(side), &context);
        for side in [0, 1, 1920, i32::MAX] {
            ensure!(ask(side)? == (0, bytes | untouched), "{:x?} for {side}", ask(side)?);
        }
        for null in [1, -1].map(|side| of(side).with_int("hpBufferSize", 0)) {
            let call = Callable::new(npp, &query, plain, &null, &Default::default())?;
            // SAFETY: a size query takes nothing but a size and this pointer.
            ensure!(unsafe { call.call(&context) } == NULL_POINTER_ERROR, "it accepts null");
        }
        if row.domain() == Domain::Image || npp.abi.has_int_lengths() {
            ensure!(ask(-1)? == (SIZE_ERROR, u64::MAX), "it accepts a negative size");
        }
    }
    Ok(())
}
