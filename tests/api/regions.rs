//! The statistics of regions, against the functions that compute one statistic of one region.

use crate::refusals::refused;
use crate::{Number, Place, assert_near, random};
use rnpp::ErrorKind::{InvalidArgument, Unsupported};
use rnpp::{Image, Rect, Result, Statistics};

const WIDTH: usize = 203;
const HEIGHT: usize = 90;

const RECTS: [[i32; 4]; 5] =
    [[0, 0, 203, 90], [7, 3, 64, 64], [202, 89, 1, 1], [100, 0, 3, 90], [1, 40, 200, 2]];

fn rect([x, y, width, height]: [i32; 4]) -> Rect {
    Rect { x, y, width, height }
}

fn of_rects<T: Number, const C: usize>(
    place: &Place,
    image: Image<T, C>,
    mask: Option<Image<u8>>,
    rects: &[[i32; 4]],
) -> Result<Vec<Statistics>> {
    let list = place.put(&rects.iter().copied().map(rect).collect::<Vec<_>>());
    let mut results = place.put(&vec![Statistics::default(); rects.len() * C]);
    rnpp::region_statistics(image, mask, &list, &mut results)?;
    Ok(results.values())
}

/// Results for integers are equal, and those for floats may be rounded differently.
#[track_caller]
fn assert_same<T: Number>(got: f64, single: f64) {
    if got != single && !(got.is_nan() && single.is_nan()) {
        assert_near(got, single, if T::IS_FLOAT { 1e-12 } else { 0.0 });
    }
}

fn compare<T: Number, const C: usize>(place: &Place, values: &[T]) -> Result<()> {
    let pixels = place.put(values);
    let image = Image::<T, C>::new(&pixels, WIDTH, HEIGHT)?;
    let listed = of_rects(place, image, None, &RECTS)?;
    for (&[x, y, width, height], listed) in RECTS.iter().zip(listed.chunks(C)) {
        let roi = image.roi(x as usize, y as usize, width as usize, height as usize)?;
        let mut alone = place.put(&[Statistics::default(); C]);
        rnpp::statistics(roi, None, &mut alone)?;
        let [least, greatest] = rnpp::min_max(roi).get()?;
        let places = [rnpp::arg_min(roi).get()?, rnpp::arg_max(roi).get()?];
        let (sums, means) = (rnpp::sum(roi).get()?, rnpp::mean(roi).get()?);
        for (results, [left, top]) in [(listed, [x, y]), (&alone.values()[..], [0, 0])] {
            for (channel, got) in results.iter().enumerate() {
                assert_eq!([got.min, got.max], [least[channel], greatest[channel]].map(T::wide));
                let single = places.map(|[xs, ys]| [left + xs[channel], top + ys[channel]]);
                assert_eq!([got.min_at, got.max_at], single);
                assert_eq!(got.pixels, (width * height) as u64);
                assert_same::<T>(got.sum, sums[channel]);
                assert_same::<T>(got.mean, means[channel]);
            }
        }
    }
    Ok(())
}

/// Each of the 120 values occurs many times, so nearly every extreme is tied.
pub fn equal_single_functions(place: &Place) -> Result<()> {
    fn of_type<T: Number>(place: &Place, change: fn(f64) -> f64) -> Result<()> {
        let values = random::<f64>(WIDTH * HEIGHT * 4, 1).into_iter().map(change);
        let values: Vec<_> = values.map(T::of).collect();
        compare::<T, 1>(place, &values)?;
        compare::<T, 3>(place, &values)?;
        compare::<T, 4>(place, &values)
    }
    of_type::<u8>(place, |value| value * 2.2)?;
    of_type::<u16>(place, |value| value * 550.0)?;
    of_type::<i16>(place, |value| (value - 60.0) * 560.0)?;
    of_type::<f32>(place, |value| value / 7.0)?;
    of_type::<f32>(place, |value| if value == 7.0 { f64::NAN } else { value })?;
    of_type::<f32>(place, |value| if value == 7.0 { f64::NEG_INFINITY } else { value })
}

pub fn masks_and_deviations(place: &Place) -> Result<()> {
    fn of_type<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let pixels = place.put(&random::<T>(WIDTH * HEIGHT * C, 2));
        let kept: Vec<_> = random::<u8>(WIDTH * HEIGHT, 3).iter().map(|it| it & 6).collect();
        let (kept, rects) = (place.put(&kept), [RECTS[0], RECTS[1], RECTS[3]]);
        let image = Image::<T, C>::new(&pixels, WIDTH, HEIGHT)?;
        for mask in [None, Some(Image::<u8>::new(&kept, WIDTH, HEIGHT)?)] {
            let results = of_rects(place, image, mask, &rects)?;
            for (rect, results) in rects.iter().zip(results.chunks(C)) {
                let [x, y, width, height] = rect.map(|field| field as usize);
                let mut single = rnpp::mean_std_dev(image.roi(x, y, width, height)?);
                if let Some(mask) = mask {
                    single = single.masked(mask.roi(x, y, width, height)?);
                }
                let [means, deviations] = single.get()?;
                for (channel, got) in results.iter().enumerate() {
                    assert_same::<T>(got.mean, means[channel]);
                    assert_same::<T>(got.std_dev, deviations[channel]);
                }
            }
        }
        Ok(())
    }
    of_type::<u8, 1>(place)?;
    of_type::<u8, 3>(place)?;
    of_type::<u16, 1>(place)?;
    of_type::<f32, 1>(place)?;
    of_type::<f32, 3>(place)
}

pub fn clipped_empty_and_nan(place: &Place) -> Result<()> {
    let pixels = place.put(&[f32::NAN, 2.0, 6.0, f32::NAN, 8.0, 4.0]);
    let (image, kept) = (Image::<f32>::new(&pixels, 3, 2)?, place.put(&[1u8, 1, 0, 1, 1, 0]));
    let rects = [[1, -5, 99, 6], [3, 0, 1, 1], [1, 1, -1, 1], [-1, 0, 2, 2], [2, 0, 1, 2]];
    let results = of_rects(place, image, None, &rects)?;
    let (min_at, max_at) = ([1, 0], [2, 0]);
    let clipped = Statistics {
        min: 2.0,
        max: 6.0,
        sum: 8.0,
        mean: 4.0,
        std_dev: 2.0,
        pixels: 2,
        min_at,
        max_at,
    };
    assert_eq!(results[0], clipped);
    let masked = of_rects(place, image, Some(Image::new(&kept, 3, 2)?), &rects)?;
    for empty in [results[1], results[2], masked[4]] {
        assert!([empty.min, empty.max, empty.mean, empty.std_dev].iter().all(|it| it.is_nan()));
        assert_eq!(
            (empty.sum, empty.pixels, empty.min_at, empty.max_at),
            (0.0, 0, [-1; 2], [-1; 2])
        );
    }
    let (nan, [[least], [greatest]]) = (results[3], rnpp::min_max(image.roi(0, 0, 1, 2)?).get()?);
    assert_eq!([nan.min, nan.max], [least, greatest].map(f64::from));
    assert!([nan.sum, nan.mean, nan.std_dev].iter().all(|it| it.is_nan()));
    assert_eq!((nan.pixels, nan.min_at, nan.max_at), (2, [-1; 2], [-1; 2]));
    Ok(())
}

pub fn bad_arguments(place: &Place) -> Result<()> {
    let (bytes, doubles) = (place.put(&[1u8; 24]), place.put(&[1f64; 4]));
    let (image, list) = (Image::<u8>::new(&bytes, 6, 4)?, place.put(&[rect([0, 0, 1, 1]); 3]));
    let mut two = place.put(&[Statistics::default(); 2]);
    let small = Some(image.roi(0, 0, 2, 2)?);
    refused(rnpp::statistics(image, None, &mut two), InvalidArgument, "must be 1");
    refused(rnpp::region_statistics(image, None, &list, &mut two), InvalidArgument, "must be 3");
    refused(rnpp::statistics(image, small, &mut two), InvalidArgument, "the mask is 2x2");
    refused(rnpp::statistics(Image::from(&doubles), None, &mut two), Unsupported, "1-channel 64f");
    let pairs = Image::<u8, 2>::new(&bytes, 3, 4)?;
    refused(rnpp::statistics(pairs, None, &mut two), Unsupported, "2-channel 8u");
    assert_eq!(two.values(), [Statistics::default(); 2]);
    rnpp::region_statistics(image, None, &[], &mut [])
}

crate::on_both! {
    regions::equal_single_functions,
    regions::masks_and_deviations,
    regions::clipped_empty_and_nan,
    regions::bad_arguments,
}
