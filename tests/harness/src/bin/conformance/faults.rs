//! Bad arguments: their statuses, and that a refused call writes nothing.

use crate::cases::{Case, Data};
use crate::model;
use crate::statuses::*;
use crate::world::{Backend, World, report};
use anyhow::{Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role, Statistic};
use rnpp_harness::input::Placement;
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::number::{Number, range};
use rnpp_harness::staging::Staged;

/// One argument of a good call, replaced.
struct Fault {
    name: String,
    param: usize,
    word: u64,
    status: i32,
}

fn good_case(row: &Reduction) -> Case {
    let height = if row.domain() == Domain::Image { 3 } else { 1 };
    let placement = Placement { padding: 8, ..Placement::default() };
    Case { width: 4, height, data: Data::Planted, placement, seed: 4 }
}

fn faults(npp: &Npp, good: &Staged) -> Vec<Fault> {
    let (row, mut faults) = (good.row, Vec::new());
    let step_error = numbered(STEP_ERROR, npp.abi);
    let (mut planes, mut unit, mut row_bytes) = (row.planes().into_iter(), 0, 0);
    let mut is_upper_bound = false;
    for (param, (about, &word)) in row.params.iter().zip(&good.arguments.words).enumerate() {
        let mut add = |what: &str, word, status| {
            faults.push(Fault { name: format!("{} {what}", about.name), param, word, status });
        };
        let extent = |width, height| npp.extent(row.domain(), width, height);
        match about.role {
            Role::Source(_) | Role::Mask => {
                let (element, channels) = planes.next().expect("each such role has a plane");
                row_bytes = (4 * element.bytes() * channels) as u64;
                unit = if channels == 3 { element.bytes() as u64 } else { row_bytes / 4 };
                add("null", 0, NULL_POINTER_ERROR);
                if unit > 1 {
                    add("misaligned", word + unit / 2, ALIGNMENT_ERROR);
                }
            }
            Role::Output(output) => {
                if !output.optional {
                    add("null", 0, NULL_POINTER_ERROR);
                }
                if output.element.alignment() > 1 {
                    add(
                        "misaligned",
                        word + output.element.alignment() as u64 / 2,
                        ALIGNMENT_ERROR,
                    );
                }
            }
            Role::Scratch | Role::Bounds(_) => add("null", 0, NULL_POINTER_ERROR),
            Role::Channel => {
                add("0", 0, COI_ERROR);
                add("4", 4, COI_ERROR);
            }
            Role::Bound(_) => {
                if std::mem::replace(&mut is_upper_bound, true) && row.domain() == Domain::Image {
                    let below = Number::new(row.element(), range(row.element()).0);
                    add("below the lower one", below.bits(), RANGE_ERROR);
                }
            }
            Role::CrossingType => {
                add("-1", u64::MAX, ZC_MODE_ERROR);
                add("3", 3, ZC_MODE_ERROR);
            }
            Role::Step => {
                add("0", 0, step_error);
                add("short of a row", row_bytes - 1, step_error);
                if unit > 1 {
                    add("uneven", row_bytes + unit / 2, NOT_EVEN_STEP_ERROR);
                }
                if !npp.abi.has_negative_steps() {
                    add("negative", word.wrapping_neg(), step_error);
                }
            }
            Role::Roi => {
                add("of no width", extent(0, 3), 0);
                add("of no height", extent(4, 0), 0);
                add("of negative width", extent(-1, 3), SIZE_ERROR);
                add("of negative height", extent(0, i32::MIN.into()), SIZE_ERROR);
            }
            Role::Length => {
                add("0", extent(0, 1), SIZE_ERROR);
                if row.outputs().any(|output| output.statistic == Statistic::SampleStdDev) {
                    add("1", extent(1, 1), SIZE_ERROR);
                }
                if npp.abi.has_int_lengths() {
                    add("negative", extent(-1, 1), SIZE_ERROR);
                }
            }
            Role::ScaleFactor => {}
        }
    }
    faults
}

/// Each fault gets its status and writes nothing, and the good call works afterwards.
pub fn refusals(on: &mut Backend, row: &Reduction) -> Result<()> {
    let (case, mut failures) = (good_case(row), Vec::new());
    let input = case.input(row);
    let mut staged = on.stage(row, &input, case.placement)?;
    let good = staged.arguments.words.clone();
    let mut calls: Vec<_> = faults(on.npp, &staged)
        .into_iter()
        .map(|Fault { name, param, word, status }| (name, with(&good, param, word), status))
        .collect();
    calls.extend(
        unaddressable(on.npp, row, &good).map(|words| ("too large".into(), words, SIZE_ERROR)),
    );

    for (name, words, status) in calls {
        staged.arguments.words = words;
        let got = [staged.call(&on.memory.context()), staged.call_plain(on.npp)?];
        on.world.count("refused calls");
        if got != [status; 2] || !staged.is_untouched(&*on.memory)? {
            failures.push(format!("{name}: got {got:?}, not {status}, or something was written"));
        }
    }
    report(failures)?;
    staged.arguments.words = good;
    let after = staged.run(&*on.memory)?;
    ensure!(model::expect(row, &input).admits(&after), "a good call then gave {after}");
    Ok(())
}

fn with(words: &[u64], param: usize, word: u64) -> Vec<u64> {
    let mut words = words.to_vec();
    words[param] = word;
    words
}

/// Calls whose source would be larger than any memory. NPP launches them.
fn unaddressable(npp: &Npp, row: &Reduction, good: &[u64]) -> impl Iterator<Item = Vec<u64>> {
    let extents = match row.domain() {
        Domain::Image => vec![npp.extent(Domain::Image, 4, i32::MAX.into())],
        Domain::Signal if npp.abi.has_int_lengths() => vec![],
        Domain::Signal => vec![u64::MAX, 1 << 63, 1 << 50],
    };
    extents.into_iter().map(move |extent| {
        let word = |(param, &word): (&rnpp_catalog::Param, _)| match param.role {
            Role::Roi | Role::Length => extent,
            Role::Step => 1 << 30,
            _ => word,
        };
        row.params.iter().zip(good).map(word).collect()
    })
}

/// Every fault and every two faults get the same status from both libraries.
pub fn against_nvidia(world: &World, row: &Reduction) -> Result<()> {
    let (case, mut failures) = (good_case(row), Vec::new());
    let (mut ours, mut theirs) =
        (world.on_host(), Backend { npp: world.nvidia()?, ..world.on_host() });
    let (input, context) = (case.input(row), ours.memory.context());
    let mut calls =
        [ours.stage(row, &input, case.placement)?, theirs.stage(row, &input, case.placement)?];
    let good = calls.each_ref().map(|call| call.arguments.words.clone());
    let faults = calls.each_ref().map(|call| faults(&world.host, call));
    let role = |fault: &Fault| row.params[fault.param].role;
    // Among the other functions NPP's order varies, and some leave an argument unchecked.
    let in_order = rnpp_harness::is_core(row);

    // NPP reads its bounds without looking for null.
    let usable: Vec<_> =
        (0..faults[0].len()).filter(|&i| !matches!(role(&faults[0][i]), Role::Bounds(_))).collect();
    for (&i, &j) in
        usable.iter().flat_map(|i| usable.iter().map(move |j| (i, j))).filter(|(i, j)| i <= j)
    {
        let (a, b) = (&faults[0][i], &faults[0][j]);
        if i != j && a.param == b.param {
            continue;
        }
        let [got, npp] = [0, 1].map(|side| {
            let (a, b) = (&faults[side][i], &faults[side][j]);
            calls[side].arguments.words =
                with(&with(&good[side], a.param, a.word), b.param, b.word);
            calls[side].call(&context)
        });
        let only_outputs = [a, b].iter().all(|fault| matches!(role(fault), Role::Output(_)));
        match npp {
            _ if npp == got => world.count("statuses equal to NPP's"),
            LAUNCH_ERROR if only_outputs || !in_order => {
                world.count("faults that NPP launches with")
            }
            _ if !in_order
                && i != j
                && [got, npp].iter().all(|status| [a.status, b.status].contains(status)) =>
            {
                world.count("pairs of faults of which NPP names the other");
            }
            _ => failures.push(format!("{} and {}: rnpp returns {got}, NPP {npp}", a.name, b.name)),
        }
    }
    report(failures)
}

/// Both forms of the size query write one size in the ABI's width, for empty inputs too.
pub fn size_query(world: &World, row: &Reduction) -> Result<()> {
    let (npp, context) = (&world.host, Context::default());
    let untouched = if npp.abi.has_int_lengths() { 0xffff_ffff << 32 } else { 0 };
    let bytes =
        npp.scratch_bytes(crate::hand_worked::row("nppsNorm_Inf_32f")?, 1, &context)? as u64;
    ensure!((1..=256 << 10).contains(&bytes), "the size is {bytes}");
    for (symbol, context) in
        [(row.size_query.clone(), None), (format!("{}_Ctx", row.size_query), Some(&context))]
    {
        let query = npp.function(&symbol)?;
        let ask = |side: i64, null: bool| {
            let mut size = u64::MAX;
            let words =
                [npp.extent(row.domain(), side, side), if null { 0 } else { &raw mut size as u64 }];
            // SAFETY: this is the shape of every size query.
            (unsafe { query.status(&words, context) }, size)
        };
        for side in [0, 1, 1920, i32::MAX.into()] {
            ensure!(
                ask(side, false) == (0, bytes | untouched),
                "{symbol} gives {:x?} for {side}",
                ask(side, false)
            );
        }
        ensure!(ask(1, true).0 == NULL_POINTER_ERROR && ask(-1, true).0 == NULL_POINTER_ERROR);
        if row.domain() == Domain::Image || npp.abi.has_int_lengths() {
            ensure!(ask(-1, false) == (SIZE_ERROR, u64::MAX), "{symbol} accepts a negative size");
        }
    }
    Ok(())
}
