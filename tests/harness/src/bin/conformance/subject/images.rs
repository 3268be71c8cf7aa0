//! Sizes and placements for the cases of image functions.

use super::Purpose;
use rnpp_harness::call::Placement;

/// Small sizes first. The last of each purpose but the recorded one takes several blocks.
pub fn sizes(purpose: Purpose) -> Vec<[usize; 2]> {
    let small = [[8, 3], [1, 1], [7, 18]];
    let middling = [[1, 40], [33, 1], [16, 16], [63, 17], [64, 32], [65, 33], [130, 49]];
    let large = [[511, 15], [513, 35], [1030, 20], [5, 1100], [70, 529], [40_000, 3], [1921, 1081]];
    match purpose {
        Purpose::Recorded => small.into(),
        Purpose::Host => [&small[..], &middling].concat(),
        Purpose::Gpu => [&small[..], &middling, &large].concat(),
        Purpose::Sanitizer => vec![[1, 1], [63, 17], [5, 1100], [16, 16], [613, 213]],
    }
}

/// By turns: padded, dense, shifted, and bottom-up. Recorded cases are never bottom-up.
pub fn placement(turn: usize, purpose: Purpose) -> Placement {
    let (offset, padding) = [(0, 8), (0, 0), (3, 5), (1, 0), (4, 4)][turn % 5];
    Placement { offset, padding, bottom_up: turn % 7 == 3 && purpose != Purpose::Recorded }
}
