//! The allocators of libnpps and libnppisu.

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

/// A function that allocates an image.
#[derive(Clone, Debug)]
pub struct ImageAllocator {
    pub name: String,
    pub element: Type,
    pub channels: usize,
}

/// Every `nppiMalloc`. `nppiFree` releases what they return.
pub fn image_allocators() -> Vec<ImageAllocator> {
    let mut rows = Vec::new();
    for element in [U8, U16, S16, S16C, S32, S32C, F32, F32C] {
        for channels in (1..=4).filter(|&count| !matches!((element, count), (S16, 3) | (S32, 2))) {
            let name = format!("nppiMalloc_{element}_C{channels}");
            rows.push(ImageAllocator { name, element, channels });
        }
    }
    rows
}
