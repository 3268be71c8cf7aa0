//! NPP's status codes.

// All of NPP's codes are here for the headers, though rnpp returns few of them.
#![allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms)]

/// What a call returns: 0 for success, below 0 for an error, above 0 for a warning.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NppStatus {
    NPP_SUCCESS = 0,
    NPP_NO_OPERATION_WARNING = 1,
    NPP_DIVIDE_BY_ZERO_WARNING = 6,
    NPP_AFFINE_QUAD_INCORRECT_WARNING = 28,
    NPP_WRONG_INTERSECTION_ROI_WARNING = 29,
    NPP_WRONG_INTERSECTION_QUAD_WARNING = 30,
    NPP_DOUBLE_SIZE_WARNING = 35,
    NPP_MISALIGNED_DST_ROI_WARNING = 10000,
    NPP_ERROR_RESERVED = -1,
    NPP_ERROR = -2,
    NPP_NOT_IMPLEMENTED_ERROR = -3,
    NPP_NO_MEMORY_ERROR = -4,
    NPP_BAD_ARGUMENT_ERROR = -5,
    NPP_SIZE_ERROR = -6,
    NPP_RANGE_ERROR = -7,
    NPP_NULL_POINTER_ERROR = -8,
    NPP_MEMORY_ALLOCATION_ERR = -9,
    NPP_DIVIDE_BY_ZERO_ERROR = -10,
    NPP_OUT_OFF_RANGE_ERROR = -11,
    NPP_MASK_SIZE_ERROR = -33,
    NPP_ANCHOR_ERROR = -34,
    NPP_STRIDE_ERROR = -37,
    NPP_CHANNEL_ERROR = -47,
    NPP_DIVISOR_ERROR = -51,
    NPP_COI_ERROR = -52,
    NPP_NUMBER_OF_CHANNELS_ERROR = -53,
    NPP_COEFFICIENT_ERROR = -56,
    NPP_RECTANGLE_ERROR = -57,
    NPP_QUADRANGLE_ERROR = -58,
    NPP_CHANNEL_ORDER_ERROR = -60,
    NPP_CORRUPTED_DATA_ERROR = -61,
    NPP_LUT_NUMBER_OF_LEVELS_ERROR = -106,
    NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR = -107,
    NPP_NOT_EVEN_STEP_ERROR = -108,
    NPP_OVERFLOW_ERROR = -109,
    NPP_RESIZE_NO_OPERATION_ERROR = -201,
    NPP_QUALITY_INDEX_ERROR = -210,
    NPP_ROUND_MODE_NOT_SUPPORTED_ERROR = -213,
    NPP_STREAM_CTX_ERROR = -215,
    NPP_CUDA_KERNEL_EXECUTION_ERROR = -1000,
    NPP_ALIGNMENT_ERROR = -1002,
    NPP_MEMCPY_ERROR = -1003,
    NPP_MEMSET_ERROR = -1004,
    NPP_MEMFREE_ERROR = -1005,
    NPP_HAAR_CLASSIFIER_PIXEL_MATCH_ERROR = -1006,
    NPP_WRONG_INTERSECTION_ROI_ERROR = -1020,
    NPP_TEXTURE_BIND_ERROR = -1024,
    NPP_NOT_SUFFICIENT_COMPUTE_CAPABILITY = -1027,
    NPP_ZC_MODE_NOT_SUPPORTED_ERROR = -1028,
    NPP_LUT_PALETTE_BITSIZE_ERROR = -1030,
    NPP_INVALID_DEVICE_POINTER_ERROR = -1031,
    NPP_INVALID_HOST_POINTER_ERROR = -1032,

    // Codes that NPP 13.2 renumbered or added.
    #[cfg(not(renumbered_statuses))]
    NPP_CONTEXT_MATCH_ERROR = -17,
    #[cfg(renumbered_statuses)]
    NPP_CONTEXT_MATCH_ERROR = -13,
    #[cfg(not(renumbered_statuses))]
    NPP_DATA_TYPE_ERROR = -12,
    #[cfg(renumbered_statuses)]
    NPP_DATA_TYPE_ERROR = -59,
    #[cfg(not(renumbered_statuses))]
    NPP_FFT_FLAG_ERROR = -16,
    #[cfg(renumbered_statuses)]
    NPP_FFT_FLAG_ERROR = -18,
    #[cfg(not(renumbered_statuses))]
    NPP_FFT_ORDER_ERROR = -15,
    #[cfg(renumbered_statuses)]
    NPP_FFT_ORDER_ERROR = -17,
    #[cfg(not(renumbered_statuses))]
    NPP_INTERPOLATION_ERROR = -22,
    #[cfg(renumbered_statuses)]
    NPP_INTERPOLATION_ERROR = -23,
    #[cfg(renumbered_statuses)]
    NPP_LIBRARY_VERSION_MISMATCH_ERROR = -9998,
    #[cfg(not(renumbered_statuses))]
    NPP_MIRROR_FLIP_ERROR = -21,
    #[cfg(renumbered_statuses)]
    NPP_MIRROR_FLIP_ERROR = -22,
    #[cfg(not(renumbered_statuses))]
    NPP_MOMENT_00_ZERO_ERROR = -20,
    #[cfg(renumbered_statuses)]
    NPP_MOMENT_00_ZERO_ERROR = -21,
    #[cfg(not(renumbered_statuses))]
    NPP_NOT_SUPPORTED_MODE_ERROR = -9999,
    #[cfg(renumbered_statuses)]
    NPP_NOT_SUPPORTED_MODE_ERROR = -14,
    #[cfg(not(renumbered_statuses))]
    NPP_RESIZE_FACTOR_ERROR = -23,
    #[cfg(renumbered_statuses)]
    NPP_RESIZE_FACTOR_ERROR = -24,
    #[cfg(not(renumbered_statuses))]
    NPP_SCALE_RANGE_ERROR = -13,
    #[cfg(renumbered_statuses)]
    NPP_SCALE_RANGE_ERROR = -12,
    #[cfg(not(renumbered_statuses))]
    NPP_STEP_ERROR = -14,
    #[cfg(renumbered_statuses)]
    NPP_STEP_ERROR = -16,
    #[cfg(not(renumbered_statuses))]
    NPP_THRESHOLD_ERROR = -18,
    #[cfg(renumbered_statuses)]
    NPP_THRESHOLD_ERROR = -19,
    #[cfg(not(renumbered_statuses))]
    NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR = -19,
    #[cfg(renumbered_statuses)]
    NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR = -20,
    #[cfg(not(renumbered_statuses))]
    NPP_ZERO_MASK_VALUE_ERROR = -59,
    #[cfg(renumbered_statuses)]
    NPP_ZERO_MASK_VALUE_ERROR = -62,
}

/// Another name for NPP_SUCCESS.
pub const NPP_NO_ERROR: NppStatus = NPP_SUCCESS;

use NppStatus::NPP_SUCCESS;
