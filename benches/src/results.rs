//! The results of a run, and their form as CSV.

use crate::bench::{CUB, FLOOR};
use crate::timing::{MODES, Mode};

pub const RNPP: &str = "rnpp";
pub const NPP: &str = "npp";

/// The contenders that have columns in the CSV, one for each mode.
const COLUMNS: [&str; 4] = [RNPP, NPP, FLOOR, CUB];

/// The microseconds per call in each of [`MODES`].
pub type Times = [Option<f64>; MODES.len()];

/// The times of all contenders for one function and shape.
pub struct Measured {
    pub function: String,
    pub shape: String,
    /// The bytes that a call reads and writes.
    pub bytes: u64,
    pub times: Vec<(String, Times)>,
}

impl Measured {
    pub fn time(&self, contender: &str, mode: Mode) -> Option<f64> {
        self.times.iter().find(|(name, _)| name == contender)?.1[mode.index()]
    }

    /// Returns how many times as fast `contender` is as `other`.
    pub fn speedup(&self, contender: &str, other: &str, mode: Mode) -> Option<f64> {
        Some(self.time(other, mode)? / self.time(contender, mode)?)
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
