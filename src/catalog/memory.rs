//! The allocators of libnpps.

use crate::Type::{self, *};

/// A function that allocates a signal.
#[derive(Clone, Debug)]
pub struct Allocator {
    pub name: String,
    pub element: Type,
}

/// Every `nppsMalloc`. `nppsFree` releases what they return.
pub fn allocators() -> Vec<Allocator> {
    [U8, S8, U16, S16, S16C, U32, S32, S32C, F32, F32C, S64, S64C, F64, F64C]
        .map(|element| Allocator { name: format!("nppsMalloc_{element}"), element })
        .into()
}
