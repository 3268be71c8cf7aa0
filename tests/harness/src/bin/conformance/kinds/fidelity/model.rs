//! The metrics as Wang et al. write them, in doubles, with a loop over each window.

use crate::kinds::quality::cases::image_names;
use rnpp_catalog::Type;
use rnpp_catalog::fidelity::{Fidelity, Form, Metric};
use rnpp_harness::call::{Buffer, Case, Values};
use std::array;
use std::sync::LazyLock;

const SIDE: usize = 11;
const SIGMA: f64 = 1.5;
const EXPONENTS: [f64; 5] = [0.0448, 0.2856, 0.3001, 0.2363, 0.1333];

static WEIGHTS: LazyLock<[[f64; SIDE]; SIDE]> = LazyLock::new(|| {
    let squared = |at: usize| at.abs_diff(SIDE / 2).pow(2) as f64;
    let bell = |x, y| (-(squared(x) + squared(y)) / (2.0 * SIGMA * SIGMA)).exp();
    let total: f64 = (0..SIDE * SIDE).map(|at| bell(at % SIDE, at / SIDE)).sum();
    array::from_fn(|y| array::from_fn(|x| bell(x, y) / total))
});

/// The rows of one channel.
type Plane = Vec<Vec<f64>>;

/// The map, if the function writes one, and the scores.
pub fn outputs(row: Fidelity, case: &Case) -> Vec<Values> {
    let range = case.numbers("nDataRange", Type::F32)[0].value();
    let (mut scores, mut maps) = (Vec::new(), Vec::new());
    for names in (0..case.int("nBatchSize") as usize).map(image_names) {
        for channel in 0..row.channels {
            let pair = names.each_ref().map(|it| plane(case.buffer(&format!("p{it}")), channel));
            scores.push(match row.metric {
                Metric::Psnr => psnr(&pair, range),
                Metric::MsSsim => ms_ssim(pair, range),
                Metric::Ssim => {
                    let map: Vec<_> = terms(&pair, range).iter().map(|[l, cs]| l * cs).collect();
                    let score = mean(map.iter().copied());
                    maps.push(map);
                    score
                }
            });
        }
    }
    let interleaved = || (0..maps[0].len()).flat_map(|at| maps.iter().map(move |map| map[at]));
    let map = (row.form == Form::Map).then(|| interleaved().collect());
    map.into_iter().chain([scores]).map(|it: Vec<_>| Values::of_reals(Type::F32, &it)).collect()
}

fn plane(image: &Buffer, channel: usize) -> Plane {
    let own = |row: &[f64]| row.iter().skip(channel).step_by(image.channels).copied().collect();
    image.values().reals().chunks(image.width * image.channels).map(own).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it));
    sum / count
}

fn psnr([a, b]: &[Plane; 2], range: f64) -> f64 {
    let errors = a.iter().flatten().zip(b.iter().flatten()).map(|(a, b)| (a - b).powi(2));
    10.0 * (range * range / mean(errors)).log10()
}

/// The luminance term and the contrast-structure term of each window, row after row.
fn terms([a, b]: &[Plane; 2], range: f64) -> Vec<[f64; 2]> {
    let (c1, c2) = ((0.01 * range).powi(2), (0.03 * range).powi(2));
    let window = |left: usize, top: usize| {
        let pixels = || {
            let rows = WEIGHTS.iter().zip(&a[top..]).zip(&b[top..]);
            rows.flat_map(|((weights, a), b)| weights.iter().zip(&a[left..]).zip(&b[left..]))
        };
        let [ma, mb] = pixels().fold([0.0; 2], |[ma, mb], ((w, a), b)| [ma + w * a, mb + w * b]);
        let [va, vb, covariance] = pixels().fold([0.0; 3], |[va, vb, v], ((w, a), b)| {
            let (a, b) = (a - ma, b - mb);
            [va + w * a * a, vb + w * b * b, v + w * a * b]
        });
        [(2.0 * ma * mb + c1) / (ma * ma + mb * mb + c1), (2.0 * covariance + c2) / (va + vb + c2)]
    };
    let lefts = 0..=a[0].len() - SIDE;
    (0..=a.len() - SIDE).flat_map(|top| lefts.clone().map(move |left| window(left, top))).collect()
}

fn ms_ssim(mut pair: [Plane; 2], range: f64) -> f64 {
    let mut product = 1.0;
    for (scale, exponent) in EXPONENTS.into_iter().enumerate() {
        let is_last = scale + 1 == EXPONENTS.len();
        let term = |[l, cs]: [f64; 2]| if is_last { l * cs } else { cs };
        let mean = mean(terms(&pair, range).into_iter().map(term));
        product *= mean.clamp(0.0, f64::INFINITY).powf(exponent);
        pair = pair.map(halved);
    }
    product
}

/// An odd side gains a zero at its start.
fn halved(mut plane: Plane) -> Plane {
    if plane.len() % 2 == 1 {
        plane.insert(0, vec![0.0; plane[0].len()]);
    }
    plane.iter_mut().filter(|row| row.len() % 2 == 1).for_each(|row| row.insert(0, 0.0));
    let row = |rows: &[Vec<f64>]| {
        let boxes = rows[0].chunks(2).zip(rows[1].chunks(2));
        boxes.map(|(upper, lower)| mean(upper.iter().chain(lower).copied())).collect()
    };
    plane.chunks(2).map(row).collect()
}
