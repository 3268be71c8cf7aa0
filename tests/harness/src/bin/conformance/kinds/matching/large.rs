//! Templates that are large enough for the GPU's tensor cores and the host's Fourier transforms.

use super::cases::{self, Scene};
use super::judge;
use super::model::Model;
use super::values::{Sizes, changed};
use crate::world::World;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::matching::{self, Border, Matching, Measure};
use rnpp_catalog::{Layout, Type};
use rnpp_harness::call::{Case, Values};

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

/// Returns a backend's scores and the right ones.
pub type Scores<'a> = &'a dyn Fn(&Matching, &Case) -> Result<[Vec<Values>; 2]>;

pub fn of_gpu(world: &World, row: &Matching, case: &Case) -> Result<[Vec<Values>; 2]> {
    let got = world.on_gpu()?.outputs(&row.signature(), case)?;
    Ok([got, world.on_host().outputs(&row.signature(), case)?])
}

/// The model is slow, so it scores a share of the windows, which meets every row and column.
pub fn of_host(world: &World, row: &Matching, case: &Case) -> Result<[Vec<Values>; 2]> {
    let (got, model) = (world.on_host().outputs(&row.signature(), case)?, Model::new(row, case));
    let mut right = got.clone();
    let stride = if model.template_size[0] > 16 { 43 } else { 13 };
    for (index, bytes) in right[0].bytes.chunks_mut(row.score.bytes()).enumerate().step_by(stride) {
        model.write(index, bytes);
    }
    Ok([got, right])
}

/// Returns the scores, if they are near enough to the right ones.
fn check(scores: Scores, row: &Matching, case: &Case, what: &str) -> Result<Vec<f64>> {
    let [got, right] = scores(row, case)?;
    judge::admit(&Model::new(row, case), &got, &right)
        .with_context(|| format!("{}, {what}", case.name))?;
    Ok(got[0].reals())
}

/// The template is cut from the photograph, so one window is a copy of it.
fn check_photograph(scores: Scores, row: &Matching, what: &str, map: fn(f64) -> f64) -> Result<()> {
    let case = mapped(cases::case(row, Scene::Photograph, SIZES, 1), map);
    let [x, y] = cases::cut_at(SIZES[0], SIZES[1]);
    let copy = check(scores, row, &case, what)?[y * case.buffer("pDst").width + x];
    let right = if row.measure == Measure::Distance { 0.0 } else { 1.0 };
    ensure!(row.measure == Measure::Products || copy == right, "{what}: a copy scores {copy}");
    Ok(())
}

fn mapped(case: Case, map: fn(f64) -> f64) -> Case {
    changed(changed(case, "Src", |_, _, it| map(it)), "Tpl", |_, _, it| map(it))
}

pub fn every_scene(scores: Scores, row: &Matching) -> Result<()> {
    use Scene::*;
    let scenes = [Stripes, OddStripes, FlatTemplate, BlackTemplate, Bright, Stars];
    let special = row.element.is_float().then_some(NotFinite);
    for (turn, scene) in scenes.into_iter().chain(special).enumerate() {
        check(scores, row, &cases::case(row, scene, SIZES, turn), "as it is")?;
    }
    check_photograph(scores, row, "as it is", |it| it)
}

/// Tiles of 64x64 and 64x32 windows, with each kind of tile at the edges, and a template so wide
/// that whole pieces of it meet only the zeros around the source.
pub fn every_tile(scores: Scores, row: &Matching) -> Result<()> {
    for sizes in [[[616, 568], [40, 40]], [[440, 430], [44, 44]]] {
        check(scores, row, &cases::case(row, Scene::Noise, sizes, 2), "as it is")?;
    }
    if row.measure == Measure::Products {
        return Ok(());
    }
    let full = Matching { border: Border::Full, ..*row };
    let case = cases::case(&full, Scene::Noise, [[150, 40], [150, 40]], 3);
    check(scores, &full, &case, "Full").map(drop)
}

/// Floats that fixed point holds exactly, with six products of digits, with eight, and not at all.
pub fn fixed_point(scores: Scores, row: &Matching) -> Result<()> {
    check_photograph(scores, row, "bytes", |it| ((it + 1.0) * 85.0).round())?;
    check_photograph(scores, row, "small whole numbers", |it| (it * 40.0).round())?;
    check_photograph(scores, row, "16-bit numbers", |it| (it * 1e4).round())?;
    check_photograph(scores, row, "wider whole numbers", |it| ((it + 1.0) * 3e4).round())?;
    check_photograph(scores, row, "small", |it| (it + 1.0) * 1e-9)?;
    check_photograph(scores, row, "large", |it| (it + 1.0) * 1e9)?;
    if row.measure != Measure::Products {
        check_photograph(scores, row, "tiny", |it| it * 1e-30)?;
        check_photograph(scores, row, "huge", |it| it * 1e30)?;
    }
    for scene in [Scene::Stripes, Scene::FlatTemplate, Scene::Bright] {
        let case = mapped(cases::case(row, scene, SIZES, 2), |it| (it * 2.0).round());
        check(scores, row, &case, "whole numbers")?;
    }
    let noise = mapped(cases::case(row, Scene::Noise, SIZES, 3), f64::abs);
    for gain in [2e-2, 1e-4] {
        let dim = |x, _, sample| if x < 90 { sample * gain } else { sample };
        check(scores, row, &changed(noise.clone(), "Src", dim), &format!("a part times {gain}"))?;
    }
    Ok(())
}

/// Several tiles of a transform, in every border mode and layout, and an outlier that dwarfs the
/// other windows of its tile.
pub fn many_tiles(scores: Scores, row: &Matching) -> Result<()> {
    let case = cases::case(row, Scene::Noise, [[171, 83], [13, 10]], 1);
    check(scores, row, &case, "as it is")?;
    if row.element.is_float() {
        let spike = |x, y, sample| if (x, y) == (60, 30) { 1e12 } else { sample };
        check(scores, row, &changed(case, "Src", spike), "with an outlier")?;
    }
    Ok(())
}
