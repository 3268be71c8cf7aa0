//! The reductions, for each type and number of channels that their documentation lists.

use crate::{Buffer, Number, Place, assert_near, random};
use rnpp::{Image, Norm, Result};

const WIDTH: usize = 301;
const HEIGHT: usize = 47;

/// A ROI within a padded image, and the values of each of its channels.
struct Scene<T, const C: usize> {
    buffer: Buffer<T>,
    channels: [Vec<f64>; C],
}

impl<T: Number, const C: usize> Scene<T, C> {
    const STRIDE: usize = (WIDTH + 8) * C;

    fn new(place: &Place, seed: u64) -> Self {
        let all = random::<T>(Self::STRIDE * (HEIGHT + 2), seed);
        let at = |pixel: usize| (pixel / WIDTH + 1) * Self::STRIDE + (pixel % WIDTH + 3) * C;
        let channel =
            |c: usize| (0..WIDTH * HEIGHT).map(|pixel| all[at(pixel) + c].wide()).collect();
        Scene { channels: std::array::from_fn(channel), buffer: place.put(&all) }
    }

    fn image(&self) -> Image<'_, T, C> {
        let whole = Image::with_stride(&self.buffer, WIDTH + 5, HEIGHT + 2, Self::STRIDE);
        whole.unwrap().roi(3, 1, WIDTH, HEIGHT).unwrap()
    }
}

macro_rules! each {
    ($check:ident($place:expr), $types:tt, [$($channels:literal),*]) => {
        $(each!($check($place), $types, $channels);)*
    };
    ($check:ident($place:expr), [$($number:ty),*], $channels:literal) => {
        $($check::<$number, $channels>($place)?;)*
    };
}

fn ends(values: &[f64]) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap())
}

fn norms(values: &[f64]) -> [(Norm, f64); 3] {
    let sizes = || values.iter().map(|value| value.abs());
    [
        (Norm::L1, sizes().sum()),
        (Norm::L2, sizes().map(|size| size * size).sum::<f64>().sqrt()),
        (Norm::Inf, sizes().fold(0.0, f64::max)),
    ]
}

pub fn extremes(place: &Place) -> Result<()> {
    fn values<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let scene = Scene::<T, C>::new(place, 1);
        // Few pixels, so that the channels' extremes differ.
        let image = scene.image().roi(0, 0, 5, 1)?;
        let (got, mut written) = (rnpp::min_max(image).get()?, place.put(&vec![T::of(0.0); 2 * C]));
        for (c, values) in scene.channels.iter().enumerate() {
            assert_eq!(got.map(|end| end[c].wide()), ends(&values[..5]));
        }
        rnpp::min_max(image).write(&mut written)?;
        assert_eq!(written.values(), got.concat());
        let whole = rnpp::min_max(scene.image()).get()?;
        assert_eq!(whole.map(|end| end[0].wide()), ends(&scene.channels[0]));
        Ok(())
    }
    fn places<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let scene = Scene::<T, C>::new(place, 2);
        let found = [rnpp::arg_min(scene.image()).get()?, rnpp::arg_max(scene.image()).get()?];
        for (c, values) in scene.channels.iter().enumerate() {
            let first = ends(values).map(|end| values.iter().position(|&it| it == end).unwrap());
            assert_eq!(found.map(|[x, y]| y[c] as usize * WIDTH + x[c] as usize), first);
        }
        Ok(())
    }
    each!(values(place), [u8, u16, i16, f32], [1, 3, 4]);
    each!(values(place), [u32, i32, f64], 1);
    each!(places(place), [u8, u16, i16, f32], [1, 3, 4]);
    Ok(())
}

pub fn sums_and_norms(place: &Place) -> Result<()> {
    fn check<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let (a, b) = (Scene::<T, C>::new(place, 3), Scene::<T, C>::new(place, 4));
        for (c, (first, second)) in a.channels.iter().zip(&b.channels).enumerate() {
            let sum: f64 = first.iter().sum();
            assert_eq!(rnpp::sum(a.image()).get()?[c], sum);
            assert_near(rnpp::mean(a.image()).get()?[c], sum / first.len() as f64, 1e-6);
            for (norm, right) in norms(first) {
                assert_near(rnpp::norm(a.image(), norm).get()?[c], right, 1e-6);
            }
            let difference: Vec<_> = first.iter().zip(second).map(|(a, b)| a - b).collect();
            for ((norm, right), (_, of_second)) in norms(&difference).into_iter().zip(norms(second))
            {
                assert_near(rnpp::distance(a.image(), b.image(), norm).get()?[c], right, 1e-6);
                if size_of::<T>() < 8 {
                    let relative = rnpp::relative_distance(a.image(), b.image(), norm).get()?;
                    assert_near(relative[c], right / of_second, 1e-6);
                }
            }
        }
        Ok(())
    }
    each!(check(place), [u8, u16, i16, f32], [1, 3, 4]);
    each!(check(place), [f64], 1);
    Ok(())
}

pub fn masks_and_deviations(place: &Place) -> Result<()> {
    fn moments(values: &[f64]) -> [f64; 2] {
        let mean = |sum: f64| sum / values.len() as f64;
        let centre = mean(values.iter().sum());
        [centre, mean(values.iter().map(|value| (value - centre).powi(2)).sum()).sqrt()]
    }
    fn check<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let scene = Scene::<T, C>::new(place, 5);
        let bytes: Vec<u8> = random::<u8>(WIDTH * HEIGHT, 6).iter().map(|byte| byte % 3).collect();
        let buffer = place.put(&bytes);
        let (image, mask) = (scene.image(), Image::<u8>::new(&buffer, WIDTH, HEIGHT)?);
        for (c, all) in scene.channels.iter().enumerate() {
            let kept: Vec<_> =
                all.iter().zip(&bytes).filter(|it| *it.1 != 0).map(|it| *it.0).collect();
            let whole = rnpp::mean_std_dev(image).get()?;
            let masked = rnpp::mean_std_dev(image).masked(mask).get()?;
            for index in 0..2 {
                assert_near(whole[index][c], moments(all)[index], 1e-6);
                assert_near(masked[index][c], moments(&kept)[index], 1e-6);
            }
            assert_near(rnpp::mean(image).masked(mask).get()?[c], moments(&kept)[0], 1e-6);
            for (norm, right) in norms(&kept) {
                assert_near(rnpp::norm(image, norm).masked(mask).get()?[c], right, 1e-6);
            }
        }
        Ok(())
    }
    each!(check(place), [u8, i8, u16, f32], [1, 3]);
    Ok(())
}

pub fn dots_and_counts(place: &Place) -> Result<()> {
    fn dot<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let (a, b) = (Scene::<T, C>::new(place, 7), Scene::<T, C>::new(place, 8));
        for (c, got) in rnpp::dot(a.image(), b.image()).get()?.into_iter().enumerate() {
            assert_near(
                got,
                a.channels[c].iter().zip(&b.channels[c]).map(|(a, b)| a * b).sum(),
                1e-6,
            );
        }
        Ok(())
    }
    fn count<T: Number, const C: usize>(place: &Place) -> Result<()> {
        let scene = Scene::<T, C>::new(place, 9);
        let lower = std::array::from_fn(|c| T::of(10.0 + 20.0 * c as f64));
        let got = rnpp::count_in_range(scene.image(), lower, [T::of(90.0); C]).get()?;
        for (c, values) in scene.channels.iter().enumerate() {
            let inside = values.iter().filter(|&&value| (lower[c].wide()..=90.0).contains(&value));
            assert_eq!(got[c] as usize, inside.count());
        }
        Ok(())
    }
    each!(dot(place), [u8, i8, u16, i16, u32, i32, f32], [1, 3, 4]);
    each!(dot(place), [f64], 1);
    each!(count(place), [u8, f32], [1, 3]);
    Ok(())
}

pub fn relative_errors_logarithms_and_quality(place: &Place) -> Result<()> {
    fn check<T: Number>(place: &Place) -> Result<()> {
        let values = [1, 2].map(|seed| random::<T>(40 * 30, seed));
        let buffers = values.each_ref().map(|values| place.put(values));
        let [a, b] =
            [0, 1].map(|index| Image::<T>::new(&buffers[index], 40, 30)?.roi(1, 2, 37, 25));
        let (a, b, count) = (a?, b?, 37.0 * 25.0);
        let at =
            |index: usize| values.each_ref().map(|it| it[81 + index / 37 * 40 + index % 37].wide());
        let each =
            |term: &dyn Fn([f64; 2]) -> f64| (0..37 * 25).map(at).map(term).collect::<Vec<_>>();
        let mean = |term: &dyn Fn([f64; 2]) -> f64| each(term).iter().sum::<f64>() / count;
        let error = |[a, b]: [f64; 2]| (a - b).abs() / a.max(b);
        let most = each(&error).into_iter().fold(0.0, f64::max);
        assert_near(rnpp::max_relative_error(a, b).get()?[0], most, 1e-6);
        assert_near(rnpp::mean_relative_error(a, b).get()?[0], mean(&error), 1e-6);
        if T::IS_FLOAT {
            assert_near(rnpp::sum_ln(a).get()?[0], mean(&|[a, _]| a.ln()) * count, 1e-6);
        }
        if ["u8", "u16", "f32"].contains(&std::any::type_name::<T>()) {
            let (x, y) = (mean(&|[a, _]| a), mean(&|[_, b]| b));
            let variances = mean(&|[a, b]| (a - x).powi(2) + (b - y).powi(2));
            let right =
                4.0 * mean(&|[a, b]| (a - x) * (b - y)) * x * y / variances / (x * x + y * y);
            assert_near(rnpp::quality_index(a, b).get()?[0].into(), right, 1e-6);
        }
        Ok(())
    }
    let narrow = [check::<u8>, check::<i8>, check::<u16>, check::<i16>];
    let wide = [check::<u32>, check::<i32>, check::<i64>, check::<f32>, check::<f64>];
    narrow.iter().chain(&wide).try_for_each(|check| check(place))
}
