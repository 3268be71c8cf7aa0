//! Finding a template.

use super::{Function, Generated};
use rnpp_catalog::{Query, find};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Layout::*, Query, Type::*, find::{Find, Measure::*}");
    generated.query(find::query(), Query::OfFind);
    for row in find::rows() {
        let function = Function::of_job("find::Job", "host::find::find");
        generated.export(row.signature(), row, "find", function);
    }
    generated
}
