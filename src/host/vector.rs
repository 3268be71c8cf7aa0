//! The use of vector instructions.

/// Runs `work`, compiled for AVX2 if the processor has it. Only code that is inlined into it gains,
/// so mark the closure, and any large function that it calls, `#[inline(always)]`.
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

/// Like [`vectorised`], with a third copy of `work` for AVX-512. It is for the few loops that gain
/// enough to be worth that space.
#[rustversion::since(1.89)]
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bw") {
        #[target_feature(enable = "avx512bw")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has AVX-512BW, and with it the extensions that this one implies.
        return unsafe { with_avx512(work) };
    }
    vectorised(work)
}

/// Older compilers cannot target AVX-512.
#[rustversion::before(1.89)]
pub use vectorised as widest;

/// Asks for `count` values to be brought into the cache. They need not exist.
#[inline(always)]
pub fn prefetch<T>(start: *const T, count: usize) {
    const LINE_BYTES: usize = 64;
    for offset in (0..count * size_of::<T>()).step_by(LINE_BYTES) {
        let _line = start.cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
        unsafe {
            use std::arch::x86_64::*;
            _mm_prefetch::<_MM_HINT_T0>(_line);
        }
    }
}

/// Replaces each value with the sum of `total` and the values up to it, and returns the last sum.
/// The compiler cannot vectorise this by itself.
#[inline(always)]
pub fn accumulate(values: &mut [i32], total: i32) -> i32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and each load and store is of one array of four.
    let (values, total) = unsafe {
        use std::arch::x86_64::*;
        let ((fours, rest), mut before) = (values.as_chunks_mut::<4>(), _mm_set1_epi32(total));
        for four in fours {
            let sums = _mm_loadu_si128(four.as_ptr().cast());
            let sums = _mm_add_epi32(sums, _mm_slli_si128::<4>(sums));
            let sums = _mm_add_epi32(sums, _mm_slli_si128::<8>(sums));
            _mm_storeu_si128(four.as_mut_ptr().cast(), _mm_add_epi32(sums, before));
            before = _mm_add_epi32(before, _mm_shuffle_epi32::<0xff>(sums));
        }
        (rest, _mm_cvtsi128_si32(before))
    };
    values.iter_mut().fold(total, |total, value| {
        *value += total;
        *value
    })
}
