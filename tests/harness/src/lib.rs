//! Calls any NPP, NVIDIA's or rnpp, through its C ABI, as the catalog describes it.
//!
//! The conformance tests and the benchmark are built on this. Neither links the library.

pub mod call;
pub mod cuda;
pub mod library;
pub mod memory;
pub mod number;
pub mod photograph;
pub mod reduction;
mod shard;

pub use shard::Shard;

/// A function of each traversal, and of each way in which one launches. They stand for the rest
/// wherever the operator makes no difference.
pub const TRAVERSALS: [&str; 19] = [
    "nppsNorm_Inf_32f",
    "nppiMinMax_8u_C1R",
    "nppiNormRel_L2_16u_C3CMR",
    "nppiHistogramRange_8u_C1R",
    "nppiHistogramEven_16u_C1R",
    "nppiSqrIntegral_8u32s_C1R",
    "nppiRectStdDev_32f_C1R",
    "nppiCircularRadialProfile_32f_C1R",
    "nppiSSIM_8u_C1R",
    "nppiMSSSIM_8u_C1R",
    "nppiWMSSSIM_8u_C1R",
    "nppiMSEBatch_8u_C1R",
    "rnppiMSSSIM_8u_C1R",
    "rnppiPSNR_8u_C1R",
    "nppiCrossCorrValid_NormLevel_8u32f_C1R",
    "rnppiFindTemplate_NormLevel_8u_C1R",
    "nppsAdd_32f",
    "nppiMaxEvery_8u_C1IR",
    "nppsIntegral_32s",
];
