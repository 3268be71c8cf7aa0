//! Signals past 2^32 elements, and an image past 2^32 bytes.

use crate::world::{Backend, World};
use crate::{Needs, Suite};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Signature;
use rnpp_harness::call::{Callable, Case};
use std::sync::LazyLock;

/// Makes calls on memory that is too large to be staged.
pub struct Caller<'a>(pub Backend<'a>);

impl Caller<'_> {
    /// Each argument is an integer, an address, or the bits of a ROI.
    pub fn call(&self, name: &str, arguments: &[i64]) -> Result<()> {
        static ALL: LazyLock<Vec<Signature>> = LazyLock::new(rnpp_catalog::signatures);
        let signature = ALL.iter().find(|known| known.name == name).context("no such function")?;
        let pairs = signature.params.iter().zip(arguments);
        let case =
            pairs.fold(Case::new(name), |case, (param, &value)| case.with_int(param.name, value));
        let callable = Callable::new(self.0.npp, signature, false, &case, &Default::default())?;
        // SAFETY: the tests pass blocks that they reserved for the call.
        let status = unsafe { callable.call(&self.0.memory.context()) };
        ensure!(status == 0, "{name} returned {status}");
        Ok(())
    }

    /// `T` is a number.
    pub fn read<T: Copy>(&self, address: i64) -> Result<T> {
        // SAFETY: the tests pass an element of a live block, and any bits make a number.
        unsafe {
            let bytes = self.0.memory.read(address as u64, size_of::<T>())?;
            Ok(bytes.as_ptr().cast::<T>().read_unaligned())
        }
    }

    fn reserve(&mut self, bytes: i64) -> Result<i64> {
        self.0.memory.reserve(bytes as usize).map(|address| address as i64)
    }

    /// `wanted`, or as many as the ABI's lengths can count.
    fn length(&self, wanted: i64) -> i64 {
        if self.0.npp.abi.has_int_lengths() { i32::MAX.into() } else { wanted }
    }

    /// The sum of the bytes of an image.
    fn total(&mut self, [origin, step, width, height]: [i64; 4]) -> Result<i64> {
        let (scratch, sum) = (self.reserve(1 << 20)?, self.reserve(8)?);
        self.call("nppiSum_8u_C1R", &[origin, step, width | height << 32, scratch, sum])?;
        Ok(self.read::<f64>(sum)? as i64)
    }
}

pub fn add_tests(suite: &mut Suite) {
    // They are one test, so that their memory is not needed all at once.
    suite.add("gpu::large::elementwise".into(), Needs::Gpu, |world| {
        signal(world).context("the signal")?;
        image(world).context("the image")?;
        running_sum(world).context("the running sum")
    });
}

fn signal(world: &World) -> Result<()> {
    let mut on = Caller(world.on_gpu()?);
    let length = on.length((1 << 32) + 70_001);
    let (source, target) = (on.reserve(length + 3)? + 3, on.reserve(length + 1)?);
    on.call("nppsSet_8u", &[99, target + length, 1])?;
    on.call("nppsSet_8u", &[5, source, length])?;
    on.call("nppsSet_8u", &[50, source + length - 1000, 1000])?;
    on.call("nppsAddC_8u_Sfs", &[source, 2, target, length, 0])?;
    let (rows, rest) = (length >> 16, length & 0xffff);
    let total = on.total([target, 1 << 16, 1 << 16, rows])?
        + on.total([target + length - rest, rest, rest, 1])?;
    ensure!(total == 7 * length + 45 * 1000, "the sum is {total}");
    ensure!(on.read::<[u8; 2]>(target + length - 1)? == [52, 99], "the end is wrong");
    Ok(())
}

fn image(world: &World) -> Result<()> {
    let mut on = Caller(world.on_gpu()?);
    let (width, height, step) = (70_001, 62_000, 70_004);
    let (source, target) = (on.reserve(step * height)?, on.reserve(step * height)?);
    on.call("nppsSet_32s", &[0x0303_0303, source, step * height / 4])?;
    on.call("nppsSet_32s", &[0x0101_0101, target, step * height / 4])?;
    let last = step * (height - 1) + width - 1;
    on.call("nppsSet_8u", &[77, source + last, 1])?;
    on.call("nppiMaxEvery_8u_C1IR", &[source, step, target, step, width | height << 32])?;
    let total = on.total([target, step, step, height])?;
    ensure!(total == (2 * width + step) * height + 74, "the sum is {total}");
    ensure!(on.read::<[u8; 2]>(target + last)? == [77, 1], "the end is wrong");
    Ok(())
}

fn running_sum(world: &World) -> Result<()> {
    let mut on = Caller(world.on_gpu()?);
    let length = on.length((1 << 31) + 70_001);
    let (values, scratch) = (on.reserve(4 * length)?, on.reserve(length / 256)?);
    on.call("nppsSet_32s", &[3, values, length])?;
    on.call("nppsIntegral_32s", &[values, values, length, scratch])?;
    for index in (0..length).step_by(9_999_991).chain([length - 1]) {
        let got = on.read::<i32>(values + 4 * index)?;
        ensure!(got == (3 * index) as i32, "[{index}] is {got}");
    }
    Ok(())
}
