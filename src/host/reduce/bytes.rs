//! Sums of a strip of bytes. These loops keep their vectors' lanes narrower than plain ones would.

use crate::host::vector::widest;

pub fn sum(strip: &[u8]) -> i32 {
    // The sum of 256 bytes fits in 16 bits.
    let of_piece = |piece: &[u8]| i32::from(piece.iter().map(|&it| u16::from(it)).sum::<u16>());
    let (pieces, rest) = strip.as_chunks::<256>();
    widest(
        #[inline(always)]
        || {
            let mut total = of_piece(rest);
            for piece in pieces {
                total += of_piece(piece);
            }
            total
        },
    )
}

pub fn sum_of_squares(strip: &[u8]) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { sums_with_avx2::<false>(strip)[1] };
    }
    let square = |byte: u16| i32::from(byte as i16).pow(2);
    let (pairs, rest) = strip.as_chunks::<2>();
    let mut total = rest.first().map_or(0, |&last| square(last.into()));
    for pair in pairs.iter().map(|&pair| u16::from_ne_bytes(pair)) {
        total += square(pair & 255) + square(pair >> 8);
    }
    total
}

/// The sum and the sum of squares.
pub fn both_sums(strip: &[u8]) -> [i32; 2] {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { sums_with_avx2::<true>(strip) };
    }
    [sum(strip), sum_of_squares(strip)]
}

/// The first of the two is the sum only with `HAS_SUM`. On an AMD EPYC, the compiler's loops take at
/// least a third longer than this one.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn sums_with_avx2<const HAS_SUM: bool>(strip: &[u8]) -> [i32; 2] {
    use std::arch::x86_64::*;
    let (zero, (vectors, rest)) = (_mm256_setzero_si256(), strip.as_chunks::<32>());
    // With one sum of squares, each addition would wait for the one before.
    let mut totals = [zero; 3];
    for vector in vectors {
        // SAFETY: the array has the size of a vector, and this load needs no alignment.
        let bytes = unsafe { _mm256_loadu_si256(vector.as_ptr().cast()) };
        let halves = [_mm256_unpacklo_epi8(bytes, zero), _mm256_unpackhi_epi8(bytes, zero)];
        let [low, high] = halves.map(|words| _mm256_madd_epi16(words, words));
        let sum = if HAS_SUM { _mm256_sad_epu8(bytes, zero) } else { zero };
        for (total, term) in totals.iter_mut().zip([sum, low, high]) {
            *total = _mm256_add_epi32(*total, term);
        }
    }
    // SAFETY: a vector has the layout of eight integers.
    let lanes = unsafe { std::mem::transmute::<[__m256i; 3], [[i32; 8]; 3]>(totals) };
    let [sum, low, high] = lanes.map(|lanes| lanes.iter().sum::<i32>());
    rest.iter().map(|&it| i32::from(it)).fold([sum, low + high], |[a, b], it| [a + it, b + it * it])
}
