//! Checks the arguments of a histogram, and implements `nppiEvenLevelsHost_32s`.

use crate::abi::arguments::Arguments;
use crate::abi::call::{Call, Check, Entry};
use crate::abi::checks::{self, Pointer};
use crate::abi::guard::guard;
use crate::abi::status::NppStatus;
use crate::error::{Error, Fault, Result};
use crate::job::Sources;
use crate::job::histogram::{Channel, Edges, Job};
use crate::types::NppiSize;
use rnpp_catalog::Role;
use rnpp_catalog::histogram::{EvenLevels, Histogram, Levels};

impl Check for Histogram {
    type Job = Job;

    unsafe fn check(&self, arguments: &Arguments) -> Result<Option<Job>> {
        let source = arguments.get(Role::Source).image();
        source.pointer.check_not_null()?;
        let source = source.checked(nonempty(arguments.get(Role::Roi).size())?)?;
        arguments.get(Role::Scratch).pointer().check()?;
        let (stored, counted) = (self.layout.channels(), self.layout.results());
        let mut channels = [Channel { counts: 0, bins: 0, edges: Edges::Range(0) }; 4];
        for (index, each) in channels[..counted].iter_mut().enumerate() {
            // SAFETY: by this function's contract, each host array is null or has an item for each
            // counted channel.
            *each = unsafe { channel(self.levels, arguments, index)? };
        }
        Ok(Some(Job { sources: Sources::new(source, None, None), stored, channels, counted }))
    }
}

/// # Safety
/// Each argument that is a host array must be null or have an item at `index`.
unsafe fn channel(levels: Levels, arguments: &Arguments, index: usize) -> Result<Channel> {
    // SAFETY: `of_channel` has the same contract as this function.
    let item = |role| unsafe { arguments.get(role).of_channel(index) };
    let words = |role| {
        let (name, address) = (arguments.get(role).param.name, item(role)?.address());
        Pointer { name, address, alignment: align_of::<u32>() }.check()
    };
    let counts = words(Role::Counts)?;
    let bins = || bins(item(Role::LevelCount)?.int());
    let edges = match levels {
        Levels::Range => Edges::Range(words(Role::Levels)?),
        Levels::Even => {
            let (lower, upper) = (item(Role::LowerLevel)?.int(), item(Role::UpperLevel)?.int());
            let span = upper.max(lower).abs_diff(lower);
            // Before NPP 13.2, the bins' width is rounded down to an integer, and values beyond the
            // last bin are not counted.
            Edges::Even { lower, span: span - if cfg!(exact_bins) { 0 } else { span % bins()? } }
        }
    };
    Ok(Channel { counts, bins: bins()?, edges })
}

fn bins(levels: i32) -> Result<u32> {
    if levels < 2 {
        return Err(Error::new(
            Fault::LevelCount,
            format_args!("nLevels is {levels}, less than 2"),
        ));
    }
    Ok(levels as u32 - 1)
}

pub fn nonempty(roi: NppiSize) -> Result<[usize; 2]> {
    let size = checks::sides(roi)?;
    if size.contains(&0) { Err(Error::new(Fault::Size, "oSizeROI is empty")) } else { Ok(size) }
}

/// This function runs on the host with either backend.
impl Entry for EvenLevels {
    unsafe fn call(&self, call: &Call, arguments: &Arguments) -> NppStatus {
        guard(call.symbol, &mut || {
            let levels = arguments.get(Role::Levels).pointer().check()? as *mut i32;
            let [count, lower, upper] = [Role::LevelCount, Role::LowerLevel, Role::UpperLevel]
                .map(|role| arguments.get(role).bits.int());
            // As in NPP, if the upper level is below the lower one, the levels rise and wrap around
            // at 32 bits to reach it.
            let (bins, range) = (bins(count)?, upper.wrapping_sub(lower) as u32);
            for index in 0..=bins {
                let level =
                    lower.wrapping_add_unsigned(index * (range / bins) + index.min(range % bins));
                // SAFETY: `levels` is not null, so by NPP's contract it is a host array of `count`
                // integers, and `index` is below `count`.
                unsafe { levels.add(index as usize).write_unaligned(level) };
            }
            Ok(())
        })
    }
}
