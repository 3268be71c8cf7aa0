//! The definitions of template matching, window by window.

use rnpp_catalog::Type;
use rnpp_catalog::matching::{Border, Matching, Measure};
use rnpp_harness::call::{Buffer, Case, Values};

/// A case's inputs as numbers.
pub struct Model<'a> {
    pub row: &'a Matching,
    pub scale_factor: i32,
    pub template_size: [usize; 2],
    pub source_is_finite: bool,
    source_size: [usize; 2],
    scores: &'a Buffer,
    source: Vec<f64>,
    template: Vec<f64>,
}

/// What one score is made from.
pub struct Window {
    pub source: Vec<f64>,
    pub template: Vec<f64>,
    /// Whether it reaches outside the source.
    pub at_border: bool,
}

pub fn is_flat(values: &[f64]) -> bool {
    values.iter().all(|&value| value == values[0])
}

impl<'a> Model<'a> {
    pub fn new(row: &'a Matching, case: &'a Case) -> Model<'a> {
        let [source, template, scores] = ["pSrc", "pTpl", "pDst"].map(|name| case.buffer(name));
        let samples = source.values().reals();
        Model {
            row,
            scale_factor: case.int("nScaleFactor"),
            template_size: [template.width, template.height],
            source_is_finite: samples.iter().all(|value| value.is_finite()),
            source_size: [source.width, source.height],
            scores,
            source: samples,
            template: template.values().reals(),
        }
    }

    /// The window of the output's sample `index`. Alpha has none.
    pub fn window(&self, index: usize) -> Option<Window> {
        let channels = self.row.layout.channels();
        let (pixel, channel) = (index / channels, index % channels);
        let ([width, height], place) =
            (self.template_size, [pixel % self.scores.width, pixel / self.scores.width]);
        // Where a place in the template lies in the source.
        let moved = |axis: usize, offset: usize| {
            let side = self.template_size[axis];
            let anchor = match self.row.border {
                Border::Full => side - 1,
                Border::Same => side / 2,
                Border::Valid => 0,
            };
            (place[axis] + offset).checked_sub(anchor).filter(|&at| at < self.source_size[axis])
        };
        let mut window = Window { source: Vec::new(), template: Vec::new(), at_border: false };
        for tap in 0..width * height {
            let inside = moved(0, tap % width).zip(moved(1, tap / width));
            let sample = |(x, y)| self.source[(y * self.source_size[0] + x) * channels + channel];
            window.source.push(inside.map_or(0.0, |at: (usize, usize)| sample(at)));
            window.template.push(self.template[tap * channels + channel]);
            window.at_border |= inside.is_none();
        }
        (channel < self.row.layout.results()).then_some(window)
    }

    pub fn greatest(&self) -> f64 {
        if self.row.score == Type::F64 { f64::MAX } else { f32::MAX.into() }
    }

    /// Whether NPP's floats hold every partial sum of these equal values.
    pub fn sums_exactly(&self, flat: &[f64]) -> bool {
        let digits = if self.row.score == Type::F64 { 53 } else { 24 };
        flat[0].fract() == 0.0 && flat[0].abs() * flat.len() as f64 <= 2f64.powi(digits)
    }

    /// The score before it takes the output's type.
    pub fn score(&self, Window { source, template, .. }: &Window) -> f64 {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let energy = |a: &[f64], b: &[f64]| (dot(a, a) * dot(b, b)).sqrt();
        let centred = |values: &[f64]| {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            values.iter().map(|value| value - mean).collect::<Vec<_>>()
        };
        match self.row.measure {
            Measure::Products => dot(source, template),
            Measure::Correlation => dot(source, template) / energy(source, template),
            Measure::Distance => {
                let gaps: Vec<_> = source.iter().zip(template).map(|(a, b)| a - b).collect();
                dot(&gaps, &gaps) / energy(source, template)
            }
            Measure::Coefficient if source.iter().any(|value| !value.is_finite()) => f64::NAN,
            Measure::Coefficient if is_flat(template) => self.greatest(),
            Measure::Coefficient if is_flat(source) => {
                let (level, area) = (source[0], source.len());
                let exact_mean = if self.row.advanced && self.row.score == Type::F32 {
                    (level as f32 * area as f32) * (1.0 / area as f32) == level as f32
                } else {
                    level == 0.0 || area.is_power_of_two()
                };
                if exact_mean && self.sums_exactly(source) { self.greatest() } else { 0.0 }
            }
            Measure::Coefficient => {
                let (source, template) = (centred(source), centred(template));
                dot(&source, &template) / energy(&source, &template)
            }
        }
    }

    /// A score as a byte. Unless it is scaled up, it is first cut to a whole number.
    pub fn byte(&self, score: f64) -> f64 {
        let scale = 2f64.powi(-self.scale_factor.clamp(-100, 100));
        let kept = if scale > 1.0 { score } else { (score * (1.0 + 0.5f64.powi(20))).trunc() };
        f64::from((kept * scale).round_ties_even() as u8)
    }

    /// The whole output, unless that would be slow.
    pub fn output(&self) -> Option<Values> {
        let mut output = self.scores.values();
        let size = self.row.score.bytes();
        if output.bytes.len() / size * self.template_size.iter().product::<usize>() > 1 << 20 {
            return None;
        }
        for (index, sample) in output.bytes.chunks_mut(size).enumerate() {
            self.write(index, sample);
        }
        Some(output)
    }

    /// Writes the bytes of the output's sample at `index`, unless that is an alpha channel.
    pub fn write(&self, index: usize, sample: &mut [u8]) {
        let Some(window) = self.window(index) else { return };
        let score = self.score(&window);
        let value = if self.row.is_scaled() { self.byte(score) } else { score };
        sample.copy_from_slice(&Values::of_reals(self.row.score, &[value]).bytes);
    }
}
