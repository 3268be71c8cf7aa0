//! The tests of every function but the reductions. Each kind, in `kinds/`, says what its cases and
//! their right results are, and the files here run them.

pub mod absent;
pub mod compare;
pub mod examples;
pub mod faults;
pub mod headings;
pub mod images;
pub mod narrowness;
pub mod overlooked;
pub mod recorded;
pub mod results;

use crate::{Needs, Suite};
use anyhow::Result;
pub use faults::Fault;
use rnpp_catalog::Signature;
use rnpp_harness::call::{Case, Values};

/// What cases are wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A few tiny ones, whose results from NPP are kept in `tests/recorded/`. The first is the
    /// good call that faults are made from.
    Recorded,
    /// Quick ones, which hold the host backend to the model.
    Host,
    /// Sizes around every vector, warp, block and grid. They hold the kernels to the model, and to
    /// NVIDIA's NPP.
    Gpu,
    /// The few that between them take every path of the kernels.
    Sanitizer,
}

/// One function under test.
pub trait Subject: Send + Sync {
    fn signature(&self) -> Signature;

    /// Those with bottom-up rows are left out where the ABI has none.
    fn cases(&self, purpose: Purpose) -> Vec<Case>;

    /// The right outputs, worked out apart from the library. Where that would be too slow there
    /// are none, and the host backend stands in.
    fn model(&self, case: &Case) -> Option<Vec<Values>>;

    /// Whether `got` is close enough to `right`.
    fn admit(&self, _case: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        compare::within(got, right, |_| 0.0)
    }

    /// Whether NVIDIA's NPP can run the case without a crash or a refusal.
    fn suits_nvidia(&self, _case: &Case) -> bool {
        true
    }

    /// Whether the recorded release's output holds for the ABI under test too.
    fn is_as_recorded(&self, _case: &Case, _output: usize) -> bool {
        true
    }

    /// Whether ours agree with NPP's, or else the known difference that explains theirs.
    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        self.admit(case, ours, npp).map(|()| None)
    }

    /// Ways to spoil `good`, with the status of each.
    fn faults(&self, good: &Case) -> Vec<Fault>;
}

/// `recorded` is its kind's file of NPP's results.
pub fn add_tests(suite: &mut Suite, subject: &'static dyn Subject, recorded: &'static str) {
    let signature = subject.signature();
    let name = &signature.name;
    if !absent::from_every_release(name) {
        suite.add(format!("host::recorded::{name}"), Needs::Nothing, |world| {
            recorded::check(world, subject, recorded)
        });
    }
    if faults::has_size_queries(subject) {
        suite.add(format!("host::size_query::{name}"), Needs::Nothing, |world| {
            faults::size_queries(world, subject)
        });
    }
    suite.add(format!("host::properties::{name}"), Needs::Nothing, |world| {
        results::on_host(world, subject)
    });
    suite.add_for_backends(&format!("refusals::{name}"), move |on| faults::refusals(on, subject));
    suite.add(format!("gpu::kernel::{name}"), Needs::Gpu, |world| results::on_gpu(world, subject));
    if !absent::from_nvidia(suite.world, &signature) {
        suite.add(format!("gpu::nvidia::{name}"), Needs::GpuAndNvidia, |world| {
            results::against_nvidia(world, subject)
        });
        suite.add(format!("statuses::{name}"), Needs::NvidiaAlone, |world| {
            faults::against_nvidia(world, subject)
        });
    }
}
