//! Why a call is not compared.

use std::fmt;

pub type Result<T> = std::result::Result<T, Skip>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    Capture,
    HeldStream,
    ForeignMemory,
    OutOfMemory,
    NoScratchSize,
    ManyAllocations,
    NoNvidia,
    OtherAbi,
    NoRnpp,
    HostBackend,
    Panic,
    Unfinished,
    /// With the driver's error code.
    Driver(i32),
}

impl Skip {
    const TEXTS: [(Skip, &str); 13] = [
        (Skip::Capture, "its stream was being captured into a graph"),
        (Skip::HeldStream, "its stream was still busy with earlier work after a long wait"),
        (Skip::ForeignMemory, "its arguments reach outside the memory that CUDA has allocated"),
        (Skip::OutOfMemory, "there was no memory for a second set of outputs"),
        (Skip::NoScratchSize, "a size query refused its arguments"),
        (Skip::ManyAllocations, "the allocations since the last nppsFree were too large to repeat"),
        (Skip::NoNvidia, "no library of NVIDIA's that the program had loaded has this function"),
        (Skip::OtherAbi, "the program's NPP has another ABI; name that one with --abi"),
        (Skip::NoRnpp, "librnpp.so could not be loaded"),
        (
            Skip::HostBackend,
            "rnpp's backend is not the GPU; unset RNPP_BACKEND, and see `rnpp info`",
        ),
        (Skip::Panic, "the comparison met a bug in rnpp"),
        (Skip::Unfinished, "the process ended during the call"),
        (Skip::Driver(0), "the CUDA driver returned the error"),
    ];

    pub(crate) const COUNT: usize = Skip::TEXTS.len();

    pub(crate) fn index(self) -> usize {
        let is_alike =
            |(other, _): &(Skip, _)| std::mem::discriminant(other) == std::mem::discriminant(&self);
        Skip::TEXTS.iter().position(is_alike).expect("every reason has a text")
    }

    pub(crate) fn at(index: usize, driver_error: i32) -> Skip {
        match Skip::TEXTS[index].0 {
            Skip::Driver(_) => Skip::Driver(driver_error),
            other => other,
        }
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Skip::TEXTS[self.index()].1)?;
        if let Skip::Driver(code) = self { write!(f, " {code}") } else { Ok(()) }
    }
}

impl std::error::Error for Skip {}
