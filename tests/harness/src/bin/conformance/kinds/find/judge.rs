//! Holds matches to the rules of `docs/find.md`. Windows whose scores are within the error bound of
//! each other may come in either order, so each match is judged by those that came before it.

use super::cases;
use super::model::{Match, Model, signed};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::find::{Find, Measure};
use rnpp_catalog::{Layout, Type};

/// The documented bound on the error of a score with this merit.
fn bound(row: &Find, merit: f64) -> f64 {
    let share = if row.element == Type::U8 { 5e-7 } else { 2e-5 };
    if row.measure == Measure::Distance { share * merit.abs() } else { share }
}

/// The least merit that may be reported for a window.
fn least(model: &Model, index: usize) -> f64 {
    let merit = model.merits[index];
    if model.is_copy(index) { model.perfect() } else { merit - bound(&model.row, merit) }
}

pub fn by_model(model: &Model, got: &[Match]) -> Result<()> {
    ensure!(got.len() == model.count, "there are {} matches", got.len());
    let mut left: Vec<_> =
        model.candidates().into_iter().map(|it| (it, least(model, it))).collect();
    let mut previous = (model.perfect(), None);
    for (nth, found) in got.iter().enumerate() {
        if found.is_none() {
            let missed = left.iter().find(|&&(_, least)| least >= model.least_merit);
            let missed = missed.map(|&(index, _)| model.place(index));
            ensure!(missed.is_none(), "there is no match {nth}, but {missed:?} is one");
            ensure!(got[nth..].iter().all(Match::is_none), "a match follows the empty entry {nth}");
            break;
        }
        let index = one(model, &left, found).with_context(|| format!("match {nth}, {found:?}"))?;
        let merit = signed(&model.row, found.score.into());
        let follows = merit < previous.0 || merit == previous.0 && Some(index) > previous.1;
        ensure!(follows, "match {nth}, {found:?}, is out of order");
        previous = (merit, Some(index));
        left.retain(|&(other, _)| model.are_apart(index, other));
    }
    Ok(())
}

/// Checks that a match is the best of the windows that are `left`, and returns its index.
fn one(model: &Model, left: &[(usize, f64)], found: &Match) -> Result<usize> {
    let is_at = |it: &&(usize, f64)| model.place(it.0).map(|at| at as i32) == found.place;
    let &(index, least) = left.iter().find(is_at).context("it has no score, or is ruled out")?;
    let (merit, right) = (signed(&model.row, found.score.into()), model.merits[index]);
    let is_near = (least..=right + bound(&model.row, right)).contains(&merit);
    ensure!(is_near, "its score should be {}", signed(&model.row, right));
    ensure!(merit >= model.least_merit, "it is worse than the threshold");
    for &(other, least) in left {
        let must_tie = || model.row.element == Type::U8 && model.are_equal(other, index);
        let is_better = least > merit || other < index && (least == merit || must_tie());
        ensure!(!is_better, "{:?} should come before it", model.place(other));
    }
    for axis in [0, 1] {
        let offset = f64::from(found.subpixel[axis]) - f64::from(found.place[axis]);
        let [a, b] = model.falls(index, axis);
        let error = 2.0 * bound(&model.row, right.abs() + a.max(b).max(0.0));
        let (vertex, slack) = if merit == model.perfect() || (a + b).is_nan() || a.min(b) < -error {
            (0.0, 0.0)
        } else if a.min(b) > error {
            ((a - b) / (a + b) / 2.0, error / (a + b - 2.0 * error))
        } else {
            (0.0, 0.5)
        };
        let rounding = f64::from(f32::EPSILON) * f64::from(found.place[axis] + 1);
        ensure!((offset - vertex).abs() <= slack + rounding, "its offset should be {vertex}");
    }
    Ok(index)
}

/// For the cases that are too large for the model. Their best scores are far enough apart to settle
/// the order, and their peaks are sharp.
pub fn by_host(row: &Find, got: &[Match], host: &[Match]) -> Result<()> {
    for (nth, (got, host)) in got.iter().zip(host).enumerate() {
        let is_near = f64::from(got.score - host.score).abs()
            <= 2.0 * bound(row, host.score.into())
            && [0, 1].iter().all(|&axis| (got.subpixel[axis] - host.subpixel[axis]).abs() < 0.01);
        let agrees = got.place == host.place && is_near || got.is_none() && host.is_none();
        ensure!(agrees, "match {nth} is {got:?}, but {host:?} on the host");
    }
    Ok(())
}

/// The judge admits the model's own matches, and refuses each way of spoiling them.
pub fn is_strict() -> Result<()> {
    let spoilers: [fn(&mut [Match]); 6] = [
        |all| all.swap(0, 1),
        |all| all[0] = all[1],
        |all| all[2] = Match::NONE,
        |all| all[2].place[0] += 1,
        |all| all[2].score *= 0.9999,
        |all| all[2].subpixel[1] += 0.01,
    ];
    for measure in [Measure::Coefficient, Measure::Distance] {
        let row = Find { measure, element: Type::U8, layout: Layout::C3 };
        let model = Model::new(&row, &cases::with_ties(&row)).context("there is no model")?;
        by_model(&model, &model.matches())?;
        for (nth, spoil) in spoilers.iter().enumerate() {
            let mut matches = model.matches();
            spoil(&mut matches);
            ensure!(by_model(&model, &matches).is_err(), "{measure:?} admits change {nth}");
        }
    }
    Ok(())
}
