//! Bad arguments are errors, and write nothing.

use crate::Place;
use rnpp::ErrorKind::{self, InvalidArgument, Unsupported};
use rnpp::{Border, Image, ImageMut, Result, Score, signal};
use std::fmt::Debug;

#[track_caller]
pub fn refused(result: Result<impl Debug>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

pub fn bad_shapes(place: &Place) -> Result<()> {
    let (buffer, most) = (place.put(&[0u16; 24]), usize::MAX);
    let image =
        |width, height, stride| Image::<u16, 3>::with_stride(&buffer, width, height, stride);
    refused(image(3, 3, 9), InvalidArgument, "needs 27 elements, but its buffer has 24");
    refused(image(2, 2, 5), InvalidArgument, "less than a row");
    refused(image(0, 2, 6), InvalidArgument, "empty");
    for [width, height, stride] in [[most, 1, most], [1, most, 3], [1, 2, most], [1, 1, 1 << 30]] {
        refused(image(width, height, stride), InvalidArgument, "i32");
    }
    let whole = image(2, 3, 9)?;
    for [x, y, width, height] in [[1, 0, 2, 1], [0, 3, 1, 1], [most, 0, 2, 1], [0, 1, 1, most]] {
        refused(whole.roi(x, y, width, height), InvalidArgument, "leaves the 2x3 image");
    }
    refused(whole.roi(0, 0, 1, 0), InvalidArgument, "empty");
    Ok(())
}

pub fn bad_arguments_write_nothing(place: &Place) -> Result<()> {
    let (bytes, longs) = (place.put(&[1u8; 24]), place.put(&[1i64; 4]));
    let (mut floats, mut counts) = (place.put(&[7f32; 4]), place.put(&[7u32; 4]));
    let (image, colour) = (Image::<u8>::new(&bytes, 6, 4)?, Image::<u8, 3>::new(&bytes, 4, 2)?);
    let (small, short) = (image.roi(0, 0, 2, 2)?, place.put(&[1f32; 3]));
    let invalid = |result: Result<()>, words| refused(result, InvalidArgument, words);

    refused(rnpp::min_max(&longs).get(), Unsupported, "no min_max of 1-channel 64s");
    refused(rnpp::sum(image).masked(image).get(), Unsupported, "with a mask");
    refused(rnpp::npp_ssim(image, image).masked(image).get(), Unsupported, "with a mask");
    refused(rnpp::sum::<u8, 1>(&[]).get(), InvalidArgument, "empty");
    refused(rnpp::dot(image, small).get(), InvalidArgument, "the second source is 2x2");
    refused(rnpp::mean(image).masked(small).get(), InvalidArgument, "the mask is 2x2");
    refused(rnpp::npp_ms_ssim(image, image).get(), InvalidArgument, "sides of 16");
    refused(rnpp::count_in_range(image, [2], [1]).get(), InvalidArgument, "bound");
    invalid(rnpp::min_max(&short).write(&mut floats), "has 2 elements, but its buffer has 4");
    invalid(signal::add(&short, 1.0, &mut floats), "a source has 3 elements");
    invalid(signal::add(1.0, 1.0, &mut floats), "one constant");
    invalid(rnpp::histogram(colour, 0..256, &mut counts), "each of 3 channels");
    invalid(rnpp::histogram(image, 5..5, &mut counts), "empty");
    invalid(rnpp::histogram_with_edges(image, &place.put(&[0, 1]), &mut counts), "need 5 edges");
    refused(rnpp::histogram_with_edges(image, &short, &mut counts), Unsupported, "32f edges");
    invalid(rnpp::integral(image, ImageMut::new(&mut floats, 2, 2)?), "must be 7x5");
    for (source, template, words) in [(image, small, "must be 5x3"), (small, image, "wider")] {
        let (score, output) = (Score::NormalizedCorrelation, ImageMut::new(&mut floats, 2, 2)?);
        invalid(rnpp::match_template(source, template, score, Border::Valid, output), words);
    }
    assert_eq!((floats.values(), counts.values()), (vec![7.0; 4], vec![7; 4]));
    assert_eq!(rnpp::sum(image).get()?, [24.0]);
    Ok(())
}
