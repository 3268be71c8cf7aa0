//! Any function of the catalog, for the tests that do not care about its kind.

use crate::kinds;
use crate::reductions::cases::{self, Data};
use crate::subject::{Purpose, Subject, images};
use anyhow::{Context, Result};
use rnpp_catalog::{Domain, Reduction, Role, Signature};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::{TRAVERSALS, reduction};
use std::sync::LazyLock;

pub const REDUCTIONS: &str = "reductions";

#[derive(Clone, Copy)]
pub enum Row {
    Reduction(&'static Reduction),
    Other(&'static dyn Subject),
}

pub struct Function {
    /// As `KIND` names it.
    pub kind: &'static str,
    pub signature: Signature,
    pub row: Row,
}

pub static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let reduction = |row: &'static Reduction| Function {
        kind: REDUCTIONS,
        signature: row.signature(),
        row: Row::Reduction(row),
    };
    let mut functions: Vec<_> = reduction::ROWS.iter().map(reduction).collect();
    for kind in kinds::all() {
        for subject in (kind.subjects)().leak() {
            let (signature, row) = (subject.signature(), Row::Other(&**subject));
            functions.push(Function { kind: kind.name, signature, row });
        }
    }
    functions
});

pub fn traversals() -> Result<Vec<&'static Function>> {
    let named = |name| FUNCTIONS.iter().find(|function| function.signature.name == name);
    TRAVERSALS.into_iter().map(|name| named(name).context(name)).collect()
}

impl Function {
    /// The name of the source's size, unless the source is a signal.
    pub fn roi(&self) -> Option<&str> {
        self.signature.param(Role::Roi).map(|param| param.name)
    }

    /// The name of each step but a template's, and its image in `case`.
    pub fn steps<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = (&'a str, &'a Buffer)> {
        let images = self.signature.images().filter(|(image, _)| image.role != Role::Template);
        images.map(|(image, step)| (step.name, case.buffer(image.name)))
    }

    /// Good calls.
    pub fn cases(&self, purpose: Purpose) -> Vec<Case> {
        let row = match self.row {
            Row::Reduction(row) => row,
            Row::Other(subject) => return subject.cases(purpose),
        };
        let case = |(turn, [width, height]): (usize, [usize; 2])| {
            let (width, height) =
                if row.domain() == Domain::Signal { (width * height, 1) } else { (width, height) };
            let mut input = cases::Case::dense(width, height, Data::Random, turn as u64).input(row);
            input.scalars = Default::default();
            input.case(row, images::placement(turn, purpose))
        };
        let sizes = images::sizes(purpose).into_iter();
        let sizes = sizes.filter(|&[width, height]| (2..200_000).contains(&(width * height)));
        sizes.enumerate().map(case).collect()
    }
}
