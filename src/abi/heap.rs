//! Allocations that fail with a status. `Box::new` and `collect` would abort the process.

use super::{Error, NppStatus, Result};
use std::alloc::{self, Layout};

pub(super) fn try_box<T>(value: T) -> Option<Box<T>> {
    const { assert!(size_of::<T>() != 0) };
    // SAFETY: the layout is not empty. It is that of a T, so a box can own the memory.
    unsafe {
        let place = alloc::alloc(Layout::new::<T>()).cast::<T>();
        (!place.is_null()).then(|| {
            place.write(value);
            Box::from_raw(place)
        })
    }
}

pub fn boxed<T>(value: T) -> Result<Box<T>> {
    try_box(value).ok_or_else(|| exhausted(size_of::<T>()))
}

/// `item(0)` to `item(count - 1)`.
pub fn listed<T>(count: usize, mut item: impl FnMut(usize) -> Result<T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| exhausted(count * size_of::<T>()))?;
    for index in 0..count {
        list.push(item(index)?);
    }
    Ok(list)
}

pub fn exhausted(bytes: usize) -> Error {
    let reason = format_args!("the host has no {bytes} bytes free");
    Error::new(NppStatus::NPP_MEMORY_ALLOCATION_ERR, reason)
}
