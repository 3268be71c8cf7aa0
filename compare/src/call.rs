//! The arguments of one call, apart from the contents of its signals and images.

use crate::memory::{Host, Memory};
use crate::skip::Result;
use crate::symbol::{Function, Symbol};
use rnpp_catalog::number::Number;
use rnpp_catalog::{Abi, Direction, Element, Param, Role, Space, Type};

/// The bytes of an `NppiImageDescriptor`: an address, a step, a width, a height and padding.
pub const IMAGE_DESCRIPTOR: usize = 24;

#[derive(Clone)]
pub struct Call {
    pub symbol: Symbol,
    pub abi: Abi,
    /// The bytes of each argument, from the low end. A length has 64 bits in every ABI.
    pub values: Vec<u128>,
    /// What each argument points to, if it is a host array or a batch's list of images.
    pub arrays: Vec<Vec<u8>>,
}

impl Call {
    /// # Safety
    /// The arguments keep NPP's contract, and any lists are in `memory`.
    pub unsafe fn read(
        symbol: Symbol,
        abi: Abi,
        values: &[u128],
        memory: &dyn Memory,
    ) -> Result<Call> {
        let mut call = Call { symbol, abi, values: values.into(), arrays: Vec::new() };
        for (index, param) in call.params().iter().enumerate() {
            if param.element == Element::Size && !param.is_pointer() && abi.has_int_lengths() {
                call.values[index] = (values[index] as i32 as u64).into();
            }
            let (start, bytes) = (values[index] as u64, call.array_bytes(index) as u64);
            let memory = if param.space == Space::Device { memory } else { &Host::default() };
            let span = start..start.saturating_add(bytes);
            memory.check(span.clone())?;
            // SAFETY: a list was just checked, and a host array is that long by NPP's contract.
            call.arrays.push(if bytes == 0 { Vec::new() } else { unsafe { memory.read(span)? } });
        }
        Ok(call)
    }

    pub fn function(&self) -> &'static Function {
        self.symbol.function()
    }

    pub fn params(&self) -> &'static [Param] {
        &self.function().signature.params
    }

    /// The length that the array of the parameter at `index` has.
    pub fn array_bytes(&self, index: usize) -> usize {
        let param = &self.params()[index];
        match param.space {
            _ if self.values[index] as u64 == 0 => 0,
            Space::Host if param.direction == Direction::In => {
                param.channels * self.bytes_of(param)
            }
            Space::DeviceByChannel => param.channels * size_of::<u64>(),
            _ if param.role == Role::ImageList => self.batch_size() * IMAGE_DESCRIPTOR,
            _ => 0,
        }
    }

    pub fn batch_size(&self) -> usize {
        self.int(Role::BatchSize, 0).max(0) as usize
    }

    /// The types of the numbers in one element of `param`.
    pub fn parts_of(&self, param: &Param) -> Vec<Type> {
        match param.element {
            Element::Number(of) => vec![of.part(); 1 + usize::from(of.is_pair())],
            Element::Size if param.is_pointer() && self.abi.has_int_lengths() => vec![Type::S32],
            Element::Size => vec![Type::S64],
            Element::NppiSize => vec![Type::S32; 2],
            Element::NppiRect => vec![Type::S32; 4],
            Element::NppiPoint32f => vec![Type::F32; 2],
            Element::NppiProfileData => vec![Type::S32, Type::F32, Type::F32],
            _ => vec![Type::S32],
        }
    }

    fn bytes_of(&self, param: &Param) -> usize {
        self.parts_of(param).iter().map(|part| part.bytes()).sum()
    }

    /// The numbers in the argument at `index`, or in the host array that it points to.
    pub fn numbers(&self, index: usize) -> Vec<Number> {
        let (param, value) = (&self.params()[index], self.values[index].to_le_bytes());
        let bytes =
            if param.is_pointer() { &self.arrays[index] } else { &value[..self.bytes_of(param)] };
        let part = self.parts_of(param)[0];
        bytes.chunks(part.bytes()).map(|bytes| Number::decode(part, bytes)).collect()
    }

    pub fn index_of(&self, role: Role) -> Option<usize> {
        self.params().iter().position(|param| param.role == role)
    }

    /// One of the integers of the argument that has this role, or 0 if there is none.
    pub fn int(&self, role: Role, at: usize) -> i64 {
        let numbers = self.index_of(role).map(|index| self.numbers(index)).unwrap_or_default();
        numbers.get(at).map_or(0, |number| number.bits() as i64)
    }

    /// The name of each parameter, with its argument as C would write it.
    pub fn shown(&self) -> Vec<(&'static str, String)> {
        let show = |(index, param): (usize, &Param)| {
            let words: Vec<_> = match param.space {
                Space::DeviceByChannel => {
                    self.arrays[index].chunks(8).map(|it| format!("{:#x}", word(it))).collect()
                }
                Space::Device => Vec::new(),
                _ => self.numbers(index).iter().map(Number::to_string).collect(),
            };
            let text = match &words[..] {
                [] => format!("{:#x}", self.values[index] as u64),
                [word] => word.clone(),
                _ => format!("{{{}}}", words.join(", ")),
            };
            (param.name, text)
        };
        self.params().iter().enumerate().map(show).collect()
    }
}

/// The address at the start of `bytes`.
pub fn word(bytes: &[u8]) -> u64 {
    Number::decode(Type::S64, &bytes[..8]).bits()
}
