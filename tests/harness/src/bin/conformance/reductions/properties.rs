//! Seeded property tests, on either backend.

use crate::reductions::cases::{Cases, Data};
use crate::reductions::model;
use crate::world::{Backend, report};
use anyhow::Result;
use fastrand::Rng;
use rnpp_catalog::Reduction;

/// On inputs of any small shape, a call gives the model's result wherever the input lies.
pub fn check(on: &mut Backend, row: &Reduction) -> Result<()> {
    let mut random = Rng::with_seed(7);
    let mut cases = Cases::new(row, &[on.npp.abi], 7).with_values();
    for data in [Data::Planted, Data::Random, Data::Few, Data::Small, Data::Sprinkled].repeat(4) {
        cases.add(random.usize(1..150), random.usize(1..12), data);
    }
    let mut failures = Vec::new();
    for case in cases.list {
        let input = case.input(row);
        let right = model::expect(row, &input);
        let got = on.run(row, &input, case.placement)?;
        on.world.count("results compared with the model");
        if !right.admits(&got) {
            failures.push(format!("{case:?}: got {got}, not {right}"));
        }
    }
    report(failures)
}
