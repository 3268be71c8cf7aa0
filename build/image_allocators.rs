//! Writes the Rust source of the standalone libnppisu's allocators.

use rnpp_catalog::ImageAllocator;

pub fn generate() -> String {
    rnpp_catalog::image_allocators().iter().map(allocator).collect()
}

fn allocator(ImageAllocator { name, element, channels }: &ImageAllocator) -> String {
    format!(
        "/// Allocates a {channels}-channel {element} image for nppiFree and writes its step, or returns NULL.
#[unsafe(no_mangle)]
pub unsafe extern \"C\" fn {name}(nWidthPixels: c_int, nHeightPixels: c_int, pStepBytes: *mut c_int) -> *mut Npp{element} {{
    let size = NppiSize {{ width: nWidthPixels, height: nHeightPixels }};
    // SAFETY: the caller passes null or a place for the step.
    unsafe {{ ops::allocate_image(\"{name}\", size, {channels}, pStepBytes) }}
}}\n"
    )
}
