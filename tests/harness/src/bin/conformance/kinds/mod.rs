//! What is particular to each kind of function: its cases, its model and its faults.

mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;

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

macro_rules! kinds {
    ($($name:ident),*) => {
        [$(Kind {
            name: stringify!($name),
            subjects: $name::subjects,
            add_tests: $name::add_tests,
            recorded: include_str!(concat!("../../../../../recorded/", stringify!($name), ".txt")),
        }),*]
    };
}

pub const ALL: [Kind; 6] = kinds![histogram, integral, map, matching, profile, quality];
