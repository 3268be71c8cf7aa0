//! The results of a run, as CSV.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// One line of the file. Times are microseconds a call.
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

/// All contenders on one function and shape.
pub struct Case {
    pub rnpp: Measurement,
    pub npp: Measurement,
    pub floor: Measurement,
    pub cub: Option<Measurement>,
}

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
    // A function that this NPP lacks has nothing to be held against.
    cases.filter(|lines| lines.iter().any(|line| line.contender == "npp")).map(case).collect()
}

impl Case {
    /// The function's name without its types and layout, such as `nppiMinMax`.
    pub fn family(&self) -> &str {
        rnpp_catalog::family_of(&self.rnpp.function)
    }

    /// How many times as fast as NPP, queued.
    pub fn speedup(&self) -> f64 {
        self.npp.queued / self.rnpp.queued
    }

    /// How many times as long as the floor, queued.
    pub fn over_floor(&self) -> f64 {
        self.rnpp.queued / self.floor.queued
    }

    pub fn is_large(&self) -> bool {
        self.rnpp.bytes >= 256 << 20
    }
}

/// The cases of each family, in the order of the run.
pub fn families(cases: &[Case]) -> Vec<(&str, Vec<&Case>)> {
    let mut families: Vec<(&str, Vec<&Case>)> = Vec::new();
    for case in cases {
        match families.iter_mut().find(|(name, _)| *name == case.family()) {
            Some((_, members)) => members.push(case),
            None => families.push((case.family(), vec![case])),
        }
    }
    families
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (count > 0.0).then(|| f64::exp(sum / count))
}
