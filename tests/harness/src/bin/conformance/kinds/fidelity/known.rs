//! Results that are known without a model, and the size of the scratch.

use super::cases::{self, Levels, Pair};
use super::near;
use crate::kinds::quality::cases::Size;
use crate::kinds::quality::scenes::Scene::*;
use crate::subject::compare;
use crate::world::{Backend, World};
use crate::{Needs, Suite};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Type;
use rnpp_catalog::fidelity::{Fidelity, Form, Metric};
use rnpp_harness::call::{Callable, Case, Values};

/// No scale of it has an odd side that is halved, so flat images stay flat.
const SIZE: Size = [192, 176];

pub fn add_tests(suite: &mut Suite, row: Fidelity) {
    let name = row.signature().name;
    suite.add_for_backends(&format!("hand_worked::{name}"), move |on| {
        let test = |levels| by_hand(on, row, levels).with_context(|| format!("{levels:?}"));
        Levels::of(row.element).into_iter().try_for_each(test)
    });
    if row.element == Type::F32 {
        suite.add_for_backends(&format!("not_finite::{name}"), move |on| not_finite(on, row));
    }
    if row.has_own_query() {
        suite.add(format!("host::scratch::{name}"), Needs::Nothing, move |it| scratch(it, row));
    }
}

fn outputs(on: &mut Backend, row: Fidelity, pair: Pair, levels: Levels) -> Result<Vec<Values>> {
    on.outputs(&row.signature(), &cases::of_pairs(row, &[pair], SIZE, levels.range, 0))
}

/// Outputs of the same lengths, in which every value is `score`.
fn filled(outputs: &[Values], score: f64) -> Vec<Values> {
    let fill = |like: &Values| Values::of_reals(Type::F32, &vec![score; like.numbers().len()]);
    outputs.iter().map(fill).collect()
}

fn by_hand(on: &mut Backend, row: Fidelity, levels: Levels) -> Result<()> {
    let (is_psnr, samples) = (row.metric == Metric::Psnr, SIZE[0] * SIZE[1] * row.channels);
    let flat = |bytes: [u8; 2]| bytes.map(|byte| vec![levels.sample(byte); samples]);
    let scene = |scene| levels.pair(scene, SIZE, row.channels);

    for pair in [scene(Same), flat([0, 0]), flat([255, 255])] {
        let got = outputs(on, row, pair, levels)?;
        let perfect = filled(&got, if is_psnr { f64::INFINITY } else { 1.0 });
        compare::within(&got, &perfect, |_| 0.0).context("equal images")?;
    }

    // Black and white differ by the whole range, and only in luminance.
    let [a, b] = [0, 255].map(|byte| levels.sample(byte) / levels.range);
    let luminance = (2.0 * a * b + 1e-4) / (a * a + b * b + 1e-4);
    let score = match row.metric {
        Metric::Psnr => 0.0,
        Metric::Ssim => luminance,
        Metric::MsSsim => luminance.max(0.0).powf(0.1333),
    };
    let got = outputs(on, row, flat([0, 255]), levels)?;
    near(row, &got, &filled(&got, score)).context("black against white")?;

    if row.metric == Metric::MsSsim {
        let [noise, _] = scene(Noise);
        let negative = noise.iter().map(|it| 2.0 * levels.black + levels.range - it).collect();
        let got = outputs(on, row, [noise, negative], levels)?;
        compare::within(&got, &filled(&got, 0.0), |_| 0.0).context("a negative term")?;
    }
    Ok(())
}

/// A NaN or an infinity makes NaN of its channel's score and of the windows over it, and of no more.
fn not_finite(on: &mut Backend, row: Fidelity) -> Result<()> {
    let (levels, channel) = (Levels::of(row.element)[0], row.channels - 1);
    let pair = levels.pair(Noise, SIZE, row.channels);
    let clean = outputs(on, row, pair.clone(), levels)?;
    let places = [[0, 0], [121, 9], [SIZE[0] - 1, SIZE[1] - 1]];
    let values = [f64::INFINITY, f64::NAN, f64::NEG_INFINITY];
    for (turn, ([x, y], value)) in places.into_iter().zip(values).enumerate() {
        let mut spoilt = pair.clone();
        spoilt[turn % 2][(y * SIZE[0] + x) * row.channels + channel] = value;
        let mut right: Vec<_> = clean.iter().map(Values::reals).collect();
        right[clean.len() - 1][channel] = f64::NAN;
        if row.form == Form::Map {
            let [across, down] = SIZE.map(|side| side - 10);
            for top in y.saturating_sub(10)..down.min(y + 1) {
                for left in x.saturating_sub(10)..across.min(x + 1) {
                    right[0][(top * across + left) * row.channels + channel] = f64::NAN;
                }
            }
        }
        let right: Vec<_> = right.iter().map(|it| Values::of_reals(Type::F32, it)).collect();
        compare::within(&outputs(on, row, spoilt, levels)?, &right, |_| 0.0)
            .with_context(|| format!("{value} at {x}, {y}"))?;
    }
    Ok(())
}

/// The scratch has the size that `docs/fidelity.md` states, and serves every smaller ROI.
fn scratch(world: &World, row: Fidelity) -> Result<()> {
    let bytes = |width, height| {
        let case = Case::new("a query").with_size("oSizeROI", width, height);
        let case = case.with_int("nBatchSize", 1);
        Callable::scratch_bytes(&world.host, &row.query(), &case, &Default::default())
    };
    let most = match row.metric {
        Metric::Psnr => 4200,
        Metric::Ssim => 19_000,
        Metric::MsSsim => 5_600_000,
    };
    let of_frame = bytes(1920, 1080)?;
    ensure!(of_frame <= most * row.channels, "{of_frame} bytes for 1920x1080");
    for side in 161..700 {
        let own = bytes(side, side)?;
        ensure!(own <= bytes(side + 1, side)?.min(bytes(side, side + 1)?), "it drops after {side}");
    }
    Ok(())
}
