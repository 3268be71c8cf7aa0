//! Sources past 2^31 elements and 2^32 bytes.

use crate::model;
use crate::world::Backend;
use anyhow::{Result, ensure};
use rnpp_catalog::{Domain, Reduction, Role};
use rnpp_harness::cu;
use rnpp_harness::input::{Input, Placement};
use std::ptr::{self, null_mut};
use std::sync::Mutex;

/// Zeros with one other pixel at the very end give what one zero and that pixel give.
pub fn check(on: &mut Backend, row: &Reduction) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let size = row.pixel_bytes();
    let parts = size / row.element().part().bytes();
    let input = Input::new(row, 1, &[vec![0.0; parts], vec![77.0; parts]].concat());
    let shapes = match row.domain() {
        Domain::Signal if on.npp.abi.has_int_lengths() => vec![(i32::MAX as usize, 1, 0)],
        Domain::Signal => vec![((1 << 31) + 1, 1, 0)],
        // With padding, and without, where the rows join into one.
        Domain::Image => vec![(70_001, 62_000 / size, 3 * size), (70_001, 62_000 / size, 0)],
    };
    for (width, height, padding) in shapes {
        let mut staged = on.stage(row, &input, Placement::default())?;
        let step = width * size + padding;
        let bytes = step * height - padding;
        let source = on.memory.reserve(bytes)?;
        let stream = on.memory.context().stream;
        // SAFETY: both ranges lie in the block.
        unsafe {
            if !ptr::eq(on.npp, &on.world.host) {
                cu!(cuMemsetD8Async(source, 0, bytes, null_mut::<u8>().with_addr(stream).cast()));
            }
            on.memory.write(source + (bytes - size) as u64, &input.pixels[size..])?;
        }
        for (param, word) in row.params.iter().zip(&mut staged.words) {
            match param.role {
                Role::Source(_) => *word = source,
                Role::Step => *word = step as u64,
                Role::Roi | Role::Length => {
                    *word = on.npp.extent(row.domain(), width as i64, height as i64)
                }
                _ => {}
            }
        }
        let (got, right) = (staged.run(&*on.memory)?, model::outcome(row, &input));
        ensure!(got.agrees(&right, row.ulps), "{width}x{height} gives {got}, not {right}");
    }
    Ok(())
}
