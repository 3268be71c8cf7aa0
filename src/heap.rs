//! Allocations that fail with an error. `Box::new` and `collect` would abort the process.

use crate::error::{Error, Fault, Result, try_box};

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
    Error::new(Fault::OutOfMemory, format_args!("the host has no {bytes} bytes free"))
}

/// `count` default values, such as zeros.
pub fn defaults<T: Clone + Default>(count: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| exhausted(count * size_of::<T>()))?;
    list.resize(count, T::default());
    Ok(list)
}
