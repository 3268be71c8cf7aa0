//! Cases.

use crate::Suite;
use crate::subject::Subject;

pub fn subjects() -> Vec<Box<dyn Subject>> {
    Vec::new()
}

pub fn add_tests(_: &mut Suite) {}
