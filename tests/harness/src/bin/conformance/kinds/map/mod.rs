//! Elementwise functions and the running sum.

mod cases;
mod differences;
mod exhaustive;
mod expected;
mod extensions;
mod hand_worked;
mod inputs;
mod integers;
mod large;
mod reals;
mod running_sum;
mod values;

use crate::statuses::{BAD_ARGUMENT_ERROR, ROUND_MODE_ERROR};
use crate::subject::faults::{self, NULL_POINTER_ERROR, SIZE_ERROR, STEP_ERROR};
use crate::subject::{Fault, Purpose, Subject};
use crate::{Needs, Suite};
use anyhow::{Result, bail, ensure};
use differences::Disagreement;
use inputs::Inputs;
use rnpp_catalog::map::{self, Checks, Row};
use rnpp_catalog::{Param, Role, Signature};
use rnpp_harness::call::{Case, Values};
use rnpp_harness::number::Number;

/// The most elements that the model is asked for.
const MODELLED: usize = 30_000;

struct Elementwise(Row);

pub fn subjects() -> Vec<Box<dyn Subject>> {
    let rows = map::rows().into_iter().map(|row| Box::new(Elementwise(row)) as Box<dyn Subject>);
    rows.chain([Box::new(running_sum::RunningSum) as Box<dyn Subject>]).collect()
}

pub fn add_tests(suite: &mut Suite) {
    for row in map::rows().into_iter().filter(|row| row.signature.name.starts_with("npps")) {
        let name = format!("gpu::exhaustive::{}", row.signature.name);
        suite.add(name, Needs::GpuAndNvidia, move |world| exhaustive::against_nvidia(world, &row));
    }
    suite.add_for_backends("hand_worked::elementwise", hand_worked::elementwise);
    suite.add_for_backends("hand_worked::repeated_row", hand_worked::repeated_row);
    suite.add_for_backends("hand_worked::same_buffer", hand_worked::same_buffer);
    extensions::add_tests(suite);
    large::add_tests(suite);
}

/// The signature of the function `name`.
fn signature(name: &str) -> Signature {
    let found = map::signatures().into_iter().find(|signature| signature.name == name);
    found.unwrap_or_else(|| panic!("{name} is not in the catalog"))
}

/// Calls `visit(output, index, ours, theirs)` for each value whose bytes differ.
fn each_difference(
    ours: &[Values],
    theirs: &[Values],
    mut visit: impl FnMut(usize, usize, Number, Number) -> Result<()>,
) -> Result<()> {
    let lengths = |outputs: &[Values]| outputs.iter().map(|v| v.bytes.len()).collect::<Vec<_>>();
    ensure!(lengths(ours) == lengths(theirs), "the outputs differ in length");
    for (output, (ours, theirs)) in ours.iter().zip(theirs).enumerate().filter(|(_, (a, b))| a != b)
    {
        let (part, size) = (ours.part, ours.part.bytes());
        let pairs = ours.bytes.chunks(size).zip(theirs.bytes.chunks(size)).enumerate();
        for (index, (a, b)) in pairs.filter(|(_, (a, b))| a != b) {
            visit(output, index, Number::decode(part, a), Number::decode(part, b))?;
        }
    }
    Ok(())
}

/// Wherever ours and NPP's values differ, ours must be right, and NPP's must be right too or fall
/// under a known difference. If `same_integers`, two integers cannot both be right.
fn judge(
    row: &Row,
    case: &Case,
    [ours, npp]: [&[Values]; 2],
    same_integers: bool,
) -> Result<Option<&'static str>> {
    let (inputs, mut known) = (Inputs::new(row, case), None);
    each_difference(ours, npp, |output, index, ours, npp| {
        let (element, right) = inputs.expect(output, index);
        ensure!(right.admits(ours), "{element} gives {ours}, not {}", right.best);
        if right.admits(npp) && (row.result.is_float() || !same_integers) {
            return Ok(());
        }
        known = differences::explain(&Disagreement { row, case, index, element, ours, npp });
        if known.is_none() {
            bail!("[{index}], {element}, gives {ours}, and in NPP {npp}");
        }
        Ok(())
    })?;
    Ok(known)
}

impl Subject for Elementwise {
    fn signature(&self) -> Signature {
        self.0.signature.clone()
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        cases::of(&self.0, purpose)
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let (inputs, part) = (Inputs::new(&self.0, case), self.0.result.part());
        let targets = inputs::targets(&self.0);
        let target = case.buffer(targets[0]);
        let count = target.row_bytes() * target.height / part.bytes();
        let values = |output| (0..count).map(move |index| (output, index));
        let best = |(output, index)| inputs.expect(output, index).1.best;
        let outputs = 0..targets.len();
        (count <= MODELLED).then(|| {
            outputs.map(|output| Values::of_numbers(part, values(output).map(best))).collect()
        })
    }

    fn admit(&self, case: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        let inputs = Inputs::new(&self.0, case);
        each_difference(got, right, |output, index, got, _| {
            let (element, right) = inputs.expect(output, index);
            ensure!(right.admits(got), "[{index}], {element}, gives {got}, not {}", right.best);
            Ok(())
        })
    }

    /// Many of NPP's functions go wrong at greater scale factors.
    fn suits_nvidia(&self, case: &Case) -> bool {
        (-16..=16).contains(&case.int("nScaleFactor"))
    }

    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        judge(&self.0, case, [ours, npp], false)
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&self.0.signature, good);
        faults.extend(if self.0.layout.is_some() { roi_faults() } else { signal_faults(&self.0) });
        if self.0.family.ends_with("Every") {
            faults.retain(|f| f.status != STEP_ERROR || !f.change.name.starts_with("nSrcStep"));
        }
        if self.0.checks == Checks::Silent {
            faults.iter_mut().for_each(|fault| fault.status = 0);
        }
        faults
    }
}

fn roi_faults() -> Vec<Fault> {
    let with = |roi: [i32; 2], status| Fault::ints("oSizeROI", &roi, status);
    let huge = Case::new("2 TiB").with_ints("oSizeROI", &[1 << 20, i32::MAX]);
    let steps = ["nSrcStep", "nDstStep", "nSrcDstStep"];
    let huge = steps.iter().fold(huge, |case, step| case.with_int(step, 1 << 24));
    vec![
        with([0, 2], 0),
        with([2, 0], 0),
        with([-1, 2], SIZE_ERROR),
        with([2, -1], SIZE_ERROR),
        Fault::new(huge, SIZE_ERROR),
    ]
}

fn signal_faults(row: &Row) -> Vec<Fault> {
    let empty =
        Case::new("nLength 0 and null").with_int("nLength", 0).with_int(inputs::targets(row)[0], 0);
    let first = if row.checks == Checks::LengthFirst { SIZE_ERROR } else { NULL_POINTER_ERROR };
    let mut faults = vec![Fault::int("nLength", 0, SIZE_ERROR), Fault::new(empty, first)];
    if row.signature.param(Role::Length) == Some(&Param::LENGTH) {
        faults.push(Fault::int("nLength", -1, SIZE_ERROR));
    }
    if row.signature.has(Role::Level) && row.result.is_pair() {
        let level = |x| Case::new(format!("nLevel {x}")).with_element("nLevel", row.result, &[x]);
        faults.extend([0.0, -3.0].map(|x| Fault::new(level(x), BAD_ARGUMENT_ERROR)));
    }
    if inputs::named(row, "eRoundMode").is_some() {
        let unknown =
            Case::new("eRoundMode 3").with_int("eRoundMode", 3).with_int("nScaleFactor", 1);
        faults.push(Fault::new(unknown, ROUND_MODE_ERROR).ours_alone());
    }
    faults
}
