//! Histograms, integrals, template matching, quality metrics and radial profiles.

use crate::{Number, Place, assert_near, random};
use rnpp::{Border, Image, ImageMut, Result, Ring, Score};

const WIDTH: usize = 90;
const HEIGHT: usize = 40;

pub fn histograms(place: &Place) -> Result<()> {
    fn even<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let values = random::<T>(WIDTH * HEIGHT * C, 1);
        let (buffer, mut counts) = (place.put(&values), place.put(&vec![9; 7 * C]));
        // Seven bins do not divide the range.
        rnpp::histogram(Image::<T, C>::new(&buffer, WIDTH, HEIGHT)?, 10..110, &mut counts)?;
        let mut right = vec![0; 7 * C];
        for (at, value) in values.iter().map(|it| it.wide() as usize).enumerate() {
            if (10..110).contains(&value) {
                right[at % C * 7 + (value - 10) * 7 / 100] += 1;
            }
        }
        assert_eq!(counts.values(), right);
        Ok(())
    }
    fn between<T: Number, L: Number>(place: &Place) -> Result<()> {
        let values = place.put(&[1.0, 2.0, 4.0, 5.0, 29.0, 30.0].map(T::of));
        let mut counts = place.put(&[9; 2]);
        rnpp::histogram_with_edges(&values, &place.put(&[2.0, 5.0, 30.0].map(L::of)), &mut counts)?;
        assert_eq!(counts.values(), [2, 2]);
        Ok(())
    }
    even::<u8, 1>(place).and(even::<u8, 3>(place)).and(even::<u8, 4>(place))?;
    even::<u16, 1>(place).and(even::<i16, 3>(place)).and(even::<u16, 4>(place))?;
    between::<u8, i32>(place).and(between::<i16, i32>(place)).and(between::<f32, f32>(place))
}

pub fn integrals(place: &Place) -> Result<()> {
    fn check<S: Number, Q: Number, R: Number>(place: &Place) -> Result<()> {
        let (values, [across, down]) = (random::<u8>(WIDTH * HEIGHT, 2), [WIDTH + 1, HEIGHT + 1]);
        let sum = |[x, y, width, height]: [usize; 4], power| -> f64 {
            let rows = values.chunks(WIDTH).skip(y).take(height);
            rows.flat_map(|row| &row[x..x + width]).map(|it| it.wide().powi(power)).sum()
        };
        let buffer = place.put(&values);
        let source = Image::new(&buffer, WIDTH, HEIGHT)?;
        let [mut alone, mut sums] = [3, 4].map(|seed| place.put(&random::<S>(across * down, seed)));
        let mut squares = place.put(&random::<Q>(across * down, 5));
        rnpp::integral(source, ImageMut::new(&mut alone, across, down)?)?;
        let outputs =
            (ImageMut::new(&mut sums, across, down)?, ImageMut::new(&mut squares, across, down)?);
        rnpp::integral_with_squares(source, outputs.0, outputs.1)?;
        assert_eq!(alone.values(), sums.values());
        for (at, (first, second)) in sums.values().into_iter().zip(squares.values()).enumerate() {
            let corner = [0, 0, at % across, at / across];
            assert_eq!([first.wide(), second.wide()], [sum(corner, 1), sum(corner, 2)]);
        }

        let (width, height) = (across - 5, down - 3);
        let mut deviations = place.put(&random::<R>(width * height, 6));
        let output = ImageMut::new(&mut deviations, width, height)?;
        let tables = (Image::new(&sums, across, down)?, Image::new(&squares, across, down)?);
        rnpp::window_std_dev(tables.0, tables.1, 5, 3, output)?;
        for (at, got) in deviations.values().into_iter().enumerate() {
            let [mean, of_squares] =
                [1, 2].map(|power| sum([at % width, at / width, 5, 3], power) / 15.0);
            let error = (got.wide() - (of_squares - mean * mean).sqrt()).abs();
            assert!(error <= if R::IS_FLOAT { 1e-3 } else { 1.0 }, "{got:?} is off by {error}");
        }
        Ok(())
    }
    check::<i32, f64, f32>(place)
        .and(check::<f32, f64, f32>(place))
        .and(check::<i32, i32, i32>(place))
}

/// The greatest sum is just below 2^31, and then just above it.
pub fn white_integrals(place: &Place) -> Result<()> {
    for (width, height) in [(2902, 2901), (2902, 2902)] {
        let source = place.put(&vec![255u8; width * height]);
        let mut sums = place.put(&vec![0f32; (width + 1) * (height + 1)]);
        let output = ImageMut::new(&mut sums, width + 1, height + 1)?;
        rnpp::integral(Image::new(&source, width, height)?, output)?;
        assert_eq!(sums.values().last(), Some(&((255 * width * height) as f32)));
    }
    Ok(())
}

pub fn matches(place: &Place) -> Result<()> {
    fn check<T: Number, S: Number, const C: usize>(place: &Place, score: Score) -> Result<()> {
        let buffer = place.put(&random::<T>(WIDTH * HEIGHT * C, 7));
        let source = Image::<T, C>::new(&buffer, WIDTH, HEIGHT)?;
        let template = source.roi(30, 20, 7, 5)?;
        for (border, [width, height], [x, y]) in [
            (Border::Valid, [WIDTH - 6, HEIGHT - 4], [30, 20]),
            (Border::Same, [WIDTH, HEIGHT], [33, 22]),
            (Border::Full, [WIDTH + 6, HEIGHT + 4], [36, 24]),
        ] {
            let mut scores = place.put(&random::<S>(width * height * C, 8));
            let output = ImageMut::new(&mut scores, width, height)?;
            rnpp::match_template(source, template, score, border, output)?;
            let best = if score == Score::NormalizedSquaredDistance { 0.0 } else { 1.0 };
            for (at, got) in scores.values().into_iter().enumerate() {
                assert_eq!((got.wide() - best).abs() < 1e-5, at / C == y * width + x, "{got:?}");
            }
        }
        Ok(())
    }
    for score in [Score::NormalizedCorrelation, Score::CorrelationCoefficient] {
        check::<u8, f32, 1>(place, score).and(check::<f64, f64, 3>(place, score))?;
    }
    check::<u16, f32, 4>(place, Score::NormalizedSquaredDistance)?;
    check::<i8, f32, 3>(place, Score::NormalizedSquaredDistance)?;

    let (buffer, mut scores) = (place.put(&[1f32, 2.0, 3.0]), place.put(&[0f32; 2]));
    let (source, output) = (Image::from(&buffer), ImageMut::new(&mut scores, 2, 1)?);
    rnpp::match_template(
        source,
        source.roi(1, 0, 2, 1)?,
        Score::Correlation,
        Border::Valid,
        output,
    )?;
    assert_eq!(scores.values(), [8.0, 13.0]);
    Ok(())
}

pub fn qualities(place: &Place) -> Result<()> {
    // The second image differs from the first by 0, 2 and 8 in the three channels.
    let first = random::<u8>(WIDTH * HEIGHT * 3, 9);
    let second: Vec<_> = first.iter().zip([0, 2, 8].iter().cycle()).map(|(a, b)| a + b).collect();
    let buffers = [&first, &second].map(|values| place.put(values));
    let [a, b] = buffers.each_ref().map(|it| Image::<u8, 3>::new(it, WIDTH, HEIGHT).unwrap());
    assert_eq!(rnpp::mse(a, b).get()?, [0.0, 4.0, 64.0]);
    assert_near(
        rnpp::psnr(a, b, 255.0).get()?[1].into(),
        10.0 * (255.0f64 * 255.0 / 4.0).log10(),
        1e-6,
    );

    let on_host = [&first, &second].map(|it| Image::<u8, 3>::new(it, WIDTH, HEIGHT).unwrap());
    let mut written = place.put(&[0.0; 3]);
    rnpp::npp_ms_ssim(a, b).write(&mut written)?;
    for (got, right) in [
        (rnpp::npp_ssim(a, b).get()?.into(), rnpp::npp_ssim(on_host[0], on_host[1]).get()?),
        (written.values(), rnpp::npp_ms_ssim(on_host[0], on_host[1]).get()?),
    ] {
        assert_near(got[0].into(), 1.0, 1e-6);
        assert!(got[0] > got[1] && got[1] > got[2] && got[2] > 0.9, "{got:?}");
        got.iter().zip(right).for_each(|(&got, right)| assert_near(got.into(), right.into(), 1e-4));
    }
    Ok(())
}

pub fn profile(place: &Place) -> Result<()> {
    let mut values = vec![3.0; WIDTH * HEIGHT];
    values[20 * WIDTH + 50] = 8.0;
    let (buffer, mut rings) = (place.put(&values), place.put(&[Ring::default(); 6]));
    rnpp::radial_profile(Image::new(&buffer, WIDTH, HEIGHT)?, 50.0, 20.0, &mut rings)?;
    let rings = rings.values();
    assert_eq!((rings[0].mean, rings[5].mean, rings[5].std_dev), (8.0, 3.0, 0.0));
    assert!(rings[5].pixels > rings[1].pixels);
    Ok(())
}
