//! `nppiEvenLevelsHost`, which runs on the host on either backend.

use super::LEVELS_ERROR;
use crate::world::World;
use anyhow::{Result, ensure};
use fastrand::Rng;
use rnpp_catalog::{Type, histogram};
use rnpp_harness::call::{Callable, Case, Piece, Values};
use rnpp_harness::library::Npp;

/// The status of `nppiEvenLevelsHost`, and what it leaves in an array of 12 that held 77s.
fn even_levels(npp: &Npp, [count, lower, upper]: [i32; 3]) -> Result<(i32, Vec<f64>)> {
    let case = Case::new("levels")
        .with_host_array("hpLevels", vec![Piece::ints(&[77; 12])])
        .with_ints("nLevels", &[count])
        .with_ints("nLowerLevel", &[lower])
        .with_ints("nUpperLevel", &[upper]);
    let callable = Callable::new(npp, &histogram::even_levels(), true, &case, &Default::default())?;
    // SAFETY: no count in these tests is above 12.
    let status = unsafe { callable.call(&Default::default()) };
    Ok((status, Values { part: Type::S32, bytes: callable.host_arrays[0].clone() }.reals()))
}

pub fn by_hand(world: &World) -> Result<()> {
    let (status, levels) = even_levels(&world.host, [7, -10, 0])?;
    ensure!(status == 0 && levels[..8] == [-10., -8., -6., -4., -2., -1., 0., 77.], "{levels:?}");
    ensure!(even_levels(&world.host, [1, 0, 9])? == (LEVELS_ERROR, vec![77.0; 12]));
    Ok(())
}

pub fn as_nvidia_s(world: &World) -> Result<()> {
    let mut rng = Rng::with_seed(5);
    (0..5000).try_for_each(|_| {
        let shift = rng.u32(..32);
        let arguments = [rng.i32(-1..=12), rng.i32(..) >> shift, rng.i32(..) >> shift];
        let (ours, theirs) =
            (even_levels(&world.host, arguments)?, even_levels(world.nvidia()?, arguments)?);
        ensure!(ours == theirs, "{arguments:?}: rnpp gives {ours:?}, NPP {theirs:?}");
        Ok(())
    })
}
