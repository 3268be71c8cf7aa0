//! Finding a template.

mod cases;
mod judge;
mod model;

use crate::subject::faults::{self, RANGE_ERROR, SIZE_ERROR};
use crate::subject::{Fault, Purpose, Subject};
use crate::{Needs, Suite};
use anyhow::Result;
use model::{Match, Model};
use rnpp_catalog::find::{self, Find};
use rnpp_catalog::{Role, Signature, Type};
use rnpp_harness::call::{Case, Values};

impl Subject for Find {
    fn signature(&self) -> Signature {
        Find::signature(self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        cases::cases(self, purpose)
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        Model::new(self, case).map(|model| vec![Match::encode(&model.matches())])
    }

    fn admit(&self, case: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        let got = Match::decode(&got[0]);
        match Model::new(self, case) {
            Some(model) => judge::by_model(&model, &got),
            None => judge::by_host(self, &got, &Match::decode(&right[0])),
        }
    }

    /// The source is 8x5 and the template 3x2.
    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&self.signature(), good);
        let sources = [[-1, 5], [8, i32::MIN], [0, 5], [8, 0], [2, 5], [8, 1], [1 << 17, 1 << 17]];
        faults.extend(sources.map(|size| Fault::ints("oSrcRoiSize", &size, SIZE_ERROR)));
        let templates = [[-1, 2], [3, i32::MIN], [0, 2], [3, 0], [9, 2], [3, 6], [3, i32::MAX]];
        faults.extend(templates.map(|size| Fault::ints("oTplRoiSize", &size, SIZE_ERROR)));
        let tall = Case::new("a tall template").with_size("oSrcRoiSize", 8, 20_000);
        let nan = Case::new("nThreshold NaN").with_element("nThreshold", Type::F32, &[f64::NAN]);
        faults.extend([
            Fault::new(tall.with_size("oTplRoiSize", 3, 16_385), SIZE_ERROR),
            Fault::int("nMatches", 0, SIZE_ERROR),
            Fault::int("nMatches", -1, SIZE_ERROR),
            Fault::int("nMinDistance", -1, RANGE_ERROR),
            Fault::new(nan, RANGE_ERROR),
        ]);
        faults
    }
}

pub fn subjects() -> Vec<Box<dyn Subject>> {
    find::rows().into_iter().map(|row| Box::new(row) as _).collect()
}

pub fn add_tests(suite: &mut Suite) {
    suite.add("host::find::judge_is_strict".into(), Needs::Nothing, |_| judge::is_strict());
}

/// The most launches that a call may take: on a stream, and in a graph. One ranks the windows, one
/// finds the keys of the cells, and one selects. For floats, another mends the marked windows.
pub fn allowance(signature: &Signature) -> [usize; 2] {
    let element = signature.param(Role::Source).and_then(|source| source.number_type());
    [if element == Some(Type::F32) { 4 } else { 3 }; 2]
}
