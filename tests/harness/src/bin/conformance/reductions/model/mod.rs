//! The right answer to any call, worked out plainly and sharing no code with the library.

mod exact;
mod operators;

use exact::{Estimate, Term};
use operators::{Channel, Sample};
use rnpp_catalog::{Reduction, Role, Type};
use rnpp_harness::number::{Number, range};
use rnpp_harness::reduction::Input;
use rnpp_harness::reduction::Results;
use std::fmt;

/// A floating result may be off by this share of its size, and by its type's rounding.
/// `docs/behaviour.md` promises that.
const TOLERANCE: f64 = 1e-12;

/// Every output's values, one output after another, each with its size: see [`Estimate`].
#[derive(Clone)]
pub struct Expected(pub Vec<(Number, f64)>);

impl Expected {
    pub fn admits(&self, outcome: &Results) -> bool {
        let near =
            |(&(right, size), got): (&(Number, f64), &Number)| got.is_near(right, size * TOLERANCE);
        outcome.status == 0
            && outcome.values.len() == self.0.len()
            && self.0.iter().zip(&outcome.values).all(near)
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Results { status: 0, values: self.0.iter().map(|&(value, _)| value).collect() }.fmt(f)
    }
}

pub fn expect(row: &Reduction, input: &Input) -> Expected {
    expect_stretched(row, input, input.width, input.height)
}

/// For an image of this size in which the first pixel of `input` repeats until the rest fit.
pub fn expect_stretched(row: &Reduction, input: &Input, width: usize, height: usize) -> Expected {
    let (pixels, channels) = (input.width * input.height, row.layout.channels());
    let extra = (width * height - pixels) as u64;
    let sources: Vec<_> = row.sources().zip(&input.planes).collect();
    let element = |source: usize, index: usize| {
        let (element, bytes) = sources[source.min(sources.len() - 1)];
        let (part, size) = (element.part(), element.part().bytes());
        let decode = |at: usize| Term::from(Number::decode(part, &bytes[at * size..][..size]));
        if element.is_pair() {
            (decode(2 * index), Some(decode(2 * index + 1)))
        } else {
            (decode(index), None)
        }
    };
    let mask = row.layout.is_masked().then(|| &input.planes[sources.len()]);

    let of_result = |result: usize| {
        let first =
            if row.has(Role::Channel) { input.scalars.channel as usize - 1 } else { result };
        let own = if row.pooled { 0..channels } else { first..first + 1 };
        let kept = (0..pixels).filter(move |&pixel| mask.is_none_or(|mask| mask[pixel] != 0));
        let samples = kept.flat_map(move |pixel| {
            let (position, times) =
                if pixel == 0 { (0, 1 + extra) } else { (pixel as u64 + extra, 1) };
            let indices = own.clone().map(move |channel| pixel * channels + channel);
            indices.map(move |index| Sample {
                a: element(0, index),
                b: element(1, index),
                position,
                times,
            })
        });
        let channel =
            Channel { row, scalars: &input.scalars, result, width: width as u64, samples };
        row.outputs().map(|output| channel.evaluate(output.statistic)).collect::<Vec<_>>()
    };
    let results: Vec<_> = (0..row.results()).map(of_result).collect();

    let scale_factor = if row.has(Role::ScaleFactor) { input.scalars.scale_factor } else { 0 };
    let mut values = Vec::new();
    for (index, output) in row.outputs().enumerate() {
        let parts = results.iter().flat_map(|outputs| &outputs[index]);
        values
            .extend(parts.map(|&estimate| in_type(estimate, output.element.part(), scale_factor)));
    }
    Expected(values)
}

fn in_type(Estimate { value, size }: Estimate, part: Type, scale_factor: i32) -> (Number, f64) {
    if part.is_float() {
        return (Number::new(part, value.real()), size);
    }
    let whole = match value {
        Term::Real(value) if scale_factor < 0 => {
            (value * f64::from(-scale_factor).exp2()).round_ties_even() as i128
        }
        Term::Real(value) => divide(value.round_ties_even() as i128, 1 << scale_factor),
        Term::Int(value) if scale_factor < 0 => value << -scale_factor,
        Term::Int(value) => divide(value, 1 << scale_factor),
    };
    let (least, greatest) = range(part);
    (Number::Int(whole.clamp((least as i64).into(), (greatest as i64).into()) as i64), 0.0)
}

/// With ties rounded to even.
fn divide(value: i128, divisor: i128) -> i128 {
    let (quotient, twice_rest) = (value.div_euclid(divisor), 2 * value.rem_euclid(divisor));
    quotient + i128::from(twice_rest > divisor || twice_rest == divisor && quotient % 2 != 0)
}
