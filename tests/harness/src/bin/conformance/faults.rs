//! Bad arguments: their statuses, and that a refused call writes nothing.

use crate::cases::{Case, Data};
use crate::model;
use crate::world::{Backend, World, report};
use anyhow::{Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role};
use rnpp_harness::input::{self, Placement};
use rnpp_harness::library::{Context, Npp};
use rnpp_harness::staging::Staged;

const SIZE_ERROR: i32 = -6;
const NULL_POINTER_ERROR: i32 = -8;
const NOT_EVEN_STEP_ERROR: i32 = -108;
const ALIGNMENT_ERROR: i32 = -1002;
/// Without a GPU, this is NPP's way to say that it tried to launch.
const LAUNCH_ERROR: i32 = -1000;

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
    let step_error = if npp.abi.has_renumbered_statuses() { -16 } else { -14 };
    let (unit, row_bytes) = (input::unit(row) as u64, 4 * row.pixel_bytes() as u64);
    for (param, (about, &word)) in row.params.iter().zip(&good.words).enumerate() {
        let mut add = |what: &str, word, status| {
            faults.push(Fault { name: format!("{} {what}", about.name), param, word, status });
        };
        let extent = |width, height| npp.extent(row.domain(), width, height);
        match about.role {
            Role::Source(_) | Role::Output(_) | Role::Scratch => {
                add("null", 0, NULL_POINTER_ERROR);
                let alignment = match about.role {
                    Role::Source(_) => unit,
                    Role::Output(element) => element.bytes() as u64,
                    _ => 1,
                };
                if alignment > 1 {
                    add("misaligned", word + alignment / 2, ALIGNMENT_ERROR);
                }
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
    let good = staged.words.clone();
    let mut calls: Vec<_> = faults(on.npp, &staged)
        .into_iter()
        .map(|Fault { name, param, word, status }| (name, with(&good, param, word), status))
        .collect();
    calls.extend(
        unaddressable(on.npp, row, &good).map(|words| ("too large".into(), words, SIZE_ERROR)),
    );

    for (name, words, status) in calls {
        staged.words = words;
        let got = [staged.call(&on.memory.context()), staged.call_plain(on.npp)?];
        on.world.count("refused calls");
        if got != [status; 2] || !staged.is_untouched(&*on.memory)? {
            failures.push(format!("{name}: got {got:?}, not {status}, or something was written"));
        }
    }
    report(failures)?;
    staged.words = good;
    let after = staged.run(&*on.memory)?;
    ensure!(after.agrees(&model::outcome(row, &input), row.ulps), "a good call then gave {after}");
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

/// Every fault and every two faults get the same status from both libraries, which pins the
/// order of the checks.
pub fn against_nvidia(world: &World, row: &Reduction) -> Result<()> {
    let (case, mut failures) = (good_case(row), Vec::new());
    let (mut ours, mut theirs) =
        (world.on_host(), Backend { npp: world.nvidia()?, ..world.on_host() });
    let input = case.input(row);
    let statuses = |on: &mut Backend| -> Result<Vec<(String, i32, bool)>> {
        let mut staged = on.stage(row, &input, case.placement)?;
        let (good, faults, mut statuses) =
            (staged.words.clone(), faults(on.npp, &staged), Vec::new());
        for (index, a) in faults.iter().enumerate() {
            for b in faults[index..].iter().filter(|b| b.param != a.param || b.word == a.word) {
                staged.words = with(&with(&good, a.param, a.word), b.param, b.word);
                // NPP checks some outputs only after its first launch.
                let late = [a, b]
                    .iter()
                    .all(|fault| matches!(row.params[fault.param].role, Role::Output(_)));
                statuses.push((
                    format!("{} and {}", a.name, b.name),
                    staged.call(&on.memory.context()),
                    late,
                ));
            }
        }
        Ok(statuses)
    };
    for ((name, got, late), (_, npp, _)) in
        statuses(&mut ours)?.into_iter().zip(statuses(&mut theirs)?)
    {
        if npp == LAUNCH_ERROR && late {
            continue;
        }
        world.count("statuses compared with NPP's");
        if got != npp {
            failures.push(format!("{name}: rnpp returns {got}, NPP {npp}"));
        }
    }
    report(failures)
}

/// Both forms of the size query write one size in the ABI's width, for empty inputs too.
pub fn size_query(world: &World, row: &Reduction) -> Result<()> {
    let (npp, context) = (&world.host, Context::default());
    let untouched = if npp.abi.has_int_lengths() { 0xffff_ffff << 32 } else { 0 };
    let bytes = npp.scratch_bytes(&rnpp_catalog::reductions()[0], 1, &context)? as u64;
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
