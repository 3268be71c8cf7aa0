//! The standard SSIM, MS-SSIM and PSNR, on the images of NPP's metrics.

use super::{Timed, quality};
use crate::shape::Shape;
use rnpp_catalog::Type;
use rnpp_catalog::fidelity::{self, Fidelity, Form};
use rnpp_harness::call::{Buffer, Case};
use rnpp_harness::number;

pub fn functions() -> Vec<Timed> {
    let timed = |row: Fidelity| {
        let usual = match row.form {
            Form::Batch => quality::BATCHES,
            _ => quality::FRAMES,
        };
        let timed = Timed::new(row.signature(), &usual, move |shape| case(row, shape));
        Timed { extra: quality::EXTRA, ..timed }
    };
    fidelity::rows().into_iter().map(timed).collect()
}

fn case(row: Fidelity, shape: &Shape) -> Case {
    let images = quality::patterns(shape, row.channels).map(|bytes| {
        let samples: Vec<_> = bytes.into_iter().map(f64::from).collect();
        Buffer::source(row.element, row.channels, shape.size, number::encode(row.element, &samples))
    });
    let case = match row.form {
        Form::Batch => quality::stacked(shape, shape.batch, images.clone()),
        _ => Case::default(),
    };
    let case = case.with_element("nDataRange", Type::F32, &[255.0]);
    case.with_buffers(&row.signature(), shape.size, |param, index, buffer| match param.name {
        "pSrc1" | "pSrc2" => images[index].clone(),
        _ => buffer,
    })
}
