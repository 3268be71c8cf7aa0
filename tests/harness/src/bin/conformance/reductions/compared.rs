//! The reductions' calls for `conformance compared`.

use super::{differences, kernels, recorded};
use crate::compared::Sample;
use anyhow::{Error, Result};
use rnpp_catalog::Reduction;
use rnpp_harness::call::Values;
use rnpp_harness::reduction::{Results, outputs_by_value};

/// The recorded cases, and on a GPU also a third of those that the kernels get.
pub fn samples(row: &'static Reduction, is_mock: bool) -> Result<Vec<Sample<'static>>> {
    let bytes = |Results { status, values }| {
        let one = |(output, value): (rnpp_catalog::Output, _)| {
            Values::of_numbers(output.element.part(), [value]).bytes
        };
        (status, outputs_by_value(row).zip(values).flat_map(one).collect())
    };
    let recorded =
        recorded::results(row)?.into_iter().map(|(case, results)| (case, Some(bytes(results))));
    let more = if is_mock { Vec::new() } else { kernels::cases(row, &[crate::world::abi()]).list };
    let sample = |(case, recorded): (super::cases::Case, _)| {
        let input = case.input(row);
        let mut call = input.case(row, case.placement);
        call.name += &format!(" {:?}", case.data);
        Sample {
            case: call,
            recorded,
            judge: Box::new(move |_, ours, npp| {
                let [ours, npp] = [ours, npp].map(|outcome| Results::from(outcome.clone()));
                differences::judge(row, &input, &ours, &npp).map_err(Error::msg)
            }),
        }
    };
    Ok(recorded.chain(more.into_iter().step_by(3).map(|case| (case, None))).map(sample).collect())
}
