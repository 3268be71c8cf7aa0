//! The functions of kernel32.dll that rnpp calls.

use std::ffi::{c_char, c_void};
use std::ptr::NonNull;

/// The address at which an executable or a DLL is mapped.
pub type Module = Option<NonNull<c_void>>;

// The flags of GetModuleHandleExW.
pub const PIN: u32 = 1;
pub const UNCHANGED_COUNT: u32 = 2;
pub const FROM_ADDRESS: u32 = 4;

/// `LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32`: what a DLL imports comes from
/// its own folder or the system's.
pub const SEARCH_SAFE_FOLDERS: u32 = 0x100 | 0x800;

pub const NO_ATTRIBUTES: u32 = u32::MAX;

#[link(name = "kernel32")]
unsafe extern "system" {
    pub fn FreeLibrary(module: NonNull<c_void>) -> i32;
    pub safe fn GetCurrentProcess() -> *mut c_void;
    pub fn GetEnvironmentVariableW(name: *const u16, value: *mut u16, room: u32) -> u32;
    pub fn GetFileAttributesW(path: *const u16) -> u32;
    pub safe fn GetLastError() -> u32;
    pub fn GetModuleFileNameW(module: Module, path: *mut u16, room: u32) -> u32;
    pub fn GetModuleHandleExW(flags: u32, key: *const u16, module: *mut Module) -> i32;
    pub fn GetProcAddress(module: NonNull<c_void>, name: *const c_char) -> Option<NonNull<c_void>>;
    pub fn GetSystemDirectoryW(path: *mut u16, room: u32) -> u32;
    pub fn K32EnumProcessModules(
        process: *mut c_void,
        modules: *mut Module,
        bytes: u32,
        needed: *mut u32,
    ) -> i32;
    pub fn LoadLibraryExW(path: *const u16, reserved: *mut c_void, flags: u32) -> Module;
}
