//! What only a batch can get wrong: its descriptors, and its length.

use super::cases::{self, LISTS, Levels};
use super::{model, near};
use crate::Suite;
use crate::kinds::quality::batches::{PIECES, pieces};
use crate::kinds::quality::scenes::Scene::*;
use crate::subject::compare;
use crate::world::Backend;
use anyhow::{Context, Result};
use rnpp_catalog::Type;
use rnpp_catalog::fidelity::{Fidelity, Metric};
use rnpp_harness::call::{Buffer, Case, Piece, Values};

pub fn add_tests(suite: &mut Suite, row: Fidelity) {
    let name = row.signature().name;
    suite.add_for_backends(&format!("descriptors::{name}"), move |on| descriptors(on, row));
    suite.add_for_backends(&format!("long_batch::{name}"), move |on| long(on, row));
}

fn of_three_pairs(row: Fidelity, size: [usize; 2]) -> Case {
    let levels = Levels::of(row.element)[0];
    let pairs = [Noise, Grain, Flat].map(|scene| levels.pair(scene, size, row.channels));
    cases::of_pairs(row, &pairs, size, levels.range, 2)
}

/// A bad descriptor makes its own pair's scores NaN. A descriptor's size is not read.
fn descriptors(on: &mut Backend, row: Fidelity) -> Result<()> {
    let (signature, good) = (row.signature(), of_three_pairs(row, [170, 163]));
    let scores = on.outputs(&signature, &good)?[0].reals();
    let (row_bytes, unit) = (170 * row.pixel_bytes() as i32, row.element.bytes() as i32);
    let mut changes = vec![
        (0, Piece::Bytes(vec![0; 8]), true),
        (1, Piece::ints(&[0]), true),
        (1, Piece::ints(&[row_bytes - unit]), true),
        (1, Piece::ints(&[unit - row_bytes]), true),
        (2, Piece::ints(&[-1, 0, 0]), false),
    ];
    if unit > 1 {
        changes.push((0, Piece::Address("pSrc1".into(), 1), true));
        changes.push((1, Piece::ints(&[row_bytes + 1]), true));
    }
    for list in LISTS {
        for (field, piece, is_bad) in &changes {
            let (mut changed, mut right) = (pieces(&good, list), scores.clone());
            changed[PIECES + field] = piece.clone();
            if *is_bad {
                right[row.channels..2 * row.channels].fill(f64::NAN);
            }
            let case = good.clone().with_buffer(list, Buffer::list(changed));
            let right = [Values::of_reals(Type::F32, &right)];
            compare::within(&on.outputs(&signature, &case)?, &right, |_| 0.0)
                .with_context(|| format!("{piece:?} in {list}"))?;
        }
    }
    Ok(())
}

/// Batches that repeat three pairs: with more pairs than a GPU holds blocks, and with more than a
/// grid has rows.
fn long(on: &mut Backend, row: Fidelity) -> Result<()> {
    let shapes: &[_] = match row.metric {
        Metric::MsSsim => &[(70, [161, 162])],
        _ if row.pixel_bytes() == 1 => &[(1100, [33, 29]), (65_537, [11, 11])],
        _ => &[(1100, [33, 29])],
    };
    for &(count, size) in shapes {
        let few = of_three_pairs(row, size);
        let right = model::outputs(row, &few)[0].reals();
        let right: Vec<_> = right.into_iter().cycle().take(count * row.channels).collect();
        let mut case = few.with_int("nBatchSize", count as i64);
        for list in LISTS {
            let repeated = pieces(&case, list).into_iter().cycle().take(count * PIECES).collect();
            case = case.with_buffer(list, Buffer::list(repeated));
        }
        let case = case.with_buffers(&row.signature(), size, |_, _, scores| scores);
        near(row, &on.outputs(&row.signature(), &case)?, &[Values::of_reals(Type::F32, &right)])
            .with_context(|| format!("{count} pairs"))?;
    }
    Ok(())
}
