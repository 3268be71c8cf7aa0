//! The metrics as the manual defines them, in doubles.

use rnpp_catalog::quality::Metric;

const EXPONENTS: [f64; 5] = [0.0448, 0.2856, 0.3001, 0.2363, 0.1333];
const C1: f64 = (0.01 * 255.0) * (0.01 * 255.0);
const C2: f64 = (0.03 * 255.0) * (0.03 * 255.0);

/// The 9/7 wavelet's low-pass filter.
const WAVELET: [f64; 9] =
    [0.026727, -0.016828, -0.078201, 0.266846, 0.602914, 0.266846, -0.078201, -0.016828, 0.026727];

#[derive(Clone)]
pub struct Image {
    pub width: usize,
    pub pixels: Vec<f64>,
}

impl Image {
    /// Filters each row, and turns the image over, so that two calls filter it both ways. For rows
    /// of a length, `places` gives the pixels under each result.
    fn pass(&self, weights: &[f64], places: impl Fn(isize) -> Vec<Vec<isize>>) -> Image {
        let mut pixels = Vec::new();
        for under in places(self.width as isize) {
            let filter = |row: &[f64]| {
                under.iter().zip(weights).map(|(&x, w)| w * row[x as usize]).sum::<f64>()
            };
            pixels.extend(self.pixels.chunks(self.width).map(filter));
        }
        Image { width: self.pixels.len() / self.width, pixels }
    }

    fn shrunk(&self, factor: isize, weights: &[f64]) -> Image {
        let taps = weights.len() as isize;
        let places = |side: isize| {
            let mirrored = |x: isize| if x < 0 { -1 - x } else { x.min(2 * side - 1 - x) };
            let under = |i| (0..taps).map(|tap| mirrored(i * factor + tap - taps / 2)).collect();
            (0..side / factor + side % 2).map(under).collect()
        };
        self.pass(weights, places).pass(weights, places)
    }

    /// The means under Gaussian windows at all pixels but those within `margin` of an edge.
    fn windowed(&self, margin: isize) -> Vec<f64> {
        let bell: Vec<_> =
            (-5..=5).map(|x| (-f64::from(x * x) / (2.0 * 1.5 * 1.5)).exp()).collect();
        let weights: Vec<_> = bell.iter().map(|weight| weight / bell.iter().sum::<f64>()).collect();
        let places = |side: isize| {
            let under = |centre: isize| (-5..=5).map(|x| (centre + x).clamp(0, side - 1)).collect();
            (margin..side - margin).map(under).collect()
        };
        self.pass(&weights, places).pass(&weights, places).pixels
    }

    fn times(&self, other: &Image) -> Image {
        let pixels = self.pixels.iter().zip(&other.pixels).map(|(a, b)| a * b).collect();
        Image { pixels, ..*self }
    }
}

struct Window {
    means: [f64; 2],
    variances: [f64; 2],
    covariance: f64,
}

impl Window {
    fn luminance(&self, constant: f64) -> f64 {
        let [a, b] = self.means;
        (2.0 * a * b + constant) / (a * a + b * b + constant)
    }

    fn contrast_and_structure(&self) -> f64 {
        (2.0 * self.covariance.abs() + C2) / (self.variances[0] + self.variances[1] + C2)
    }

    fn deviations(&self) -> f64 {
        (self.variances[0] * self.variances[1]).sqrt()
    }
}

fn windows([a, b]: &[Image; 2], margin: isize) -> Vec<Window> {
    let moments = [a, b, &a.times(a), &b.times(b), &a.times(b)].map(|it| it.windowed(margin));
    let window = |index: usize| {
        let [a, b, aa, bb, ab] = moments.each_ref().map(|moment| moment[index]);
        Window { means: [a, b], variances: [aa - a * a, bb - b * b], covariance: ab - a * b }
    };
    (0..moments[0].len()).map(window).collect()
}

fn mean<T>(items: &[T], term: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(term).sum::<f64>() / items.len() as f64
}

/// What the images at their full size contribute to WMS-SSIM.
pub fn finest_factor(images: &[Image; 2]) -> f64 {
    mean(&windows(images, 0), |it| it.contrast_and_structure().powf(EXPONENTS[0]))
}

pub fn score(metric: Metric, mut images: [Image; 2]) -> f64 {
    let [a, b] = &images;
    let squared_error = || {
        let errors: Vec<_> = a.pixels.iter().zip(&b.pixels).map(|(a, b)| a - b).collect();
        mean(&errors, |error| error * error)
    };
    match metric {
        Metric::Mse => squared_error(),
        Metric::Psnr => 20.0 * 255f64.log10() - 10.0 * squared_error().log10(),
        Metric::Ssim => {
            let factor = (a.width.min(a.pixels.len() / a.width) as f64 / 256.0).round();
            if factor > 1.0 {
                images = images
                    .map(|it| it.shrunk(factor as isize, &vec![1.0 / factor; factor as usize]));
            }
            mean(&windows(&images, 0), |it| it.luminance(C1) * it.contrast_and_structure())
        }
        Metric::MsSsim if a.pixels == b.pixels => 1.0,
        Metric::MsSsim | Metric::WmsSsim => {
            let mut product = 1.0;
            for (scale, exponent) in EXPONENTS.into_iter().enumerate() {
                let luminance = |it: &Window, c| if scale == 4 { it.luminance(c) } else { 1.0 };
                if metric == Metric::WmsSsim {
                    let term = |it: &Window| luminance(it, C1) * it.contrast_and_structure();
                    product *= mean(&windows(&images, 0), |it| term(it).powf(exponent));
                    images = images.map(|image| image.shrunk(2, &[0.5; 2]));
                } else {
                    let all = windows(&images, 5);
                    let contrast =
                        |it: &Window| 2.0 * it.deviations() / (it.variances[0] + it.variances[1]);
                    let structure = mean(&all, |it| it.covariance / it.deviations()).abs();
                    let luminance = mean(&all, |it| luminance(it, 0.0));
                    product *= (luminance * mean(&all, contrast) * structure).powf(exponent);
                    images = images.map(|image| image.shrunk(2, &WAVELET));
                }
            }
            product
        }
    }
}
