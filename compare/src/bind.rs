//! Makes a call's arguments anew, for regions that have moved and for scratch of the tool's own.

use crate::call::{Call, IMAGE_DESCRIPTOR};
use crate::loader::Npp;
use crate::memory::Memory;
use crate::region::{Region, size_of_pair};
use crate::shapes::Context;
use crate::skip::{Result, Skip};
use crate::symbol::Symbol;
use rnpp_catalog::{Role, Signature, Space};

/// The copy of `call` whose pointers lead to `regions`, to its own host arrays, and to as much
/// scratch as `npp` asks for. A null pointer stays null, and any other keeps its alignment.
pub fn bind(
    call: &Call,
    regions: &[Region],
    npp: &Npp,
    context: &Context,
    memory: &mut dyn Memory,
) -> Result<Call> {
    let mut bound = call.clone();
    for region in regions.iter().filter(|region| region.address != 0) {
        let address = match region.is_empty() {
            true => memory.allocate_like(region.address, 0)?,
            false => region.address,
        };
        let stride = if region.param.role == Role::ImageList { IMAGE_DESCRIPTOR } else { 8 };
        match bound.arrays[region.index].get_mut(region.item * stride..).filter(|it| !it.is_empty())
        {
            Some(item) => item[..8].copy_from_slice(&address.to_le_bytes()),
            None => bound.values[region.index] = address.into(),
        }
    }
    for (index, param) in call.params().iter().enumerate() {
        let array = &mut bound.arrays[index];
        match param.space {
            _ if array.is_empty() => {}
            Space::Device => {
                bound.values[index] = memory.place(call.values[index] as u64, array)?.into()
            }
            _ => bound.values[index] = array.as_mut_ptr() as u128,
        }
    }

    // A query refuses what its function refuses, and such a call touches no scratch.
    let is_refused = regions.iter().any(Region::is_empty);
    let is_scratch =
        |&at: &usize| matches!(call.params()[at].role, Role::Scratch | Role::ScratchList);
    let scratch = (0..call.params().len()).filter(is_scratch);
    for (index, query) in scratch.zip(&call.function().signature.queries) {
        let original = call.values[index] as u64;
        let bytes = |roi| {
            let answer = ask(&bound, query, roi, npp, context);
            answer.or(is_refused.then_some(0)).ok_or(Skip::NoScratchSize)
        };
        let address = match call.params()[index].role {
            _ if original == 0 => 0,
            Role::Scratch => memory.allocate_like(original, bytes(None)?)?,
            _ => {
                let mut list = Vec::new();
                // Without a list of images, the number of pairs has not been checked.
                let has_images = regions.iter().any(|region| region.param.role == Role::ImageList);
                for pair in 0..if has_images { call.batch_size() } else { 0 } {
                    let bytes = bytes(Some(size_of_pair(call, pair)))?;
                    list.extend(memory.allocate_like(0, bytes)?.to_le_bytes());
                    list.extend(bytes.to_le_bytes());
                }
                memory.place(original, &list)?
            }
        };
        bound.values[index] = address.into();
    }
    Ok(bound)
}

/// The answer of a size query to the arguments of `call`, or to those with another ROI.
fn ask(
    call: &Call,
    query: &Signature,
    roi: Option<[i64; 2]>,
    npp: &Npp,
    context: &Context,
) -> Option<u64> {
    let (symbol, signature, mut answer) =
        (Symbol::newest_of(query), &call.function().signature, 0u64);
    let place = &raw mut answer;
    let value = |role| {
        Some(match (role, roi) {
            (Role::ScratchSize, _) => place as u128,
            (Role::Roi, Some([width, height])) => {
                (height as u32 as u128) << 32 | width as u32 as u128
            }
            (Role::ChannelCount, _) => signature.param(Role::Source)?.channels as u128,
            (Role::ScoreBytes, _) => {
                signature.param(Role::Destination)?.number_type()?.bytes() as u128
            }
            _ => call.values[call.index_of(role)?],
        })
    };
    let values: Vec<_> =
        query.params.iter().map(|param| value(param.role)).collect::<Option<_>>()?;
    // SAFETY: a query reads the call's own host arrays, and writes at most eight bytes.
    let status = unsafe { symbol.invoke(npp.address(symbol)?, &values, context) };
    (status >= 0).then_some(answer)
}
