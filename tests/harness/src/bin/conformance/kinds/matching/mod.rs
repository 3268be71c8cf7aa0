//! Template matching.

mod cases;
mod judge;
mod known;
mod large;
mod model;
mod values;

use crate::subject::faults::{self, SIZE_ERROR};
use crate::subject::{Fault, Purpose, Subject};
use crate::{Needs, Suite};
use anyhow::Result;
use model::Model;
use rnpp_catalog::matching::{self, Border, Matching};
use rnpp_catalog::{Abi, Signature};
use rnpp_harness::call::{Case, Values};

impl Subject for Matching {
    fn signature(&self) -> Signature {
        Matching::signature(self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        cases::cases(self, purpose)
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        Model::new(self, case).output().map(|scores| vec![scores])
    }

    fn admit(&self, case: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        judge::admit(&Model::new(self, case), got, right)
    }

    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        judge::against_npp(&Model::new(self, case), ours, npp)
    }

    /// The source is 4x4 and the template 2x3.
    fn faults(&self, good: &Case) -> Vec<Fault> {
        let source = |size: [i32; 2], status| Fault::ints("oSrcRoiSize", &size, status);
        let template = |size: [i32; 2], status| Fault::ints("oTplRoiSize", &size, status);
        let mut faults = faults::of_buffers(&self.signature(), good);
        faults.extend([
            source([-1, 4], SIZE_ERROR),
            source([4, i32::MIN], SIZE_ERROR),
            source([4, 1], SIZE_ERROR),
            template([2, -1], SIZE_ERROR),
            template([2, i32::MIN], SIZE_ERROR).ours_alone(),
            template([2, 6], SIZE_ERROR),
            template([2, i32::MAX], SIZE_ERROR).ours_alone(),
            template([2, 0], 0),
        ]);
        // These leave no window to score.
        let empty = |status| {
            let one_taller = (self.border == Border::Valid).then(|| template([2, 5], status));
            [source([0, 4], status), source([4, 0], status)].into_iter().chain(one_taller)
        };
        if self.advanced && self.border != Border::Full {
            faults.extend(empty(SIZE_ERROR).map(|fault| fault.only_in(Abi::refuses_no_window)));
            faults.extend(empty(0).map(|fault| fault.only_in(|abi| !abi.refuses_no_window())));
        } else {
            faults.extend(empty(0));
        }
        faults
    }
}

pub fn subjects() -> Vec<Box<dyn Subject>> {
    matching::rows().into_iter().map(|row| Box::new(row) as _).collect()
}

pub fn add_tests(suite: &mut Suite) {
    suite.add_for_backends("matching::hand_worked", known::hand_worked);
    suite.add_for_backends("matching::finds_its_own_place", known::finds_its_own_place);
    suite.add_for_backends("matching::advanced_queries", known::advanced_queries);
    suite.add_for_backends("matching::shortest_examples", values::shortest_examples);
    suite.add_for_backends("matching::copies_score_one", values::copies_score_one);
    suite.add_for_backends("matching::floats_of_any_magnitude", values::floats_of_any_magnitude);
    suite.add_for_backends("matching::doubles_of_any_magnitude", values::doubles_of_any_magnitude);
    let name = "gpu::matching::bytes_are_bit_identical_to_npp";
    suite.add(name.into(), Needs::GpuAndNvidia, values::bytes_are_bit_identical_to_npp);
    for row in large::rows() {
        let mut add = |test: &str, run: fn(large::Scores, &Matching) -> Result<()>| {
            let name = format!("gpu::matching::tensor::{test}::{}", row.name());
            suite.add(name, Needs::Gpu, move |it| {
                run(&|row, case| large::of_gpu(it, row, case), &row)
            });
            let name = format!("host::matching::spectra::{test}::{}", row.name());
            suite.add(name, Needs::Nothing, move |it| {
                run(&|row, case| large::of_host(it, row, case), &row)
            });
        };
        add("every_scene", large::every_scene);
        add("every_tile", large::every_tile);
        if row.element.is_float() {
            add("fixed_point", large::fixed_point);
        }
    }
    for row in matching::rows() {
        suite.add(format!("host::many_tiles::{}", row.name()), Needs::Nothing, move |world| {
            large::many_tiles(&|row, case| large::of_host(world, row, case), &row)
        });
    }
}
