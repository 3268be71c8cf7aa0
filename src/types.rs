//! NPP's C types. `nppdefs.h` is generated from this file and `status.rs`.

// Some are here only for the headers.
#![allow(dead_code, non_snake_case, non_camel_case_types, clippy::enum_variant_names)]

mod extensions;

pub use extensions::*;

pub use cudarc::driver::sys::CUstream as cudaStream_t;
use std::ffi::{c_double, c_float, c_int, c_longlong, c_schar, c_short};
use std::ffi::{c_uchar, c_uint, c_ulonglong, c_ushort, c_void};

pub type Npp8u = c_uchar;
pub type Npp8s = c_schar;
pub type Npp16u = c_ushort;
pub type Npp16s = c_short;
pub type Npp32u = c_uint;
pub type Npp32s = c_int;
pub type Npp64u = c_ulonglong;
pub type Npp64s = c_longlong;
pub type Npp32f = c_float;
pub type Npp64f = c_double;

/// The length of a signal or the size of a scratch buffer, in the width of the ABI.
#[cfg(int_lengths)]
pub type RnppSize = c_int;
/// The length of a signal or the size of a scratch buffer, in the width of the ABI.
#[cfg(not(int_lengths))]
pub type RnppSize = usize;

/// A complex number with 8u parts.
#[repr(C, align(2))]
#[derive(Clone, Copy)]
pub struct Npp8uc {
    pub re: Npp8u,
    pub im: Npp8u,
}

/// A complex number with 16u parts.
#[repr(C, align(4))]
#[derive(Clone, Copy)]
pub struct Npp16uc {
    pub re: Npp16u,
    pub im: Npp16u,
}

/// A complex number with 16s parts.
#[repr(C, align(4))]
#[derive(Clone, Copy)]
pub struct Npp16sc {
    pub re: Npp16s,
    pub im: Npp16s,
}

/// A complex number with 32u parts.
#[repr(C, align(8))]
#[derive(Clone, Copy)]
pub struct Npp32uc {
    pub re: Npp32u,
    pub im: Npp32u,
}

/// A complex number with 32s parts.
#[repr(C, align(8))]
#[derive(Clone, Copy)]
pub struct Npp32sc {
    pub re: Npp32s,
    pub im: Npp32s,
}

/// A complex number with 32f parts.
#[repr(C, align(8))]
#[derive(Clone, Copy)]
pub struct Npp32fc {
    pub re: Npp32f,
    pub im: Npp32f,
}

/// A complex number with 64s parts.
#[repr(C, align(16))]
#[derive(Clone, Copy)]
pub struct Npp64sc {
    pub re: Npp64s,
    pub im: Npp64s,
}

/// A complex number with 64f parts.
#[repr(C, align(16))]
#[derive(Clone, Copy)]
pub struct Npp64fc {
    pub re: Npp64f,
    pub im: Npp64f,
}

/// A position in pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiPoint {
    pub x: c_int,
    pub y: c_int,
}

/// A size in pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiSize {
    pub width: c_int,
    pub height: c_int,
}

/// A rectangle in pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiRect {
    pub x: c_int,
    pub y: c_int,
    pub width: c_int,
    pub height: c_int,
}

/// A position between pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiPoint32f {
    pub x: Npp32f,
    pub y: Npp32f,
}

/// The pixels of one ring of a radial profile.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiProfileData {
    pub nPixels: c_int,
    pub nMeanIntensity: Npp32f,
    pub nStdDevIntensity: Npp32f,
}

/// One image of a batch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiImageDescriptor {
    pub pData: *mut c_void,
    pub nStep: c_int,
    pub oSize: NppiSize,
}

/// The scratch for one image of a batch.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppiBufferDescriptor {
    pub pData: *mut c_void,
    pub nBufferSize: c_int,
}

/// A release of NPP.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct NppLibraryVersion {
    pub major: c_int,
    pub minor: c_int,
    pub build: c_int,
}

/// How nppsZeroCrossing counts: sign changes, changes of the sign bit, or halves for zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NppsZCType {
    nppZCR,
    nppZCXor,
    nppZCC,
}

/// How a fraction becomes an integer: ties to even, ties away from zero, or towards zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NppRoundMode {
    NPP_RND_NEAR,
    NPP_RND_FINANCIAL,
    NPP_RND_ZERO,
}

/// Another name for NPP_RND_NEAR.
pub const NPP_ROUND_NEAREST_TIES_TO_EVEN: NppRoundMode = NPP_RND_NEAR;
/// Another name for NPP_RND_FINANCIAL.
pub const NPP_ROUND_NEAREST_TIES_AWAY_FROM_ZERO: NppRoundMode = NPP_RND_FINANCIAL;
/// Another name for NPP_RND_ZERO.
pub const NPP_ROUND_TOWARD_ZERO: NppRoundMode = NPP_RND_ZERO;

use NppRoundMode::*;

/// A comparison with a threshold.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NppCmpOp {
    NPP_CMP_LESS,
    NPP_CMP_LESS_EQ,
    NPP_CMP_EQ,
    NPP_CMP_GREATER_EQ,
    NPP_CMP_GREATER,
}

/// Where a _Ctx call runs. rnpp reads hStream, and nCudaDeviceId on a thread with no context.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct NppStreamContext {
    pub hStream: cudaStream_t,
    pub nCudaDeviceId: c_int,
    pub nMultiProcessorCount: c_int,
    pub nMaxThreadsPerMultiProcessor: c_int,
    pub nMaxThreadsPerBlock: c_int,
    pub nSharedMemPerBlock: usize,
    pub nCudaDevAttrComputeCapabilityMajor: c_int,
    pub nCudaDevAttrComputeCapabilityMinor: c_int,
    pub nStreamFlags: c_uint,
    pub nReserved0: c_int,
}

const _: () = assert!(size_of::<NppStreamContext>() == 48);
