//! The right statistics, from a list of each region's pixels.

use super::cases::{self, Area};
use rnpp_catalog::Type;
use rnpp_catalog::regions::{List, Regions};
use rnpp_harness::call::Case;
use rnpp_harness::number::Number;

/// The 64-bit fields of an `RnppiStatistics`.
pub const FIELDS: usize = 8;

pub struct Expected {
    pub fields: [Number; FIELDS],
    /// The error that each of the leading fields, which are the doubles, may have.
    pub slacks: [f64; 5],
}

/// A value, with its column and row.
type Pixel = (f64, [usize; 2]);

/// One entry for each region and channel.
pub fn expect(row: Regions, case: &Case) -> Vec<Expected> {
    let images = ["pSrc", "pOther"].map(|name| case.buffer(name).values().reals());
    let mask = case.buffer("pMask");
    let (width, mask) = (mask.width, mask.values().bytes);
    let mut all = Vec::new();
    for Area { columns, rows, image, is_masked } in cases::areas(row, case) {
        let corner = if row.list == List::Batch { [columns.start, rows.start] } else { [0, 0] };
        for channel in 0..row.channels {
            let places = rows.clone().flat_map(|y| columns.clone().map(move |x| [x, y]));
            let kept = places.filter(|[x, y]| !is_masked || mask[y * width + x] != 0);
            let pixel = |[x, y]: [usize; 2]| {
                let value = images[image][(y * width + x) * row.channels + channel];
                (value, [x - corner[0], y - corner[1]])
            };
            all.push(summary(&kept.map(pixel).collect::<Vec<_>>(), row.element));
        }
    }
    all
}

fn summary(pixels: &[Pixel], element: Type) -> Expected {
    let values = || pixels.iter().map(|pixel| pixel.0);
    let (count, sum) = (pixels.len() as f64, total(values()));
    let mean = sum / count;
    let deviation = (total(values().map(|value| (value - mean).powi(2))) / count).sqrt();
    // `min` and `max` ignore NaN.
    let [(least, least_at), (greatest, greatest_at)] =
        [(f64::min as fn(f64, f64) -> f64, f32::MAX), (f64::max, f32::MIN)].map(
            |(best, otherwise)| {
                let extreme = values().fold(f64::NAN, best);
                match pixels.iter().find(|pixel| pixel.0 == extreme) {
                    Some(&(_, [x, y])) => (extreme, (y << 32 | x) as i64),
                    None if pixels.is_empty() => (f64::NAN, -1),
                    None => (otherwise.into(), -1),
                }
            },
        );
    let reals = [least, greatest, sum, mean, deviation].map(Number::F64);
    let integers = [pixels.len() as i64, least_at, greatest_at].map(Number::Int);
    let slacks = if element == Type::F32 {
        let slack = 1e-12 * total(values().map(f64::abs));
        [0.0, 0.0, slack, slack / count, 1e-12 * (1.0 + count / 1000.0) * deviation]
    } else {
        // The last slack is for this model's own rounding.
        [0.0, 0.0, 0.0, 0.0, 1e-14 * deviation]
    };
    Expected {
        fields: std::array::from_fn(|at| if at < 5 { reals[at] } else { integers[at - 5] }),
        slacks: slacks.map(|slack| if slack.is_finite() { slack } else { 0.0 }),
    }
}

/// A sum that keeps its rounding errors (Knuth's TwoSum), unless it is not finite.
fn total(values: impl Iterator<Item = f64>) -> f64 {
    let (high, low) = values.fold((0.0, 0.0), |(high, low): (f64, f64), value| {
        let (sum, part) = (high + value, high + value - high);
        (sum, low + (high - (sum - part)) + (value - part))
    });
    if high.is_finite() { high + low } else { high }
}
