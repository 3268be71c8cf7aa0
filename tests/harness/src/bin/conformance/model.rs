//! What each operator means, written as plainly as possible and sharing no code with the library.

use rnpp_catalog::Reduction;
use rnpp_harness::input::Input;
use rnpp_harness::number::{Number, range};
use rnpp_harness::staging::Outcome;

/// The right outcome of `row` on `input`.
pub fn outcome(row: &Reduction, input: &Input) -> Outcome {
    let values: Vec<f64> = input.values(row.element()).map(Number::value).collect();
    let elements: Vec<&[f64]> =
        values.chunks(1 + usize::from(row.element().is_complex())).collect();
    let of_channel = |channel| {
        let own: Vec<_> =
            elements.iter().skip(channel).step_by(row.layout.channels()).copied().collect();
        results(row, &own)
    };
    let channels: Vec<Vec<f64>> = (0..row.layout.results()).map(of_channel).collect();

    let scale =
        if row.has(rnpp_catalog::Role::ScaleFactor) { -f64::from(input.scale_factor) } else { 0.0 };
    let mut values = Vec::new();
    for (index, output) in row.outputs().enumerate() {
        let round = |value: f64| {
            if output.is_float() { value } else { (value * scale.exp2()).round_ties_even() }
        };
        values.extend(channels.iter().map(|results| Number::new(output, round(results[index]))));
    }
    Outcome { status: 0, values }
}

/// One channel's value for each output.
fn results(row: &Reduction, elements: &[&[f64]]) -> Vec<f64> {
    let numbers = || elements.iter().filter(|parts| !parts.iter().any(|part| part.is_nan()));
    match row.operator.name {
        "MinMax" => {
            let (least, greatest) = range(row.element());
            let values = || numbers().map(|parts| parts[0]);
            vec![
                values().reduce(f64::min).unwrap_or(greatest),
                values().reduce(f64::max).unwrap_or(least),
            ]
        }
        "NormInf" => {
            let moduli = numbers().map(|parts| parts.iter().copied().fold(0.0, f64::hypot));
            vec![moduli.reduce(f64::max).unwrap_or(f64::NAN)]
        }
        other => panic!("the operator {other} has no model"),
    }
}
