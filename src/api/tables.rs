//! The catalog's functions, in tables that are searched by type. `build/api.rs` writes them.

use super::error::{Error, ErrorKind, Result};
use crate::dispatch::Function;
use crate::gpu::Launch;
use crate::job;
use rnpp_catalog::map::Rounding;
use rnpp_catalog::{Layout, Statistic, Type, histogram, integral, matching};
use std::fmt;

pub type Table<Row, Job> = &'static [(Row, &'static Function<Job>)];

/// The kernel of a reduction whose sources have one type.
pub struct Reducer {
    pub element: Type,
    pub layout: Layout,
    /// The results that it has code for.
    pub outputs: &'static [(Statistic, Type)],
}

/// The kernel of an elementwise function whose operands have one type.
pub struct Mapper {
    pub source: Type,
    pub result: Type,
    /// That of NPP's function with a scale factor of 0.
    pub rounding: Rounding,
}

pub type Reducers = Table<Reducer, job::reduce::Job>;
pub type Mappers = Table<Mapper, job::map::Job>;
pub type Histograms = Table<histogram::Histogram, job::histogram::Job>;
pub type Deviations = Table<integral::RectStdDev, job::integral::Deviations>;
pub type Matchings = Table<matching::Matching, job::matching::Job>;

/// The first entry that suits. `what` names the operation and its types, for the error.
pub fn find<Row, Job: Launch>(
    table: Table<Row, Job>,
    suits: impl Fn(&Row) -> bool,
    what: fmt::Arguments,
) -> Result<(&'static Row, &'static Function<Job>)> {
    let found = table.iter().find(|(row, _)| suits(row)).map(|(row, function)| (row, *function));
    found.ok_or_else(|| unsupported(what))
}

pub fn unsupported(what: fmt::Arguments) -> Error {
    Error::new(ErrorKind::Unsupported, format_args!("there is no {what}"))
}

/// Whether a layout has these channels, and a result for each of them.
pub fn is_whole(layout: Layout, channels: usize) -> bool {
    layout.channels() == channels && layout != Layout::AC4
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
