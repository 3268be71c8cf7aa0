//! What is particular to each kind of function: its cases, its model and its faults.

pub mod fidelity;
pub mod find;
mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;
pub mod regions;

use crate::Suite;
use crate::subject::Subject;

pub struct Kind {
    pub name: &'static str,
    pub subjects: fn() -> Vec<Box<dyn Subject>>,
    /// Adds the tests that are the kind's own.
    pub add_tests: fn(&mut Suite),
    /// Its file in `tests/recorded/`.
    pub recorded: &'static str,
}

macro_rules! of_module {
    (reduce) => {
        None
    };
    ($name:ident) => {
        Some(Kind {
            name: stringify!($name),
            subjects: $name::subjects,
            add_tests: $name::add_tests,
            recorded: include_str!(concat!("../../../../../recorded/", stringify!($name), ".txt")),
        })
    };
}

/// Every kind but the reductions, which have a suite of their own.
pub fn all() -> impl Iterator<Item = Kind> {
    rnpp_catalog::Kind::ALL.into_iter().filter_map(|kind| rnpp_catalog::by_module!(kind, of_module))
}
