//! The structural similarities, and the batches.

pub mod batches;
pub mod cases;
mod large;
mod model;
pub mod scenes;
mod two_steps;

use crate::statuses::BAD_ARGUMENT_ERROR;
use crate::subject::faults::{self, ALIGNMENT_ERROR, NULL_POINTER_ERROR, SIZE_ERROR};
use crate::subject::headings::TWO_STEPS;
use crate::subject::{Fault, Purpose, Subject, compare};
use crate::world::{Backend, World};
use crate::{Needs, Suite};
use anyhow::{Result, ensure};
use cases::MODEL_SLACK;
use rnpp_catalog::quality::{self, Metric, Pairs, Quality};
use rnpp_catalog::{Signature, Type};
use rnpp_harness::call::{Buffer, Callable, Case, Piece, Values};
use scenes::Scene;

/// How far a similarity may be from that of the other backend, and from NPP's.
const BETWEEN_BACKENDS: f64 = 2e-6;
const FROM_NPP: f64 = 1e-5;
/// How far floats may take a similarity from the model's, where some windows are flat.
const FROM_MODEL: f64 = 2e-4;

pub fn subjects() -> Vec<Box<dyn Subject>> {
    quality::rows().into_iter().map(|row| Box::new(row) as _).collect()
}

pub fn add_tests(suite: &mut Suite) {
    for row in quality::rows() {
        let name = row.signature().name;
        if row.has_own_query() {
            suite.add(format!("host::scratch::{name}"), Needs::Nothing, move |it| scratch(it, row));
        }
        if row.pairs == Pairs::One {
            suite.add_for_backends(&format!("hand_worked::{name}"), move |on| by_hand(on, row));
        } else {
            batches::add_tests(suite, row);
        }
        large::add_tests(suite, row);
    }
}

fn is_error(metric: Metric) -> bool {
    matches!(metric, Metric::Mse | Metric::Psnr)
}

/// A similarity is within `slack` of the right one, and an error within a few roundings.
fn near(row: Quality, got: &[Values], right: &[Values], slack: f64) -> Result<()> {
    compare::within(
        got,
        right,
        |right| if is_error(row.metric) { 3e-7 * right.abs() } else { slack },
    )
}

/// The score that `of_pair` gives each channel of each pair, from the pair's images.
fn scores(row: Quality, case: &Case, of_pair: impl Fn([&Buffer; 2], usize) -> f64) -> Vec<Values> {
    let mut scores = Vec::new();
    for names in (0..case.int("nBatchSize") as usize).map(cases::image_names) {
        let pair = names.map(|name| case.buffer(&format!("p{name}")));
        scores.extend((0..row.channels).map(|channel| of_pair(pair, channel)));
    }
    vec![Values::of_reals(Type::F32, &scores)]
}

fn planes(pair: [&Buffer; 2], channel: usize) -> [model::Image; 2] {
    pair.map(|image| {
        let bytes = image.values().bytes.into_iter().skip(channel);
        let pixels = bytes.step_by(image.channels).map(f64::from).collect();
        model::Image { width: image.width, pixels }
    })
}

fn right_scores(row: Quality, case: &Case) -> Vec<Values> {
    scores(row, case, |pair, channel| model::score(row.metric, planes(pair, channel)))
}

impl Subject for Quality {
    fn signature(&self) -> Signature {
        Quality::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        cases::all(*self, purpose)
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        case.arguments.contains_key(MODEL_SLACK).then(|| right_scores(*self, case))
    }

    fn admit(&self, case: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        let from_model = case.arguments.get(MODEL_SLACK).map(|_| case.int(MODEL_SLACK));
        near(*self, got, right, from_model.map_or(BETWEEN_BACKENDS, |it| f64::from(it) * 1e-6))
    }

    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        let is_batch_of_windows = self.pairs != Pairs::One && !is_error(self.metric);
        let steps_differ = case.buffer("pSrc1").pitch() != case.buffer("pSrc2").pitch();
        match compare::within(ours, npp, |npp| FROM_NPP * npp.max(1.0)) {
            Err(_) if is_batch_of_windows && steps_differ => {
                near(*self, ours, &right_scores(*self, case), FROM_MODEL)?;
                let misread =
                    scores(*self, case, |pair, at| two_steps::score(self.metric, pair, at));
                near(*self, npp, &misread, FROM_MODEL).and(Ok(Some(TWO_STEPS)))
            }
            agreement => agreement.map(|()| None),
        }
    }

    fn suits_nvidia(&self, case: &Case) -> bool {
        !case.buffer("pSrc1").placement.bottom_up
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut all = faults::of_buffers(&self.signature(), good);
        let roi = |sides: [i32; 2], status| Fault::ints(self.roi(), &sides, status);
        let least = cases::least_side(self.metric) as i32;
        all.extend([roi([-1, least], SIZE_ERROR), roi([least, -1], SIZE_ERROR)]);
        if least > 1 && self.pairs != Pairs::Advanced {
            all.extend([roi([least - 1, least], SIZE_ERROR), roi([least, least - 1], SIZE_ERROR)]);
        }
        let empty = [[0, least], [least, 0]];
        if self.pairs == Pairs::One {
            all.extend(empty.map(|sides| roi(sides, 0)));
            let huge = Case::new("more than any memory").with_ints(self.roi(), &[1 << 20, 1 << 30]);
            let huge = huge.with_int("nSrc1Step", 1 << 22).with_int("nSrc2Step", 1 << 22);
            all.push(Fault::new(huge, SIZE_ERROR).ours_alone());
            return all;
        }
        let sized_first = self.metric == Metric::WmsSsim && self.pairs == Pairs::Batch;
        all.extend(empty.map(|sides| {
            if sized_first { roi(sides, SIZE_ERROR) } else { roi(sides, 0).ours_alone() }
        }));
        all.push(roi([i32::MAX; 2], SIZE_ERROR));
        all.extend([1, 0, -1].map(|count| Fault::int("nBatchSize", count, BAD_ARGUMENT_ERROR)));
        for list in ["pSrc1BatchList", "pSrc2BatchList", "pDeviceBufferList"] {
            let moved =
                Case::new(format!("{list} misaligned")).with(list, Piece::Address(list.into(), 4));
            let both = Case::new(format!("{list} null, of one pair")).with_int(list, 0);
            all.push(Fault::new(moved, ALIGNMENT_ERROR));
            all.push(Fault::new(both.with_int("nBatchSize", 1), NULL_POINTER_ERROR));
        }
        let both = Case::new("one pair, of a negative size").with_ints(self.roi(), &[-1, least]);
        let first = if sized_first { SIZE_ERROR } else { BAD_ARGUMENT_ERROR };
        all.push(Fault::new(both.with_int("nBatchSize", 1), first));
        all
    }
}

/// An image against itself scores exactly 1, and flat ones differ only in luminance.
fn by_hand(on: &mut Backend, row: Quality) -> Result<()> {
    let luminance: f64 = (2.0 * 100.0 * 120.0 + 6.5025) / (100.0 * 100.0 + 120.0 * 120.0 + 6.5025);
    let of_flat = match row.metric {
        Metric::Ssim => luminance,
        Metric::WmsSsim => luminance.powf(0.1333),
        // Rounding leaves one of the two a variance, which makes the contrast 0. So it does in NPP.
        _ => 0.0,
    };
    for (scene, score, slack) in [(Scene::Same, 1.0, 0.0), (Scene::Flat, of_flat, 1e-4)] {
        let got = on.outputs(&row.signature(), &cases::of_pairs(row, &[(scene, [192, 176])], 0))?;
        near(row, &got, &[Values::of_reals(Type::F32, &vec![score; row.channels])], slack)?;
    }
    Ok(())
}

/// Scratch is at most three bytes for each byte of an image, and a size past any memory is refused.
fn scratch(world: &World, row: Quality) -> Result<()> {
    let (query, context) = (row.query(), Default::default());
    let of = |width, height| Case::new("a query").with_size("oSizeROI", width, height);
    for (width, height) in [(0, 0), (17, 31), (383, 9000), (384, 384), (1920, 1080), (8192, 8192)] {
        let bytes = Callable::scratch_bytes(&world.host, &query, &of(width, height), &context)?;
        let most = (3 * width * height + 1024) * row.channels;
        ensure!((1..=most).contains(&bytes), "{bytes} bytes for {width}x{height}");
    }
    let huge = of(i32::MAX as usize, i32::MAX as usize);
    let answer = Callable::query(&world.host, &query, false, &huge, &context)?;
    ensure!(answer == (SIZE_ERROR, u64::MAX), "the largest size gives {answer:?}");
    Ok(())
}
