//! The results of a run, as CSV.

use anyhow::{Context, Result};
use rnpp_catalog::Kind;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

/// One line of the file. Times are in microseconds per call.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measurement {
    pub function: String,
    pub shape: String,
    pub bytes: u64,
    pub contender: String,
    pub queued: f64,
    pub waited: Option<f64>,
    pub graph: Option<f64>,
}

/// The measurements of all contenders for one function and shape.
pub struct Case {
    pub rnpp: Measurement,
    pub npp: Measurement,
    pub floor: Measurement,
    pub cub: Option<Measurement>,
}

/// NPP's elliptical profile skips pixels that rnpp's includes, so their times are not compared.
const OTHER_WORK: &str = "nppiEllipticalRadialProfile_32f_C1R";

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let reader = csv::ReaderBuilder::new().comment(Some(b'#')).trim(csv::Trim::All).from_path(path);
    let lines: Vec<Measurement> = reader
        .and_then(|reader| reader.into_deserialize().collect())
        .with_context(|| format!("{} is not the output of `benchmark run`", path.display()))?;
    let case = |lines: &[Measurement]| {
        let find = |name| lines.iter().find(|line| line.contender == name).cloned();
        let need = |name| {
            find(name).with_context(|| format!("{} has no time for {name}", lines[0].function))
        };
        Ok(Case { rnpp: need("rnpp")?, npp: need("npp")?, floor: need("floor")?, cub: find("cub") })
    };
    let cases = lines.chunk_by(|a, b| (&a.function, &a.shape) == (&b.function, &b.shape));
    // Skip the functions that this version of NPP lacks, since there is nothing to compare them
    // with.
    let cases = cases.filter(|lines| lines.iter().any(|line| line.contender == "npp"));
    cases.filter(|lines| lines[0].function != OTHER_WORK).map(case).collect()
}

impl Case {
    /// The function's name without its types and layout, such as `nppiMinMax`.
    pub fn family(&self) -> &str {
        rnpp_catalog::family_of(&self.rnpp.function)
    }

    pub fn group(&self) -> &str {
        GROUPS.get(&self.rnpp.function).unwrap_or(&REDUCTIONS)
    }

    /// NPP's time divided by rnpp's, for queued calls.
    pub fn speedup(&self) -> f64 {
        self.npp.queued / self.rnpp.queued
    }

    /// rnpp's time divided by the floor's, for queued calls.
    pub fn over_floor(&self) -> f64 {
        self.rnpp.queued / self.floor.queued
    }

    pub fn is_large(&self) -> bool {
        self.rnpp.bytes >= 256 << 20
    }
}

/// Groups the cases by `key`, keeping the order in which they were run.
pub fn grouped<'a>(
    cases: impl IntoIterator<Item = &'a Case>,
    key: fn(&'a Case) -> &'a str,
) -> Vec<(&'a str, Vec<&'a Case>)> {
    let mut groups: Vec<(&str, Vec<&Case>)> = Vec::new();
    for case in cases {
        match groups.iter_mut().find(|(name, _)| *name == key(case)) {
            Some((_, members)) => members.push(case),
            None => groups.push((key(case), vec![case])),
        }
    }
    groups
}

pub const REDUCTIONS: &str = Kind::Reduce.title();
pub const ELEMENTWISE: &str = Kind::Map.title();
pub const MATCHING: &str = Kind::Matching.title();

/// Maps each function's name to the title of its group in the report.
static GROUPS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let members = |kind: Kind| {
        // The elliptical profile is left out (see `OTHER_WORK`), so only the circular one remains.
        let title = if kind == Kind::Profile { "Circular radial profile" } else { kind.title() };
        kind.signatures().into_iter().map(move |signature| (signature.name, title))
    };
    Kind::ALL.into_iter().flat_map(members).collect()
});

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (count > 0.0).then(|| f64::exp(sum / count))
}
