//! NPP's status codes, in their first numbering.

use rnpp_catalog::Abi;

pub const BAD_ARGUMENT_ERROR: i32 = -5;
pub const SIZE_ERROR: i32 = -6;
pub const RANGE_ERROR: i32 = -7;
pub const NULL_POINTER_ERROR: i32 = -8;
pub const STEP_ERROR: i32 = -14;
pub const COI_ERROR: i32 = -52;
pub const LEVELS_ERROR: i32 = -107;
pub const NOT_EVEN_STEP_ERROR: i32 = -108;
pub const QUALITY_INDEX_ERROR: i32 = -210;
pub const ROUND_MODE_ERROR: i32 = -213;
pub const ALIGNMENT_ERROR: i32 = -1002;
pub const ZC_MODE_ERROR: i32 = -1028;
/// Without a GPU, these three are NPP's ways to say that it tried to use one.
pub const LAUNCH_ERROR: i32 = -1000;
pub const MEMCPY_ERROR: i32 = -1003;
pub const MEMSET_ERROR: i32 = -1004;

/// A status as `abi` numbers it.
pub fn numbered(status: i32, abi: Abi) -> i32 {
    const RENUMBERED: [(i32, i32); 5] =
        [(STEP_ERROR, -16), (-13, -12), (-18, -19), (-19, -20), (-9999, -14)];
    let new = RENUMBERED.iter().find(|(old, _)| *old == status && abi.has_renumbered_statuses());
    new.map_or(status, |&(_, new)| new)
}
