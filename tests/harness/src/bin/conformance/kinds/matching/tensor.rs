//! Templates that are large enough for the tensor cores, against the host backend.

use super::cases::{self, Scene};
use super::judge;
use super::model::Model;
use super::values::{Sizes, changed};
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::matching::{self, Border, Matching, Measure};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::Case;

/// With few more windows than a block each would score. Each of the source's three stripes is wider
/// than the template.
const SIZES: Sizes = [[210, 120], [64, 64]];

/// The functions of one channel that score `Valid` windows as floats, one for each set of kernels.
pub fn rows() -> impl Iterator<Item = Matching> {
    matching::rows().into_iter().filter(|row| {
        let form = (row.border, row.layout, row.score, row.advanced);
        form == (Border::Valid, Layout::C1, Type::F32, false)
    })
}

/// Returns the GPU's scores, if they are near enough to the host's.
fn check(world: &World, row: &Matching, case: &Case, what: &str) -> Result<Vec<f64>> {
    let got = world.on_gpu()?.outputs(&row.signature(), case)?;
    let right = world.on_host().outputs(&row.signature(), case)?;
    judge::admit(&Model::new(row, case), &got, &right)
        .with_context(|| format!("{}, {what}", case.name))?;
    Ok(got[0].reals())
}

/// The template is cut from the photograph, so one window is a copy of it.
fn check_photograph(world: &World, row: &Matching, what: &str, map: fn(f64) -> f64) -> Result<()> {
    let case = mapped(cases::case(row, Scene::Photograph, SIZES, 1), map);
    let [x, y] = cases::cut_at(SIZES[0], SIZES[1]);
    let copy = check(world, row, &case, what)?[y * case.buffer("pDst").width + x];
    let right = if row.measure == Measure::Distance { 0.0 } else { 1.0 };
    ensure!(row.measure == Measure::Products || copy == right, "{what}: a copy scores {copy}");
    Ok(())
}

fn mapped(case: Case, map: fn(f64) -> f64) -> Case {
    changed(changed(case, "Src", |_, _, it| map(it)), "Tpl", |_, _, it| map(it))
}

pub fn every_scene(world: &World, row: &Matching) -> Result<()> {
    use Scene::*;
    let scenes = [Stripes, OddStripes, FlatTemplate, BlackTemplate, Bright, Stars];
    let special = row.element.is_float().then_some(NotFinite);
    for (turn, scene) in scenes.into_iter().chain(special).enumerate() {
        check(world, row, &cases::case(row, scene, SIZES, turn), "as it is")?;
    }
    check_photograph(world, row, "as it is", |it| it)
}

/// Tiles of 64x64 and 64x32 windows, with each kind of tile at the edges, and a template so wide
/// that whole pieces of it meet only the zeros around the source.
pub fn every_tile(world: &World, row: &Matching) -> Result<()> {
    for sizes in [[[616, 568], [40, 40]], [[440, 430], [44, 44]]] {
        check(world, row, &cases::case(row, Scene::Noise, sizes, 2), "as it is")?;
    }
    if row.measure == Measure::Products {
        return Ok(());
    }
    let full = Matching { border: Border::Full, ..*row };
    let case = cases::case(&full, Scene::Noise, [[150, 40], [150, 40]], 3);
    check(world, &full, &case, "Full").map(drop)
}

/// Floats that fixed point holds exactly, with six products of digits, with eight, and not at all.
pub fn fixed_point(world: &World, row: &Matching) -> Result<()> {
    check_photograph(world, row, "bytes", |it| ((it + 1.0) * 85.0).round())?;
    check_photograph(world, row, "small whole numbers", |it| (it * 40.0).round())?;
    check_photograph(world, row, "16-bit numbers", |it| (it * 1e4).round())?;
    check_photograph(world, row, "wider whole numbers", |it| ((it + 1.0) * 3e4).round())?;
    check_photograph(world, row, "small", |it| (it + 1.0) * 1e-9)?;
    check_photograph(world, row, "large", |it| (it + 1.0) * 1e9)?;
    if row.measure != Measure::Products {
        check_photograph(world, row, "tiny", |it| it * 1e-30)?;
        check_photograph(world, row, "huge", |it| it * 1e30)?;
    }
    for scene in [Scene::Stripes, Scene::FlatTemplate, Scene::Bright] {
        let case = mapped(cases::case(row, scene, SIZES, 2), |it| (it * 2.0).round());
        check(world, row, &case, "whole numbers")?;
    }
    let noise = mapped(cases::case(row, Scene::Noise, SIZES, 3), f64::abs);
    for gain in [2e-2, 1e-4] {
        let dim = |x, _, sample| if x < 90 { sample * gain } else { sample };
        check(world, row, &changed(noise.clone(), "Src", dim), &format!("a part times {gain}"))?;
    }
    Ok(())
}
