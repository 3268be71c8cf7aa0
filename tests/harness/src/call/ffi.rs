//! Calls a function of any signature.

use super::{Argument, Case, Piece};
use crate::library::{Context, Npp};
use anyhow::{Context as _, Result, bail, ensure};
use libffi::middle::{Arg, Cif, CodePtr, Type as Ffi};
use rnpp_catalog::{Element, Forms, Param, Signature, Type};
use std::collections::BTreeMap;

/// Where a buffer is.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub origin: u64,
    pub step: i32,
    pub bytes: usize,
}

impl Piece {
    pub fn resolve(&self, places: &BTreeMap<String, Place>) -> Result<Vec<u8>> {
        let place = |name| places.get(name).with_context(|| format!("no buffer {name} before it"));
        Ok(match self {
            Piece::Bytes(bytes) => bytes.clone(),
            Piece::Address(name, offset) => (place(name)?.origin + offset).to_le_bytes().into(),
            Piece::Step(name) => place(name)?.step.to_le_bytes().into(),
            Piece::Size(name) => (place(name)?.bytes as i32).to_le_bytes().into(),
        })
    }

    pub fn join(pieces: &[Piece], places: &BTreeMap<String, Place>) -> Result<Vec<u8>> {
        Ok(pieces.iter().map(|piece| piece.resolve(places)).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// A function with its arguments, all but the stream context.
pub struct Callable {
    code: usize,
    cif: Cif,
    takes_context: bool,
    /// Each holds an argument in its first bytes.
    values: Vec<u128>,
    /// What some of them point at, in order.
    pub host_arrays: Vec<Vec<u8>>,
}

// SAFETY: libffi only reads a prepared `Cif`, and the arguments never change.
unsafe impl Sync for Callable {}

impl Callable {
    /// The `_Ctx` form, or the plain one if that is asked for or is the only one.
    pub fn new(
        npp: &Npp,
        signature: &Signature,
        plain: bool,
        case: &Case,
        places: &BTreeMap<String, Place>,
    ) -> Result<Callable> {
        let takes_context = !plain && signature.forms != Forms::Plain;
        let symbol = format!("{}{}", signature.name, if takes_context { "_Ctx" } else { "" });
        let (mut values, mut host_arrays, mut types) = (Vec::new(), Vec::new(), Vec::new());
        for param @ &Param { name, .. } in &signature.params {
            let mut bytes = match case.arguments.get(name) {
                Some(Argument::Value(piece)) => piece.resolve(places)?,
                Some(Argument::Host(pieces)) => {
                    host_arrays.push(Piece::join(pieces, places)?);
                    let array = host_arrays.last_mut().expect("it was just pushed");
                    (array.as_mut_ptr() as u64).to_le_bytes().into()
                }
                None => bail!("{} has no {name} for {symbol}", case.name),
            };
            bytes.resize(size_of::<u128>(), 0);
            if param.element == Element::Size && !param.is_pointer() && npp.abi.has_int_lengths() {
                // The upper half of an int's register is undefined.
                bytes[4..8].fill(0xde);
            }
            values.push(u128::from_le_bytes(bytes.try_into().expect("it was resized")));
            types.push(ffi_type(param));
        }
        // It holds only integers, so it is passed as any other such struct of its size.
        let context = || Ffi::structure((0..size_of::<Context>() / 8).map(|_| Ffi::u64()));
        types.extend(takes_context.then(context));
        let (code, cif) = (npp.function(&symbol)?.address, Cif::new(types, Ffi::i32()));
        Ok(Callable { code, cif, takes_context, values, host_arrays })
    }

    /// # Safety
    /// The arguments are right for the function, as is the memory that they name.
    pub unsafe fn call(&self, context: &Context) -> i32 {
        let mut arguments: Vec<_> = self.values.iter().map(Arg::new).collect();
        arguments.extend(self.takes_context.then(|| Arg::new(context)));
        // SAFETY: the types follow the signature, and the caller vouches for the arguments.
        unsafe { self.cif.call::<i64>(CodePtr(self.code as *mut _), &arguments) as i32 }
    }

    /// The status of a size query, and the eight bytes of 0xff that it was given to write in.
    pub fn query(
        npp: &Npp,
        query: &Signature,
        plain: bool,
        case: &Case,
        context: &Context,
    ) -> Result<(i32, u64)> {
        let case = case
            .arguments_alone()
            .with_host_array("hpBufferSize", vec![Piece::Bytes(vec![0xff; 8])]);
        let callable = Callable::new(npp, query, plain, &case, &BTreeMap::new())?;
        // SAFETY: a size query reads host arrays, and writes at most eight bytes to the last.
        let status = unsafe { callable.call(context) };
        let answer = callable.host_arrays.last().context("a size query has hpBufferSize")?;
        Ok((status, u64::from_le_bytes(answer[..].try_into()?)))
    }

    /// The bytes that `query` reports for the arguments of `case`.
    pub fn scratch_bytes(
        npp: &Npp,
        query: &Signature,
        case: &Case,
        context: &Context,
    ) -> Result<usize> {
        let (status, answer) = Callable::query(npp, query, false, case, context)?;
        ensure!(status == 0, "{}'s {} returned {status}", npp.label, query.name);
        let is_int = answer >> 32 == u32::MAX.into();
        ensure!(
            npp.is_nvidia() || is_int == npp.abi.has_int_lengths(),
            "the size has a wrong width"
        );
        Ok(if is_int { answer as u32 as usize } else { answer as usize })
    }
}

fn ffi_type(param: &Param) -> Ffi {
    let fields = |count, field: Type| Ffi::structure((0..count).map(|_| real_type(field)));
    match param.element {
        _ if param.is_pointer() => Ffi::pointer(),
        Element::Size => Ffi::u64(),
        Element::Int | Element::NppRoundMode | Element::NppCmpOp | Element::NppsZCType => {
            Ffi::i32()
        }
        Element::Number(pair) if pair.is_pair() => fields(2, pair.part()),
        Element::Number(real) => real_type(real),
        Element::NppiSize => fields(2, Type::S32),
        Element::NppiRect => fields(4, Type::S32),
        Element::NppiPoint32f => fields(2, Type::F32),
        other => panic!("no function takes an {other} by value"),
    }
}

fn real_type(real: Type) -> Ffi {
    match real {
        Type::U8 => Ffi::u8(),
        Type::S8 => Ffi::i8(),
        Type::U16 => Ffi::u16(),
        Type::S16 => Ffi::i16(),
        Type::U32 => Ffi::u32(),
        Type::S32 => Ffi::i32(),
        Type::S64 => Ffi::i64(),
        Type::F32 => Ffi::f32(),
        _ => Ffi::f64(),
    }
}
