//! The descriptors of a batch are in device memory, so a call cannot refuse a bad one.

use super::cases::{self, Rect};
use crate::subject::{Purpose, Subject};
use crate::world::Backend;
use anyhow::{Context, Result};
use rnpp_catalog::regions::Regions;
use rnpp_harness::call::{Buffer, Piece};

const WHOLE: Rect = [0, 0, 40, 30];
const EMPTY: Rect = [0; 4];

/// A descriptor that could not be that of an image gets the result of an empty region, and the good
/// ones around it get their own.
pub fn are_empty_if_bad(on: &mut Backend, row: Regions) -> Result<()> {
    let row_bytes = WHOLE[2] * (row.channels * row.element.bytes()) as i32;
    let int = |value| Piece::ints(&[value]);
    // Each replaces some fields of a good descriptor.
    let mut faults = vec![
        vec![(0, Piece::ints(&[0, 0]))],
        vec![(2, int(0))],
        vec![(2, int(row_bytes / 2))],
        vec![(2, int(-row_bytes / 2))],
        vec![(1, Piece::address("pMask")), (3, int(WHOLE[2] - 1))],
        vec![(4, Piece::ints(&[-1, 3]))],
        vec![(4, Piece::ints(&[3, i32::MIN]))],
        vec![(2, int(i32::MIN)), (4, Piece::ints(&[1, i32::MAX]))],
    ];
    let unit = row.element.bytes() * if row.channels == 3 { 1 } else { row.channels };
    if unit > 1 {
        faults.push(vec![(0, Piece::Address("pSrc".into(), unit as u64 / 2))]);
        faults.push(vec![(2, int(row_bytes + unit as i32 / 2))]);
    }
    let case = |rects| cases::case(row, Purpose::Host, 0, [40, 30], rects);
    let expected = case([WHOLE, EMPTY].repeat(faults.len()));
    let good = cases::areas(row, &case([WHOLE; 2].repeat(faults.len())));
    let mut list: Vec<_> = good.iter().map(|area| cases::descriptor(&expected, area)).collect();
    for (pair, fault) in list.chunks_mut(2).zip(faults) {
        fault.into_iter().for_each(|(field, piece)| pair[1][field] = piece);
    }
    let spoilt = expected.clone().with_buffer("pRegions", Buffer::list(list.concat()));
    let right = row.model(&expected).context("the model gives nothing")?;
    row.admit(&expected, &on.outputs(&row.signature(), &spoilt)?, &right)
}
