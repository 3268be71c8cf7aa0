//! Sources past 2^31 elements and 2^32 bytes: one value throughout, and another at the very end.

use crate::reductions::model;
use crate::world::{Backend, World};
use anyhow::{Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role, Statistic};
use rnpp_harness::call::{Case, Placement};
use rnpp_harness::cu;
use rnpp_harness::number::encode;
use rnpp_harness::reduction::{Input, Results};
use std::sync::Mutex;

/// Functions whose sums pass 64 bits here.
pub const WIDEST_SUMS: [&str; 5] = [
    "nppiNorm_L2_16u_C1R",
    "nppiMean_StdDev_16u_C1R",
    "nppiDotProd_16u64f_C1R",
    "nppiDotProd_32u64f_C1R",
    "nppsDotProd_32s_Sfs",
];

/// Functions that round in the same direction at every step here. They also get shorter signals,
/// around the longest that a GPU with slow doubles sums in floats.
pub const ROUNDED_SUMS: [&str; 2] = ["nppsNorm_L1_32fc64f", "nppsNorm_L2_32fc64f"];

/// The host takes seconds for each.
pub const ON_HOST: [&str; 2] = ["nppsNorm_Inf_16s32f", "nppiMinMax_8u_C1R"];

/// The host's blocks stay zeros, which take no memory.
pub fn on_host(world: &World, row: &Reduction) -> Result<()> {
    check(&mut world.on_host(), row, 0, |_, _| Ok(()))
}

pub fn on_gpu(world: &World, row: &Reduction) -> Result<()> {
    let mut on = world.on_gpu()?;
    let stream = on.memory.context().stream as _;
    let byte = if row.element().is_unsigned() { 0xff } else { 0x41 };
    check(&mut on, row, byte, |block, bytes| {
        // SAFETY: this is the block, whole.
        unsafe { cu!(cuMemsetD8Async(block, byte, bytes, stream)) };
        Ok(())
    })
}

fn check(
    on: &mut Backend,
    row: &Reduction,
    byte: u8,
    fill: impl Fn(u64, usize) -> Result<()>,
) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let sizes: Vec<_> =
        row.planes().iter().map(|(element, channels)| element.bytes() * channels).collect();
    let mut input = Input { width: 2, height: 1, ..Input::default() };
    for (index, ((element, _), &size)) in row.planes().into_iter().zip(&sizes).enumerate() {
        let last = vec![[77.0, 3.0, 1.0][index]; size / element.part().bytes()];
        input.planes.push([vec![byte; size], encode(element.part(), &last)].concat());
    }
    let indexed = row
        .outputs()
        .any(|output| matches!(output.statistic, Statistic::MinIndex | Statistic::MaxIndex));
    let shapes = match row.domain() {
        Domain::Signal if ROUNDED_SUMS.contains(&&*row.name) => {
            [1 << 29, 1 << 30, i32::MAX as usize].map(|length| (length, 1, 0)).into()
        }
        Domain::Signal if on.npp.abi.has_int_lengths() || indexed => {
            vec![(i32::MAX as usize, 1, 0)]
        }
        Domain::Signal => vec![((1 << 31) + 1, 1, 0)],
        // With padding, and without, where the rows join into one.
        Domain::Image => vec![(70_001, 62_000, 3), (70_001, 62_000, 0)],
    };
    for (width, height, padding) in shapes {
        let staged = on.stage(&row.signature(), &input.case(row, Placement::default()))?;
        let (mut planes, mut step) = (input.planes.iter().zip(&sizes), 0);
        let mut change =
            Case::default().with_size("oSizeROI", width, height).with_int("nLength", width as i64);
        for param in &row.params {
            if let Role::Source | Role::Mask = param.role {
                let (pixels, &size) = planes.next().expect("each such role has a plane");
                step = (width + padding) * size;
                let bytes = step * height - padding * size;
                let block = on.memory.reserve(bytes)?;
                fill(block, bytes)?;
                // SAFETY: this is the block's last pixel.
                unsafe { on.memory.write(block + (bytes - size) as u64, &pixels[size..])? };
                change = change.with_int(param.name, block as i64);
            } else if param.role == Role::Step {
                change = change.with_int(param.name, step as i64);
            }
        }
        // SAFETY: the sources were just reserved at this size.
        let status = unsafe { staged.changed(on.npp, false, &change)?.call(&on.memory.context()) };
        let got = Results::from(staged.collect(status, &*on.memory)?);
        let right = model::expect_stretched(row, &input, width, height);
        ensure!(right.admits(&got), "{width}x{height} gives {got}, not {right}");
    }
    Ok(())
}
