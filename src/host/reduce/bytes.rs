//! Sums of a strip of bytes. These loops keep their vectors' lanes narrower than plain ones would.

use crate::host::vector::vectorised;

pub fn sum(strip: &[u8]) -> i32 {
    // The sum of 256 bytes fits in 16 bits.
    let of_piece = |piece: &[u8]| i32::from(piece.iter().map(|&it| u16::from(it)).sum::<u16>());
    let (pieces, rest) = strip.as_chunks::<256>();
    vectorised(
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
    let square = |byte: u16| i32::from(byte as i16).pow(2);
    let (pairs, rest) = strip.as_chunks::<2>();
    vectorised(
        #[inline(always)]
        || {
            let mut total = rest.first().map_or(0, |&last| square(last.into()));
            for pair in pairs.iter().map(|&pair| u16::from_ne_bytes(pair)) {
                total += square(pair & 255) + square(pair >> 8);
            }
            total
        },
    )
}
