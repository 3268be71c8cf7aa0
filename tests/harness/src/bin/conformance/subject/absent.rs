//! The functions that a release of NVIDIA's NPP lacks. Any other must be there, and be recorded.

use crate::world::World;
use rnpp_catalog::{Abi, Signature};

/// Each with the first CUDA toolkit of the first ABI whose tested release has it.
const LATER: [(&str, (u32, u32)); 7] = [
    ("nppiCrossCorrValid_NormLevel_64f_AC4R", (12, 0)),
    ("nppsIntegral_32s", (12, 0)),
    ("nppiCircularRadialProfile_32f_C1R", (12, 4)),
    ("nppiEllipticalRadialProfile_32f_C1R", (12, 4)),
    ("nppiWMSSSIM_8u_C4R", (13, 4)),
    ("nppiWMSSSIMBatch_8u_C4R", (13, 4)),
    ("nppiWMSSSIMBatch_8u_C4R_Advanced", (13, 4)),
];

/// Whether it is one of rnpp's own functions.
pub fn from_every_release(name: &str) -> bool {
    name.starts_with("rnpp")
}

pub fn from(abi: Abi, name: &str) -> bool {
    let is_later = |&(later, since): &(&str, _)| later == name && abi.toolkit < since;
    from_every_release(name) || LATER.iter().any(is_later)
}

/// Whether a function gets no comparison with NVIDIA's library. One that the library should have
/// and lacks keeps those tests, and fails them.
pub fn from_nvidia(world: &World, signature: &Signature) -> bool {
    let is_listed = world.nvidia().is_ok_and(|npp| from(npp.abi, &signature.name));
    from_every_release(&signature.name) || is_listed && !world.nvidia_has(signature)
}
