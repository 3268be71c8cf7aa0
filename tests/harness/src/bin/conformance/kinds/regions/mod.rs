//! The statistics of regions.

mod cases;
mod descriptors;
mod model;

use crate::Suite;
use crate::subject::faults::{self, *};
use crate::subject::{Purpose, Subject, compare};
use anyhow::Result;
use model::FIELDS;
use rnpp_catalog::regions::{self, List, Regions};
use rnpp_catalog::{Role, Signature, Type};
use rnpp_harness::call::{Case, Piece, Values};

pub fn subjects() -> Vec<Box<dyn Subject>> {
    regions::rows().into_iter().map(|row| Box::new(row) as _).collect()
}

pub fn add_tests(suite: &mut Suite) {
    for row in regions::rows().into_iter().filter(|row| row.list == List::Batch) {
        let name = format!("bad_descriptors::{}", row.signature().name);
        suite.add_for_backends(&name, move |on| descriptors::are_empty_if_bad(on, row));
    }
}

/// The most launches that a call may take: on a stream, and in a graph.
pub fn allowance(signature: &Signature) -> [usize; 2] {
    if signature.has(Role::RegionList) { [3, 3] } else { [1, 2] }
}

impl Subject for Regions {
    fn signature(&self) -> Signature {
        Regions::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        cases::all(*self, purpose)
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let expected = model::expect(*self, case).into_iter();
        Some(vec![Values::of_numbers(Type::F64, expected.flat_map(|it| it.fields))])
    }

    fn admit(&self, case: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        let expected = model::expect(*self, case);
        compare::each(got, right, |_, index, got, right| {
            // The fields without a slack are integers, whose bits may look like a NaN.
            match expected[index / FIELDS].slacks.get(index % FIELDS) {
                Some(&slack) => got.is_near(right, slack),
                None => got.bits() == right.bits(),
            }
        })
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&Regions::signature(*self), good);
        faults.retain(|fault| fault.change.name != "pMask null");
        if self.list != List::Batch {
            let far = i64::from(i32::MAX - 63);
            let vast = Case::new("over 1 TiB").with_ints("oSizeROI", &[1, i32::MAX]);
            faults.extend([
                Fault::ints("oSizeROI", &[-1, 3], SIZE_ERROR),
                Fault::ints("oSizeROI", &[3, -1], SIZE_ERROR),
                Fault::new(vast.with_int("nSrcStep", far), SIZE_ERROR),
            ]);
        }
        if self.list != List::Roi {
            let shift = if self.list == List::Rects { 2 } else { 4 };
            let moved = Piece::Address("pRegions".into(), shift);
            let none = Case::new("no regions").with_int("nRegions", 0);
            faults.extend([
                Fault::new(Case::new("a misaligned list").with("pRegions", moved), ALIGNMENT_ERROR),
                Fault::int("nRegions", -1, SIZE_ERROR),
                Fault::int("nRegions", 0, 0),
                Fault::new(none.with_int("pRegions", 0).with_int("pStatistics", 0), 0),
            ]);
        }
        faults
    }
}
