//! Results recorded from NVIDIA's NPP on a GPU, which test the host backend where there is none.
//!
//! The file has a line for each function: its name, a checksum of the inputs, and each case's
//! outcome, with `|` between them.

use crate::reductions::cases::{Case, Cases};
use crate::reductions::differences;
use crate::subject::results::verdict;
use crate::subject::{narrowness, recorded};
use crate::world::{World, report};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Abi, Reduction};
use rnpp_harness::number;
use rnpp_harness::reduction::{Input, ROWS, Results, outputs_by_value};
use std::fmt::Write;

const RECORDED: &str = include_str!("../../../../../recorded/reductions.txt");

fn cases(row: &Reduction) -> Vec<Case> {
    Cases::new(row, &Abi::ALL, 3).with_values().list
}

pub fn checksum(bytes: impl Iterator<Item = u8>) -> String {
    format!("{:08x}", bytes.fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())))
}

fn inputs_checksum(row: &Reduction) -> String {
    checksum(cases(row).into_iter().flat_map(|case| case.input(row).planes.concat()))
}

/// The first line of a file of results.
pub fn heading(world: &World) -> Result<String> {
    let (label, card) = (&world.nvidia()?.label, &world.gpu()?.0.name);
    Ok(format!("# Results of {label} on an {card}, from `conformance record`.\n"))
}

pub fn record(world: &World) -> Result<String> {
    let mut file = heading(world)?;
    let mut nvidia = world.on_nvidia_s_null_stream()?;
    for row in &*ROWS {
        write!(file, "{}|{}", row.name, inputs_checksum(row))?;
        for case in cases(row) {
            write!(file, "|{}", nvidia.run(row, &case.input(row), case.placement)?)?;
        }
        file.push('\n');
    }
    Ok(file)
}

/// Each recorded case, with NPP's results.
pub fn results(row: &Reduction) -> Result<Vec<(Case, Results)>> {
    let fields: Vec<_> = recorded::line(&[RECORDED], &row.name)?.split('|').collect();
    let cases = cases(row);
    ensure!(!cases.is_empty(), "no case is compared");
    let current = fields[0] == inputs_checksum(row) && fields.len() == cases.len() + 1;
    ensure!(current, "the cases have changed: see `run record` in docs/testing.md");
    cases.into_iter().zip(&fields[1..]).map(|(case, text)| Ok((case, parse(row, text)?))).collect()
}

pub fn check(world: &World, row: &Reduction) -> Result<()> {
    let (mut host, mut failures) = (world.on_host(), Vec::new());
    for (case, npp) in results(row)? {
        let input = case.input(row);
        let got = host.run(row, &input, case.placement)?;
        match differences::judge(row, &input, &got, &npp) {
            Ok(difference) => {
                world.count(&format!("recorded {}", verdict(difference)));
                if let Some(heading) = difference {
                    is_narrow(world, row, &input, [&got, &npp], heading)
                        .with_context(|| format!("{case:?}"))?;
                }
            }
            Err(mismatch) => failures.push(format!("{case:?}: {mismatch}")),
        }
    }
    report(failures)
}

/// `heading` excuses NPP's results, but not when one of them or the status is moved.
fn is_narrow(
    world: &World,
    row: &Reduction,
    input: &Input,
    [ours, npp]: [&Results; 2],
    heading: &str,
) -> Result<()> {
    crate::reference::lists_difference(&row.name, heading)?;
    let judge = |moved: &Results| differences::judge(row, input, ours, moved);
    let other_status = Results { status: npp.status - 1, ..npp.clone() };
    ensure!(judge(&other_status).is_err(), "`{heading}` excuses any status");
    let pairs = ours.values.iter().zip(&npp.values).map(|(&ours, &npp)| [ours, npp]);
    let values = outputs_by_value(row).map(|output| output.element.part()).zip(pairs);
    narrowness::check(world, heading, values, |index, value| {
        let among = |others: &Results| {
            let mut moved = others.clone();
            moved.values[index] = value;
            judge(&moved)
        };
        among(npp).is_ok() && among(ours) != Ok(None)
    })
}

fn parse(row: &Reduction, text: &str) -> Result<Results> {
    if let Some(status) = text.strip_prefix('!') {
        return Ok(Results { status: status.parse()?, values: Vec::new() });
    }
    let types = outputs_by_value(row).map(|output| output.element.part());
    let values = types.zip(text.split(' ')).map(|(part, text)| number::parse(part, text));
    Ok(Results { status: 0, values: values.collect::<Result<_>>()? })
}
