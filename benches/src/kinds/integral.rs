//! Integral images, and `nppiRectStdDev` with a 15x15 rectangle.

use super::{Timed, on_images, random_bytes};
use rnpp_catalog::Type;
use rnpp_catalog::integral::{DEVIATIONS, INTEGRALS, Integral, RectStdDev};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::number;

const SIDE: usize = 15;

pub fn functions() -> Vec<Timed> {
    INTEGRALS.map(integral).into_iter().chain(DEVIATIONS.map(deviation)).collect()
}

fn integral(row: Integral) -> Timed {
    on_images(row.signature(), move |case: Case, [width, height]| {
        let output = |element| Buffer::output(element, 1, [width + 1, height + 1]);
        let case = case
            .with_image(
                "Src",
                Buffer::source(Type::U8, 1, [width, height], random_bytes(100_003, 1)),
            )
            .with_image("Dst", output(row.sums))
            .with_int("nVal", 0)
            .with_int("nValSqr", 0);
        row.squares.into_iter().fold(case, |case, squares| case.with_image("Sqr", output(squares)))
    })
}

fn deviation(row: RectStdDev) -> Timed {
    on_images(row.signature(), move |case: Case, [width, height]| {
        let integral = |element, scale: f64| {
            let values: Vec<_> =
                random_bytes(100_003, 1).into_iter().map(|byte| f64::from(byte) * scale).collect();
            Buffer::source(
                element,
                1,
                [width + SIDE, height + SIDE],
                number::encode(element, &values),
            )
        };
        case.with_image("Src", integral(row.sums, 1.0))
            .with_image("Sqr", integral(row.squares, 1000.0))
            .with_image("Dst", Buffer::output(row.result, 1, [width, height]))
            .with_ints("oRect", &[0, 0, SIDE as i32, SIDE as i32])
            .with_int("nScaleFactor", 0)
    })
}
