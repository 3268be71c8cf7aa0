//! The standard SSIM, MS-SSIM and PSNR.

mod batches;
mod cases;
mod known;
mod model;
pub mod peers;

use crate::Suite;
use crate::subject::faults::{self, *};
use crate::subject::{Purpose, Subject, compare};
use anyhow::Result;
use rnpp_catalog::fidelity::{self, Fidelity, Form, Metric};
use rnpp_catalog::{Signature, Type};
use rnpp_harness::call::{Case, Piece, Values};

/// How far a similarity, a window's similarity and a PSNR in decibels may be from the exact value.
/// `docs/fidelity.md` states these bounds.
const SIMILARITY_SLACK: f64 = 5e-6;
const WINDOW_SLACK: f64 = 1e-4;
const PSNR_SLACK: f64 = 2e-5;

/// The model takes too long with more pixels.
const MOST_MODELLED_PIXELS: usize = 100_000;

pub fn subjects() -> Vec<Box<dyn Subject>> {
    fidelity::rows().into_iter().map(|row| Box::new(row) as _).collect()
}

pub fn add_tests(suite: &mut Suite) {
    for row in fidelity::rows() {
        known::add_tests(suite, row);
        match row.form {
            Form::Pair => peers::add_tests(suite, row),
            Form::Batch => batches::add_tests(suite, row),
            Form::Map => {}
        }
    }
}

/// The most launches that a call may take: on a stream, and in a graph.
pub fn allowance(signature: &Signature) -> [usize; 2] {
    if signature.name.starts_with("rnppiMSSSIM") { [3, 3] } else { [2, 2] }
}

/// The outputs, of which the scores are the last, are within their bounds. No similarity exceeds 1.
fn near(row: Fidelity, got: &[Values], right: &[Values]) -> Result<()> {
    let is_psnr = row.metric == Metric::Psnr;
    compare::each(got, right, |output, _, value, exact| {
        let slack = match output + 1 == got.len() {
            true if is_psnr => PSNR_SLACK,
            true => SIMILARITY_SLACK,
            false => WINDOW_SLACK,
        };
        let is_near = (value.value() - exact.value()).abs() <= slack;
        value.is_near(exact, 0.0) || is_near && (is_psnr || value.value() <= 1.0)
    })
}

impl Subject for Fidelity {
    fn signature(&self) -> Signature {
        Fidelity::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        cases::all(*self, purpose)
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let source = case.buffer("pSrc1");
        (source.width * source.height <= MOST_MODELLED_PIXELS).then(|| model::outputs(*self, case))
    }

    fn admit(&self, _: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        near(*self, got, right)
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut all = faults::of_buffers(&self.signature(), good);
        let (least, most) = (cases::least_side(self.metric) as i32, i32::MAX);
        for side in [least - 1, 0, -1] {
            let sizes = [[side, least], [least, side]];
            all.extend(sizes.map(|size| Fault::ints("oSizeROI", &size, SIZE_ERROR)));
        }
        all.push(Fault::ints("oSizeROI", &[most, most], SIZE_ERROR));
        for range in [0.0, -1.0, 1e-40, f64::INFINITY, f64::NAN] {
            let change = Case::new(format!("a data range of {range}"));
            let change = change.with_element("nDataRange", Type::F32, &[range]);
            all.push(Fault::new(change, RANGE_ERROR));
        }
        if self.form == Form::Batch {
            all.push(Fault::int("nBatchSize", 0, 0));
            all.push(Fault::int("nBatchSize", -1, BAD_ARGUMENT_ERROR));
            let huge =
                Case::new("more scratch than any memory").with_int("nBatchSize", most.into());
            all.push(Fault::new(huge.with_size("oSizeROI", 8192, 8192), SIZE_ERROR));
            for list in cases::LISTS {
                let moved = Case::new(format!("{list} misaligned"));
                let moved = moved.with(list, Piece::Address(list.into(), 4));
                all.push(Fault::new(moved, ALIGNMENT_ERROR));
            }
        }
        all
    }
}
