//! Holds both backends to the scores that scikit-image and pytorch-msssim gave for the same images.
//!
//! `tests/recorded/fidelity.py` gets the images from `conformance pairs`, and describes the file.

use super::cases::{self, Levels};
use crate::Suite;
use crate::kinds::quality::cases::Size;
use crate::kinds::quality::scenes::{self, Scene};
use crate::reductions::recorded::checksum;
use crate::subject::{compare, recorded};
use crate::world::{Backend, report};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Type;
use rnpp_catalog::fidelity::{self, Fidelity, Form, Metric};
use rnpp_harness::call::{Case, Values};
use std::io::{self, Write};

const FILE: &str = include_str!("../../../../../../recorded/fidelity.txt");
const FORMAT: &str = "format 1";

/// The bound that `docs/fidelity.md` states.
const FROM_PEERS: f64 = 1e-4;

/// One has an odd side to halve at each scale, and the other has none.
const SIZES: [Size; 2] = [[241, 161], [320, 240]];

pub fn add_tests(suite: &mut Suite, row: Fidelity) {
    suite.add_for_backends(&format!("peers::{}", row.signature().name), move |on| check(on, row));
}

/// Every scene in every type's usual levels, and in turns of its others. Each case has the name of
/// its line in the file, which the three metrics share.
fn all(row: Fidelity) -> impl Iterator<Item = Case> {
    let levels = Levels::of(row.element);
    let mut pairs = Vec::new();
    for (turn, scene) in scenes::ALL.into_iter().enumerate() {
        pairs.push((scene, SIZES[0], levels[0]));
        pairs.push((scene, SIZES[1], levels[(turn + 1) % levels.len()]));
    }
    if row.pixel_bytes() == 1 {
        pairs.push((Scene::Bars, [1920, 1080], levels[0]));
    }
    pairs.into_iter().map(move |(scene, size @ [width, height], levels)| {
        let (Fidelity { element, channels, .. }, Levels { black, range }) = (row, levels);
        let name = format!("{scene:?} {element} {width} {height} {channels} {black} {range:?}");
        Case { name, ..cases::of_scene(row, scene, size, levels, 0) }
    })
}

fn pixels(case: &Case) -> Vec<u8> {
    ["pSrc1", "pSrc2"].map(|name| case.buffer(name).values().bytes).concat()
}

/// Writes, for each pair, a line with its name and its checksum, and then both images' bytes.
pub fn write_pairs() -> Result<()> {
    let is_first = |row: &Fidelity| row.metric == Metric::Ssim && row.form == Form::Pair;
    let mut out = io::stdout().lock();
    for case in fidelity::rows().into_iter().filter(is_first).flat_map(all) {
        let pixels = pixels(&case);
        writeln!(out, "{}|{}", case.name, checksum(pixels.iter().copied()))?;
        out.write_all(&pixels)?;
    }
    Ok(out.flush()?)
}

fn check(on: &mut Backend, row: Fidelity) -> Result<()> {
    ensure!(FILE.lines().next() == Some(FORMAT), "fidelity.txt does not start with `{FORMAT}`");
    let stale = "the images have changed: run tests/recorded/fidelity.py";
    let mut failures = Vec::new();
    for case in all(row) {
        let fields: Vec<_> =
            recorded::line(&[FILE], &case.name).context(stale)?.split('|').collect();
        let [sum, psnr, ssim, ms_ssim] = fields.try_into().ok().context("a line is malformed")?;
        ensure!(sum == checksum(pixels(&case).into_iter()), stale);
        let scores = match row.metric {
            Metric::Psnr => psnr,
            Metric::Ssim => ssim,
            Metric::MsSsim => ms_ssim,
        };
        let scores: Vec<f64> = scores.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let got = on.outputs(&row.signature(), &case)?;
        let gaps = got[0].reals().into_iter().zip(&scores).map(|(got, peer)| (got - peer).abs());
        let digits = -gaps.fold(1e-6, f64::max).log10().ceil();
        on.world.count(&format!("{:?} scores within 1e-{digits} of the peer's", row.metric));
        let agreement =
            compare::within(&got, &[Values::of_reals(Type::F32, &scores)], |_| FROM_PEERS);
        failures.extend(agreement.err().map(|error| format!("{}: {error:#}", case.name)));
    }
    report(failures)
}
