//! The results of a run, and their form as CSV.

use crate::bench::{CUB, FLOOR};
use crate::kinds::{self, Timed};
use crate::mode::{MODES, Mode};
use crate::timing::excess;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Kind;
use std::collections::HashMap;
use std::path::Path;

pub const RNPP: &str = "rnpp";
pub const NPP: &str = "npp";

/// The contenders that have columns in the CSV, one for each mode.
const COLUMNS: [&str; 4] = [RNPP, NPP, FLOOR, CUB];

/// NPP's elliptical profile skips pixels that rnpp's includes, so their times are not compared.
const OTHER_WORK: &str = "nppiEllipticalRadialProfile_32f_C1R";

/// The microseconds per call in each of [`MODES`].
pub type Times = [Option<f64>; MODES.len()];

/// The times of all contenders for one function and shape.
pub struct Case {
    pub function: String,
    pub shape: String,
    pub kind: Kind,
    pub is_core: bool,
    /// Whether the shape is one of the function's usual ones.
    pub is_usual: bool,
    /// The bytes that a call reads and writes.
    pub bytes: u64,
    pub times: Vec<(String, Times)>,
}

impl Case {
    pub fn new(kind: Kind, timed: &Timed, shape: &str, bytes: u64) -> Case {
        let (function, is_core) = (timed.signature.name.clone(), timed.is_core);
        let is_usual = timed.usual.iter().any(|usual| usual == shape);
        Case { function, shape: shape.into(), kind, is_core, is_usual, bytes, times: Vec::new() }
    }

    pub fn time(&self, contender: &str, mode: Mode) -> Option<f64> {
        self.times.iter().find(|(name, _)| name == contender)?.1[mode.index()]
    }

    /// Returns how many times as fast `contender` is as `other`.
    pub fn speedup(&self, contender: &str, other: &str, mode: Mode) -> Option<f64> {
        Some(self.time(other, mode)? / self.time(contender, mode)?)
    }

    pub fn is_clearly_slower(&self, contender: &str, mode: Mode) -> bool {
        let both = self.time(contender, mode).zip(self.time(NPP, mode));
        both.is_some_and(|(ours, theirs)| excess(ours, theirs) > 1.0)
    }

    pub fn is_large(&self) -> bool {
        self.bytes >= 256 << 20
    }

    pub fn csv_header() -> String {
        let names = COLUMNS.map(|name| MODES.map(|mode| format!("{name} {}", mode.name())));
        format!("function,shape,bytes,{}", names.concat().join(","))
    }

    pub fn csv(&self) -> String {
        let times = COLUMNS.map(|name| MODES.map(|mode| microseconds(self.time(name, mode))));
        format!("{},{},{},{}", self.function, self.shape, self.bytes, times.concat().join(","))
    }
}

/// The contents of a results file.
pub struct Run {
    pub card: String,
    /// NPP's name and version.
    pub npp: String,
    /// The cases that can be compared with NPP, in the catalog's order of functions.
    pub cases: Vec<Case>,
}

impl Run {
    pub fn read(path: &Path) -> Result<Run> {
        let text = std::fs::read_to_string(path).map_err(Into::into);
        text.and_then(|text| Run::parse(&text))
            .with_context(|| format!("cannot read {} as the CSV of a run", path.display()))
    }

    /// The text may be that of several shards, one after another.
    fn parse(text: &str) -> Result<Run> {
        let title = text.lines().next().and_then(|line| line.strip_prefix("# ")?.rsplit_once(", "));
        let (card, npp) = title.context("the first line does not name a GPU and an NPP")?;
        let (header, mut lines) = (Case::csv_header(), HashMap::<_, Vec<_>>::new());
        for line in text.lines().filter(|line| !line.starts_with('#') && *line != header) {
            let cells: Vec<_> = line.split(',').collect();
            ensure!(cells.len() == 3 + COLUMNS.len() * MODES.len(), "wrong columns in {line:?}");
            lines.entry(cells[0]).or_default().push(cells);
        }
        let mut cases = Vec::new();
        for (kind, timed) in kinds::functions() {
            for cells in lines.remove(&*timed.signature.name).unwrap_or_default() {
                let mut case = Case::new(kind, &timed, cells[1], cells[2].parse()?);
                for (name, cells) in COLUMNS.iter().zip(cells[3..].chunks(MODES.len())) {
                    let mut times = Times::default();
                    for (time, cell) in times.iter_mut().zip(cells).filter(|it| !it.1.is_empty()) {
                        *time = Some(cell.parse()?);
                    }
                    case.times.push((name.to_string(), times));
                }
                cases.push(case);
            }
        }
        ensure!(lines.is_empty(), "the catalog lacks {:?}", lines.keys());
        let has_npp = |case: &Case| MODES.iter().any(|&mode| case.time(NPP, mode).is_some());
        cases.retain(|case| has_npp(case) && case.function != OTHER_WORK);
        Ok(Run { card: card.into(), npp: npp.into(), cases })
    }
}

/// Writes a time with three or four digits, or nothing if there is none.
pub fn microseconds(time: Option<f64>) -> String {
    let decimals = |time| usize::from(time < 20.0) + usize::from(time < 1000.0);
    time.map_or(String::new(), |time| format!("{time:.*}", decimals(time)))
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    (count > 0.0).then(|| f64::exp(sum / count))
}
