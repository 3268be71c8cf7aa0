//! The arguments of a C call, each beside the catalog's parameter.

use super::checks::{self, Pointer, RawImage};
use crate::error::Result;
use crate::types::{NppiSize, RnppSize};
use rnpp_catalog::{Element, Param, Role, Space, Type};
use std::mem;

/// The bytes of one argument, from the low end. The rest are zero.
#[derive(Clone, Copy)]
pub struct Bits(pub u128);

impl Bits {
    /// # Safety
    /// `T` has no padding.
    #[inline(always)]
    pub unsafe fn of<T: Copy>(value: T) -> Bits {
        const { assert!(size_of::<T>() <= size_of::<Bits>() && cfg!(target_endian = "little")) };
        let mut bits = Bits(0);
        // SAFETY: the value fits, and all its bytes are initialised.
        unsafe { (&raw mut bits).cast::<T>().write_unaligned(value) };
        bits
    }

    /// # Safety
    /// `T` is at most 16 bytes of numbers, so any bits are one.
    pub unsafe fn read<T>(self) -> T {
        // SAFETY: by this function's contract.
        unsafe { mem::transmute_copy(&self) }
    }

    pub fn int(self) -> i32 {
        self.0 as i32
    }

    pub fn address(self) -> usize {
        self.0 as usize
    }

    /// The value of a real number of this type.
    pub fn number(self, element: Type) -> f64 {
        let unused = 128 - 8 * element.bytes();
        match element {
            Type::F32 => f32::from_bits(self.0 as u32).into(),
            Type::F64 => f64::from_bits(self.0 as u64),
            _ if element.is_unsigned() => self.0 as u64 as f64,
            _ => ((self.0 << unused) as i128 >> unused) as i64 as f64,
        }
    }
}

/// One argument, in its call.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub param: &'static Param,
    pub bits: Bits,
    all: &'a Arguments<'a>,
    index: usize,
}

pub struct Arguments<'a> {
    pub params: &'static [&'static Param],
    /// One for each parameter.
    pub values: &'a [Bits],
}

impl Arguments<'_> {
    pub fn at(&self, index: usize) -> Argument<'_> {
        Argument { param: self.params[index], bits: self.values[index], all: self, index }
    }

    pub fn iter(&self) -> impl Iterator<Item = Argument<'_>> + Clone {
        (0..self.params.len()).map(|index| self.at(index))
    }

    /// Those that have this role, in order.
    pub fn all(&self, role: Role) -> impl Iterator<Item = Argument<'_>> {
        self.iter().filter(move |argument| argument.param.role == role)
    }

    pub fn find(&self, role: Role) -> Option<Argument<'_>> {
        self.all(role).next()
    }

    /// The first N that have this role. The function must have them.
    pub fn several<const N: usize>(&self, role: Role) -> [Argument<'_>; N] {
        let mut all = self.all(role);
        [(); N].map(|()| all.next().expect("the catalog gives this kind the parameter"))
    }

    pub fn get(&self, role: Role) -> Argument<'_> {
        self.several::<1>(role)[0]
    }

    /// It is 0 for a function that has none.
    pub fn scale_factor(&self) -> i32 {
        self.find(Role::ScaleFactor).map_or(0, |argument| argument.bits.int())
    }
}

impl Argument<'_> {
    /// The bytes of one element.
    pub fn element_bytes(&self) -> usize {
        self.param.number_type().map_or(size_of::<i32>(), Type::bytes)
    }

    /// The value of a real number that is passed by value.
    pub fn number(&self) -> f64 {
        self.bits.number(self.param.number_type().unwrap_or(Type::S32))
    }

    pub fn size(&self) -> NppiSize {
        NppiSize { width: self.bits.int(), height: (self.bits.0 >> 32) as i32 }
    }

    /// A length that is not negative.
    pub fn length(&self) -> Result<usize> {
        match self.param.element {
            Element::Size => checks::length(self.bits.0 as RnppSize),
            _ => Ok(self.bits.address()),
        }
    }

    /// A pointer that must be aligned to its element. One to host memory may have any alignment.
    pub fn pointer(&self) -> Pointer {
        let alignment = match (self.param.space, self.param.element) {
            (Space::Device, Element::Number(element)) => element.alignment(),
            (Space::Device, Element::NppiProfileData | Element::NppiRect | Element::RnppiMatch) => {
                align_of::<f32>()
            }
            (Space::Device, _) => align_of::<usize>(),
            _ => 1,
        };
        Pointer { name: self.param.name, address: self.bits.address(), alignment }
    }

    /// A pointer to an image, with the step that follows it. A signal has a step of 0.
    pub fn image(&self) -> RawImage {
        let next = self.all.params.get(self.index + 1).filter(|next| next.role == Role::Step);
        let step = next.map_or(("", 0), |step| (step.name, self.all.values[self.index + 1].int()));
        RawImage::new(self.param, self.bits.address(), step)
    }

    /// The value for one channel: the argument itself, or that item of its host array.
    ///
    /// # Safety
    /// If the argument is a host array, it is null or has an item for `channel`.
    pub unsafe fn of_channel(&self, channel: usize) -> Result<Bits> {
        let bytes = match self.param.space {
            Space::Value | Space::Device => return Ok(self.bits),
            Space::Host => self.element_bytes(),
            Space::DeviceByChannel => size_of::<usize>(),
        };
        self.pointer().check_not_null()?;
        let (item, mut bits) = ((self.bits.address() + channel * bytes) as *const u8, Bits(0));
        // SAFETY: the array is not null, so it has this item, which is at most 16 bytes.
        unsafe { item.copy_to_nonoverlapping((&raw mut bits).cast(), bytes) };
        Ok(bits)
    }
}
