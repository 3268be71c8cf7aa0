//! All that differs between operating systems: the dynamic loader, weak symbols, the environment
//! and aligned host memory. A platform is a module that provides the items below.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod current;
#[cfg(windows)]
#[path = "windows.rs"]
mod current;

pub(crate) use current::linked;
#[cfg(windows)]
pub use current::program_abi;
pub use current::{
    CORE_LIBRARY, DRIVER_LIBRARY, Library, allocate_aligned, free_aligned, is_in_own_file,
    is_missing, loaded_core_libraries, loads, own_file_is_called, variable,
};
