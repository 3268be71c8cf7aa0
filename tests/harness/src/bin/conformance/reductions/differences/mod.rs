//! Tells NVIDIA's known faults from disagreements. `docs/differences.md` has a heading for each.
//!
//! A rule looks at the samples behind the one value that differs, and holds NPP to the value that
//! its heading's cause gives. The model pins rnpp's own answer.

mod extremes;
mod integers;
mod moments;
mod norms;
mod overflow;

use crate::reductions::model;
use crate::statuses::QUALITY_INDEX_ERROR;
use crate::subject::headings::FLAT_QUALITY;
use rnpp_catalog::Statistic::{self, *};
use rnpp_catalog::{Domain, Reduction, Role, Type};
use rnpp_harness::number::Number;
use rnpp_harness::reduction::{Input, Results, outputs_by_value};

/// How far NPP's rounding may take a result, as a share of its size, where NPP works in floats
/// and where in doubles.
const IN_FLOATS: f64 = 2e-5;
const IN_DOUBLES: f64 = 1e-11;

/// An element of each source, as a real and an imaginary part. One source serves as both.
#[derive(Clone, Copy)]
struct Sample {
    a: [f64; 2],
    b: [f64; 2],
    column: usize,
}

/// One value on which the libraries disagree.
struct Disagreement<'a> {
    row: &'a Reduction,
    input: &'a Input,
    /// Its place among the outcome's values.
    index: usize,
    /// Which of the output's results it is, and which part of that if it is a pair.
    result: usize,
    part: usize,
    statistic: Statistic,
    /// The result's channel, without what the mask leaves out.
    samples: Vec<Sample>,
    /// [`IN_FLOATS`] or [`IN_DOUBLES`].
    rounding: f64,
    ours: f64,
    npp: f64,
}

const RULES: [fn(&Disagreement) -> Option<&'static str>; 5] =
    [extremes::explain, integers::explain, norms::explain, moments::explain, overflow::explain];

/// Whether rnpp's outcome agrees with NPP's, or else the known difference that explains NPP's.
pub fn judge(
    row: &Reduction,
    input: &Input,
    ours: &Results,
    npp: &Results,
) -> Result<Option<&'static str>, String> {
    let mismatch = || format!("rnpp gives {ours}, NPP {npp}");
    let expected = model::expect(row, input);
    if !expected.admits(ours) {
        return Err(mismatch());
    }
    // NPP waits for the variances, and refuses if one is 0.
    let refuses = row.operator.name == "QualityIndex" && npp.status == QUALITY_INDEX_ERROR;
    if refuses && (0..row.results()).any(|at| moments::has_flat_source(&samples(row, input, at))) {
        return Ok(Some(FLAT_QUALITY));
    }
    if npp.status != ours.status || npp.values.len() != ours.values.len() {
        return Err(mismatch());
    }
    // The model sums integer products exactly, where NPP may round each.
    let largest = || input.values(row).map(|value| value.value().abs()).fold(0.0, f64::max);
    let rounds_products = row.operator.name == "DotProd" && !row.element().is_float();
    let products =
        if rounds_products { largest().powi(2) * (input.width * input.height) as f64 } else { 0.0 };
    let mut known = None;
    for (index, (output, [result, part])) in outputs_by_value(row).zip(places(row)).enumerate() {
        let (ours, npp, statistic) = (ours.values[index], npp.values[index], output.statistic);
        let in_floats =
            [row.element(), output.element].iter().any(|element| element.part() == Type::F32);
        let rounding = if in_floats { IN_FLOATS } else { IN_DOUBLES };
        let selects = matches!(statistic, Min | Max) || !ours.value().is_finite();
        let size = expected.0[index].1.max(ours.value().abs()).max(products);
        if !ours.is_near(npp, if selects { 0.0 } else { size * rounding }) {
            let (samples, ours, npp) = (samples(row, input, result), ours.value(), npp.value());
            let disagreement = Disagreement {
                row,
                input,
                index,
                result,
                part,
                statistic,
                samples,
                rounding,
                ours,
                npp,
            };
            known = Some(RULES.iter().find_map(|rule| rule(&disagreement)).ok_or_else(mismatch)?);
        }
    }
    Ok(known)
}

/// The result and the part that each of an outcome's values is.
fn places(row: &Reduction) -> impl Iterator<Item = [usize; 2]> {
    row.outputs().flat_map(|output| {
        let parts = 1 + usize::from(output.element.is_pair());
        (0..row.results() * parts).map(move |at| [at / parts, at % parts])
    })
}

fn samples(row: &Reduction, input: &Input, result: usize) -> Vec<Sample> {
    let (channels, sources) = (row.layout.channels(), row.sources().collect::<Vec<_>>());
    let element = |source: usize, index: usize| {
        let (element, size) = (sources[source], sources[source].part().bytes());
        let bytes = &input.planes[source][index * element.bytes()..];
        let part = |at: usize| Number::decode(element.part(), &bytes[at..][..size]).value();
        [part(0), if element.is_pair() { part(size) } else { 0.0 }]
    };
    let first = if row.has(Role::Channel) { input.scalars.channel as usize - 1 } else { result };
    let own = if row.pooled { 0..channels } else { first..first + 1 };
    let is_kept =
        |&pixel: &usize| !row.layout.is_masked() || input.planes[sources.len()][pixel] != 0;
    let sample = |index| Sample {
        a: element(0, index),
        b: element(sources.len() - 1, index),
        column: index / channels % input.width,
    };
    let pixels = (0..input.width * input.height).filter(is_kept);
    pixels.flat_map(|pixel| own.clone().map(move |at| pixel * channels + at)).map(sample).collect()
}

impl Sample {
    fn parts(&self) -> [f64; 4] {
        [self.a[0], self.a[1], self.b[0], self.b[1]]
    }
}

impl Disagreement<'_> {
    fn is_signal(&self) -> bool {
        self.row.domain() == Domain::Signal
    }

    fn any_value(&self, wanted: impl Fn(f64) -> bool) -> bool {
        self.samples.iter().flat_map(Sample::parts).any(wanted)
    }

    /// Whether NPP's value is `predicted`, but for rounding.
    fn npp_is(&self, predicted: f64) -> bool {
        let slack = if predicted.is_finite() { self.rounding * predicted.abs() } else { 0.0 };
        Number::F64(self.npp).is_near(Number::F64(predicted), slack)
    }
}
