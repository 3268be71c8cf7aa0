// Whether the GPU that a kernel is compiled for runs doubles at half the rate of floats. Most run
// them, and conversions to them, at 1/32 or 1/64 of that rate.
#pragma once

// Only the code for sm_90 is sure to meet fast doubles. That for sm_80 also runs on GeForce cards,
// and that for sm_100 on the B300.
constexpr bool HAS_FAST_DOUBLES =
#if __CUDA_ARCH__ == 900
    true;
#else
    false;
#endif
