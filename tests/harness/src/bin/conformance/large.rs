//! Sources past 2^31 elements and 2^32 bytes: one value throughout, and another at the very end.

use crate::model;
use crate::world::{Backend, World};
use anyhow::{Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role, Statistic};
use rnpp_harness::cu;
use rnpp_harness::input::{Input, Placement};
use rnpp_harness::number::encode;
use std::sync::Mutex;

/// Functions whose sums pass 64 bits here.
pub const WIDEST_SUMS: [&str; 5] = [
    "nppiNorm_L2_16u_C1R",
    "nppiMean_StdDev_16u_C1R",
    "nppiDotProd_16u64f_C1R",
    "nppiDotProd_32u64f_C1R",
    "nppsDotProd_32s_Sfs",
];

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
        Domain::Signal if on.npp.abi.has_int_lengths() || indexed => {
            vec![(i32::MAX as usize, 1, 0)]
        }
        Domain::Signal => vec![((1 << 31) + 1, 1, 0)],
        // With padding, and without, where the rows join into one.
        Domain::Image => vec![(70_001, 62_000, 3), (70_001, 62_000, 0)],
    };
    for (width, height, padding) in shapes {
        let mut staged = on.stage(row, &input, Placement::default())?;
        let (mut planes, mut step) = (input.planes.iter().zip(&sizes), 0);
        for (param, word) in row.params.iter().zip(&mut staged.arguments.words) {
            match param.role {
                Role::Source(_) | Role::Mask => {
                    let (pixels, &size) = planes.next().expect("each such role has a plane");
                    step = (width + padding) * size;
                    let bytes = step * height - padding * size;
                    *word = on.memory.reserve(bytes)?;
                    fill(*word, bytes)?;
                    // SAFETY: this is the block's last pixel.
                    unsafe { on.memory.write(*word + (bytes - size) as u64, &pixels[size..])? };
                }
                Role::Step => *word = step as u64,
                Role::Roi | Role::Length => {
                    *word = on.npp.extent(row.domain(), width as i64, height as i64)
                }
                _ => {}
            }
        }
        let (got, right) =
            (staged.run(&*on.memory)?, model::expect_stretched(row, &input, width, height));
        ensure!(right.admits(&got), "{width}x{height} gives {got}, not {right}");
    }
    Ok(())
}
