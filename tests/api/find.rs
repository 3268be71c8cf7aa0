//! Finding a template.

use crate::refusals::refused;
use crate::{Number, Place, assert_near, random};
use rnpp::ErrorKind::{InvalidArgument, Unsupported};
use rnpp::{Image, Match, Result, Search};

const WIDTH: usize = 90;
const HEIGHT: usize = 70;
const SEARCHES: [Search; 2] = [Search::correlation_coefficient(), Search::squared_distance()];

crate::on_both! {
    find::copies_in_order,
    find::scores_by_hand,
    find::flat_windows_and_templates,
    find::fractions_of_a_pixel,
    find::bad_arguments,
}

fn find<T: Number, const C: usize>(
    place: &Place,
    [source, template]: [Image<T, C>; 2],
    search: Search,
    count: usize,
) -> Result<Vec<Match>> {
    let mut matches = place.put(&vec![Match { x: 7, ..Match::default() }; count]);
    rnpp::find_template(source, template, search, &mut matches)?;
    Ok(matches.values())
}

fn places(matches: &[Match]) -> Vec<[i32; 2]> {
    matches.iter().map(|it| [it.x, it.y]).collect()
}

pub fn copies_in_order(place: &Place) -> Result<()> {
    fn check<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let mut pixels = random::<T>(WIDTH * HEIGHT * C, 1);
        let at = |x: usize, y: usize| (y * WIDTH + x) * C;
        for row in 0..9 {
            for [x, y] in [[78, 3], [0, 61]] {
                pixels.copy_within(at(20, 30 + row)..at(32, 30 + row), at(x, y + row));
            }
        }
        let buffer = place.put(&pixels);
        let source = Image::<T, C>::new(&buffer, WIDTH, HEIGHT)?;
        let images = [source, source.roi(20, 30, 12, 9)?];
        for (search, best) in SEARCHES.into_iter().zip([1.0, 0.0]) {
            let all = find(place, images, search.threshold(best), 4)?;
            assert_eq!(places(&all), [[78, 3], [20, 30], [0, 61], [-1, -1]]);
            assert_eq!(
                all[1],
                Match { x: 20, y: 30, score: best, subpixel_x: 20.0, subpixel_y: 30.0 }
            );
            assert!(all[2].is_found() && !all[3].is_found() && all[3].score.is_nan());
            for (distance, second) in [(58, [20, 30]), (59, [0, 61]), (usize::MAX, [-1, -1])] {
                let apart = find(place, images, search.min_distance(distance), 2)?;
                assert_eq!(places(&apart), [[78, 3], second]);
            }
        }
        Ok(())
    }
    check::<u8, 1>(place).and(check::<u16, 1>(place)).and(check::<f32, 1>(place))?;
    check::<u8, 3>(place).and(check::<u16, 3>(place)).and(check::<f32, 3>(place))
}

/// About their means, the window's channels are ±1, ±2 and 0, and the template's ±2, ∓1 and ±2.
pub fn scores_by_hand(place: &Place) -> Result<()> {
    let buffers = [[1u8, 10, 7, 3, 14, 7], [0, 5, 20, 4, 3, 24]].map(|pixels| place.put(&pixels));
    let images = [Image::<u8, 3>::new(&buffers[0], 2, 1)?, Image::new(&buffers[1], 2, 1)?];
    assert_eq!(find(place, images, SEARCHES[0], 1)?[0].score, 0.0);
    assert_eq!(find(place, images, SEARCHES[1], 1)?[0].score, 606.0);

    // This template's channels are ±2, ±1 and ±2.
    let other = place.put(&[0u8, 3, 20, 4, 5, 24]);
    let found = find(place, [images[0], Image::new(&other, 2, 1)?], SEARCHES[0], 1)?;
    assert_near(found[0].score.into(), 4.0 / 45f64.sqrt(), 5e-7);
    Ok(())
}

pub fn flat_windows_and_templates(place: &Place) -> Result<()> {
    let (buffer, falling) =
        (place.put(&[0.3f32, 0.3, 0.3, 0.3, 0.9]), place.put(&[2f32, 2.0, 1.0]));
    let source = Image::<f32>::new(&buffer, 5, 1)?;
    let found = find(place, [source, Image::new(&falling, 3, 1)?], SEARCHES[0], 2)?;
    assert_eq!(places(&found), [[2, 0], [-1, -1]]);
    assert_near(found[0].score.into(), -1.0, 2e-5);

    let flat = [source, source.roi(0, 0, 3, 1)?];
    assert_eq!(places(&find(place, flat, SEARCHES[0], 1)?), [[-1, -1]]);
    assert_eq!(places(&find(place, flat, SEARCHES[1], 3)?), [[0, 0], [1, 0], [2, 0]]);
    Ok(())
}

pub fn fractions_of_a_pixel(place: &Place) -> Result<()> {
    let blob = |[width, height]: [usize; 2], [x, y]: [f32; 2]| {
        let square =
            |at: usize| ((at % width) as f32 - x).powi(2) + ((at / width) as f32 - y).powi(2);
        place.put(&(0..width * height).map(|at| (-square(at) / 30.0).exp()).collect::<Vec<_>>())
    };
    let (source, template) = (blob([WIDTH, HEIGHT], [50.3, 29.6]), blob([21, 21], [10.0, 10.0]));
    let images = [Image::<f32>::new(&source, WIDTH, HEIGHT)?, Image::new(&template, 21, 21)?];
    for search in SEARCHES {
        let found = find(place, images, search, 1)?[0];
        assert_eq!([found.x, found.y], [40, 20]);
        assert!((found.subpixel_x - 40.3).hypot(found.subpixel_y - 19.6) < 0.01, "{found:?}");
    }
    Ok(())
}

pub fn bad_arguments(place: &Place) -> Result<()> {
    let (buffer, search) = (place.put(&random::<u8>(20_000, 2)), SEARCHES[0]);
    let (source, long) = (Image::<u8>::new(&buffer, 8, 6)?, Image::from(&buffer));
    let template = source.roi(0, 0, 3, 3)?;
    refused(find(place, [template, source], search, 1), InvalidArgument, "must fit");
    refused(find(place, [long, long], search, 1), InvalidArgument, "16,384");
    refused(find(place, [source, template], search.threshold(f32::NAN), 1), InvalidArgument, "NaN");
    refused(rnpp::find_template(source, template, search, &mut []), InvalidArgument, "0 matches");
    let four = Image::<u8, 4>::new(&buffer, 8, 6)?;
    refused(find(place, [four, four], search, 1), Unsupported, "4-channel 8u");
    Ok(())
}
