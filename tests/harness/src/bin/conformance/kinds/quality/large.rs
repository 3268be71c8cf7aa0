//! Images too large for the host backend or for staging between guards.

use super::cases::{self, Size, image_descriptor};
use super::scenes::{DISTORTIONS, Scene};
use super::{BETWEEN_BACKENDS, FROM_NPP, near};
use crate::subject::absent;
use crate::world::{Backend, World};
use crate::{Needs, Suite};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Type;
use rnpp_catalog::quality::{Metric, Pairs, Quality};
use rnpp_harness::call::{Buffer, Callable, Case, Piece, Values};
use std::sync::Mutex;

/// Each of these tests takes gigabytes of the GPU's memory.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub fn add_tests(suite: &mut Suite, row: Quality) {
    let name = row.signature().name;
    if row.pairs == Pairs::One {
        if !absent::from_nvidia(suite.world, &row.signature()) {
            let name = format!("gpu::photographs::{name}");
            suite.add(name, Needs::GpuAndNvidia, move |world| photographs(world, row));
        }
    } else if row.pairs == Pairs::Batch && row.metric != Metric::Psnr {
        // WMSSSIM's scratch grows with the channels, and passes what an `int` can report.
        if row.metric != Metric::WmsSsim
            || (row.channels == 1 && !suite.world.host.abi.has_int_lengths())
        {
            suite.add(format!("gpu::large::{name}"), Needs::Gpu, move |world| one_row(world, row));
        }
    }
}

/// The scores of two images that are in memory. In a batch they are the first of two pairs, and the
/// second is null.
fn scores(
    on: &mut Backend,
    row: Quality,
    images: [u64; 2],
    step: usize,
    size: Size,
) -> Result<Values> {
    let (places, context) = (Default::default(), on.memory.context());
    let mut case = Case::new("a large pair").with_size("oSizeROI", size[0], size[1]);
    let scratch =
        on.memory.reserve(Callable::scratch_bytes(on.npp, &row.query(), &case, &context)?)?;
    let output = on.memory.reserve(2 * row.channels * size_of::<f32>())?;
    let address = |address: u64| Piece::Bytes(address.to_le_bytes().into());
    let mut list = |first: &[Piece]| -> Result<Piece> {
        let mut bytes = Piece::join(first, &places)?;
        bytes.resize(2 * bytes.len(), 0);
        on.memory.place(&bytes).map(address)
    };
    for (name, origin) in ["Src1", "Src2"].into_iter().zip(images) {
        let descriptor = image_descriptor(address(origin), Piece::ints(&[step as i32]), size);
        case = case
            .with(&format!("p{name}"), address(origin))
            .with_int(&format!("n{name}Step"), step as i64)
            .with(&format!("p{name}BatchList"), list(&descriptor)?);
    }
    let case = case
        .with("pDeviceBufferList", list(&[address(scratch), Piece::ints(&[0, 0])])?)
        .with("pDeviceBuffer", address(scratch))
        .with_int("nBatchSize", 2)
        .with(&row.output(), address(output));
    // SAFETY: the arguments name the caller's images, and memory that was just reserved.
    let status =
        unsafe { Callable::new(on.npp, &row.signature(), false, &case, &places)?.call(&context) };
    ensure!(status == 0, "{} returned {status}", on.npp.label);
    // SAFETY: this is the start of the output.
    let bytes = unsafe { on.memory.read(output, row.channels * size_of::<f32>())? };
    Ok(Values { part: Type::F32, bytes })
}

fn place(on: &mut Backend, [first, second]: &[Vec<u8>; 2]) -> Result<[u64; 2]> {
    Ok([on.memory.place(first)?, on.memory.place(second)?])
}

/// Photographs at the sizes of video and of a scan score as in NPP.
fn photographs(world: &World, row: Quality) -> Result<()> {
    let (mut ours, mut theirs) = (world.on_gpu()?, world.on_nvidia()?);
    let scenes = DISTORTIONS.map(|scene| (scene, [1920, 1080])).into_iter();
    let largest = DISTORTIONS.map(|scene| (scene, [8192, 8192]));
    let largest = largest.into_iter().take(if row.channels == 1 { DISTORTIONS.len() } else { 1 });
    for (scene, size) in
        scenes.chain([(Scene::Bars, [1920, 1080]), (Scene::Bars, [5000, 3500])]).chain(largest)
    {
        let (images, step) =
            (place(&mut ours, &scene.pair(size, row.channels))?, size[0] * row.channels);
        let got = scores(&mut ours, row, images, step, size)?;
        let npp = scores(&mut theirs, row, images, step, size)?;
        let gaps = got.reals().into_iter().zip(npp.reals()).map(|(got, npp)| (got - npp).abs());
        let digits = -gaps.fold(1e-7, f64::max).log10().ceil();
        world.count(&format!("large photographs scored within 1e-{digits} of NPP's score"));
        let is_quick = row.metric == Metric::MsSsim && size[0] * size[1] > 4096 * 4096;
        near(row, &[got], &[npp], if is_quick { 1e-4 } else { FROM_NPP })
            .with_context(|| format!("{scene:?} at {size:?}"))?;
        ours.memory.clear();
        theirs.memory.clear();
    }
    Ok(())
}

/// More than 2^31 pixels, from one row and a step of 0. They score as a few of those rows do.
fn one_row(world: &World, row: Quality) -> Result<()> {
    let _turn = ONE_AT_A_TIME.lock();
    // SSIM shrinks by 400, so each pixel of its small image is stretched to fill one box.
    let (side, stretch) = if row.metric == Metric::Ssim { (102_400, 400) } else { (50_001, 1) };
    let small = [side / stretch, 16];
    let rows = Scene::Noise.pair([small[0], 1], row.channels);
    let stretched = rows.each_ref().map(|bytes| {
        let pixels: Vec<_> = bytes.chunks(row.channels).collect();
        (0..side)
            .flat_map(|x| pixels[((x + stretch / 2) / stretch).min(small[0] - 1)])
            .copied()
            .collect()
    });
    let mut case = cases::of_pairs(row, &[(Scene::Noise, small); 2], 0);
    for (name, bytes) in ["Src1", "Src2"].into_iter().zip(rows) {
        case = case.with_image(name, Buffer::source(Type::U8, row.channels, small, bytes));
    }
    let mut right = world.on_host().outputs(&row.signature(), &case)?;
    right[0].bytes.truncate(row.channels * size_of::<f32>());
    let mut gpu = world.on_gpu()?;
    let images = place(&mut gpu, &stretched)?;
    near(row, &[scores(&mut gpu, row, images, 0, [side; 2])?], &right, 5.0 * BETWEEN_BACKENDS)
}
