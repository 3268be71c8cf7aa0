//! Holds the directions, types and extents that the catalog states to the buffers of the tests,
//! which lie between guard bytes and were checked against NVIDIA's NPP.

use crate::any::FUNCTIONS;
use crate::subject::Purpose;
use crate::world::report;
use anyhow::{Context, Result, bail, ensure};
use rnpp_catalog::{Direction, Element, Extent, Param, Role, Signature, Space, Type};
use rnpp_harness::call::{Argument, Case, Contents, Piece};

/// The width and height that `param` has in `case`, according to its extent.
fn stated_size(signature: &Signature, case: &Case, param: &Param) -> Result<[i64; 2]> {
    let name = |role| signature.param(role).map(|it| it.name).context("its extent names nothing");
    let int = |role, at: usize| name(role).map(|name| i64::from(case.ints(name)[at]));
    let each = |size: &dyn Fn(usize) -> Result<i64>| Ok([size(0)?, size(1)?]);
    match param.extent {
        Extent::Single => Ok([1, 1]),
        Extent::OfLength => Ok([int(Role::Length, 0)?, 1]),
        Extent::OfRoi => each(&|axis| int(Role::Roi, axis)),
        Extent::OfRoiPlusOne => each(&|axis| Ok(int(Role::Roi, axis)? + 1)),
        Extent::OfRoiPlusRect => each(&|axis| {
            Ok(int(Role::Roi, axis)? + int(Role::Rect, axis)? + int(Role::Rect, axis + 2)?)
        }),
        Extent::OfTemplate => each(&|axis| int(Role::TemplateRoi, axis)),
        Extent::OfWindows(border) => {
            each(&|axis| Ok(border.windows(int(Role::Roi, axis)?, int(Role::TemplateRoi, axis)?)))
        }
        Extent::OfBins => Ok([int(Role::LevelCount, 0)? - 1, 1]),
        Extent::OfLevels => Ok([int(Role::LevelCount, 0)?, 1]),
        Extent::OfRings => {
            Ok([case.numbers(name(Role::RingCount)?, Type::U16)[0].bits() as i64, 1])
        }
        Extent::OfBatch => Ok([int(Role::BatchSize, 0)?, 1]),
        Extent::OfQuery => Ok([0, 1]),
    }
}

fn check(signature: &Signature, case: &Case, param: &Param) -> Result<()> {
    let Argument::Value(Piece::Address(buffer, 0)) = &case.arguments[param.name] else {
        bail!("it is not the address of a buffer");
    };
    let buffer = case.buffer(buffer);
    match buffer.contents {
        Contents::Scratch(_) => ensure!(param.extent == Extent::OfQuery, "it is scratch"),
        Contents::Pieces(_) => ensure!(param.extent == Extent::OfBatch, "it is a list"),
        Contents::Pixels(ref initial) => {
            let direction = match (buffer.written, initial.is_empty()) {
                (false, _) => Direction::In,
                (true, true) => Direction::Out,
                (true, false) => Direction::InOut,
            };
            ensure!(param.direction == direction, "its direction is {direction:?}");
            let element_bytes = match param.element {
                Element::Number(element) => element.bytes(),
                // A count, a mean and a standard deviation.
                Element::NppiProfileData => 12,
                other => bail!("no buffer holds {other}"),
            };
            let [width, height] = stated_size(signature, case, param)?.map(|side| side as usize);
            let stated = [width * param.channels * element_bytes, height];
            let staged = [buffer.row_bytes(), buffer.height];
            ensure!(stated == staged, "its rows are {staged:?}, not {stated:?}");
        }
    }
    Ok(())
}

pub fn describes_the_cases() -> Result<()> {
    let mut failures = Vec::new();
    for function in &*FUNCTIONS {
        let signature = &function.signature;
        let case = function.cases(Purpose::Recorded).into_iter().next().context("no cases")?;
        for param in signature.params.iter().filter(|param| param.space == Space::Device) {
            if let Err(error) = check(signature, &case, param) {
                failures.push(format!("{} of {}: {error}", param.name, signature.name));
            }
        }
    }
    report(failures)
}
