//! The tests of the reductions. Their model gives each result with the size of its terms.

pub mod cases;
pub mod compared;
mod differences;
pub mod faults;
mod hand_worked;
mod kernels;
mod large;
pub mod model;
mod precision;
mod properties;
pub mod recorded;

use crate::world::Backend;
use crate::{Needs, Suite};
use anyhow::Result;
use rnpp_catalog::Reduction;
use rnpp_harness::call::Placement;
use rnpp_harness::reduction::{Input, ROWS, Results};
use std::collections::BTreeSet;

impl Backend<'_> {
    pub fn run(&mut self, row: &Reduction, input: &Input, placement: Placement) -> Result<Results> {
        let staged = self.stage(&row.signature(), &input.case(row, placement))?;
        staged.run(&*self.memory).map(Results::from)
    }
}

pub fn add_tests(suite: &mut Suite) {
    let mut operators = BTreeSet::new();
    for row in &*ROWS {
        let name = &row.name;
        suite.add(format!("host::recorded::{name}"), Needs::Nothing, |world| {
            recorded::check(world, row)
        });
        suite.add(format!("host::size_query::{name}"), Needs::Nothing, |world| {
            faults::size_query(world, row)
        });
        suite
            .add_for_backends(&format!("properties::{name}"), move |on| properties::check(on, row));
        if precision::concerns(row) {
            suite.add_for_backends(&format!("precision::{name}"), move |on| {
                precision::check(on, row)
            });
        }
        suite.add_for_backends(&format!("refusals::{name}"), move |on| faults::refusals(on, row));
        suite.add(format!("gpu::kernel::{name}"), Needs::Gpu, |world| {
            kernels::against_host(world, row)
        });
        suite.add(format!("gpu::nvidia::{name}"), Needs::GpuAndNvidia, |world| {
            kernels::against_nvidia(world, row)
        });
        suite.add(format!("statuses::{name}"), Needs::NvidiaAlone, |world| {
            faults::against_nvidia(world, row)
        });
        // One row of each operator stands for the rest, and the widest integer sums and some
        // rounded ones join them.
        if operators.insert((row.domain(), row.operator))
            || large::WIDEST_SUMS.contains(&&**name)
            || large::ROUNDED_SUMS.contains(&&**name)
        {
            suite.add(format!("gpu::large::{name}"), Needs::Gpu, |world| large::on_gpu(world, row));
        }
        if large::ON_HOST.contains(&&**name) {
            suite.add(format!("host::large::{name}"), Needs::Nothing, |world| {
                large::on_host(world, row)
            });
        }
    }
    for (name, test) in hand_worked::CASES {
        suite.add_for_backends(&format!("hand_worked::{name}"), test);
    }
}
