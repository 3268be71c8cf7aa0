//! Chooses the vector instructions at run time.

/// Runs `work`, compiled for the widest vectors that the processor has. Only code that is inlined
/// into it gains, so mark the closure, and any large function that it calls, `#[inline(always)]`.
///
/// Rust neither reorders nor fuses floating-point operations, so the results are the same on every
/// processor.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
