//! The definition of each operator.

use super::exact::Estimate;
use super::exact::Term::{self, Int, Real};
use rnpp_catalog::Statistic::{self, *};
use rnpp_catalog::{Domain, Reduction};
use rnpp_harness::number::{Number, range};
use rnpp_harness::reduction::Scalars;

/// A real part, and an imaginary one if the element is complex.
type Element = (Term, Option<Term>);

/// One element of each source, some number of times in a row.
#[derive(Clone, Copy)]
pub struct Sample {
    pub a: Element,
    pub b: Element,
    pub position: u64,
    pub times: u64,
}

/// The samples behind one result.
pub struct Channel<'a, I> {
    pub row: &'a Reduction,
    pub scalars: &'a Scalars,
    pub result: usize,
    pub width: u64,
    pub samples: I,
}

fn size((re, im): Element) -> Term {
    match im.map(|im| (re.real(), im.real())) {
        Some((re, im)) if re.is_nan() || im.is_nan() => Real(f64::NAN),
        Some((re, im)) => Real(re.hypot(im)),
        None => re.abs(),
    }
}

fn distance(Sample { a, b, .. }: Sample) -> Term {
    size((a.0 - b.0, a.1.zip(b.1).map(|(a, b)| a - b)))
}

fn relative_error(sample: Sample) -> Term {
    let error = distance(sample).real();
    Real(if error == 0.0 { 0.0 } else { error / size(sample.a).real().max(size(sample.b).real()) })
}

impl<I: Iterator<Item = Sample> + Clone> Channel<'_, I> {
    /// One output's value, in two parts if it is a pair.
    pub fn evaluate(&self, statistic: Statistic) -> Vec<Estimate> {
        let of_sum = |sum: Estimate| if statistic == Mean { sum.over(self.count()) } else { sum };
        let name = self.row.operator.name;
        vec![match name {
            "MinMax" | "MinIndx" | "MaxIndx" | "MinMaxIndx" | "AbsIndx" => {
                return self.extreme(statistic);
            }
            "DotProd" => return self.dot_product(),
            "Sum" if self.row.element().is_pair() => {
                return [self.sum(|s| s.a.0), self.sum(|s| s.a.1.unwrap_or(Int(0)))]
                    .map(of_sum)
                    .into();
            }
            "Sum" | "MaskedMean" => of_sum(self.sum(|s| s.a.0)),
            "SumLn" => {
                // Each factor of a product rounds, however small its logarithm.
                let sum = self.sum(|s| Real(s.a.0.real().ln()));
                Estimate { size: sum.size + self.count() as f64, ..sum }
            }
            "Moments" => self.moments(statistic),
            "QualityIndex" => self.quality(),
            "NormInf" | "NormL1" | "NormL2" => self.norm(statistic, |s| size(s.a)),
            "NormDiffInf" | "NormDiffL1" | "NormDiffL2" => self.norm(statistic, distance),
            "NormRelInf" | "NormRelL1" | "NormRelL2" => {
                let itself = if name.ends_with("L2") { Root } else { TotalOrZero };
                match [self.norm(itself, distance), self.norm(itself, |s| size(s.b))]
                    .map(|norm| norm.value.real())
                {
                    [0.0, 0.0] => Estimate::exact(Int(0)),
                    [above, 0.0] if above > 0.0 => {
                        Estimate::exact(Real(range(self.row.element()).1))
                    }
                    [above, below] => Estimate::rounded(above / below),
                }
            }
            "MaxRelative" => {
                Estimate::rounded(self.largest(relative_error).map_or(f64::NAN, Term::real))
            }
            "SumRelative" => {
                let mean = of_sum(self.sum(relative_error));
                // Ratios of bytes are summed in fixed point, so their errors do not shrink with them.
                Estimate {
                    size: mean.size.max(if self.row.element().bytes() == 1 { 0.25 } else { 0.0 }),
                    ..mean
                }
            }
            "CountInRange" | "CountBetween" => {
                let end =
                    |ends: [f64; 4]| Number::new(self.row.element(), ends[self.result]).value();
                let [lower, upper] = self.scalars.bounds.map(end);
                let inside = |x| {
                    if name == "CountBetween" {
                        lower < x && x < upper
                    } else {
                        lower <= x && x <= upper
                    }
                };
                self.sum(|s| Int(inside(s.a.0.real()).into()))
            }
            "ZeroCrossing" => self.zero_crossings(),
            other => panic!("the operator {other} has no model"),
        }]
    }

    fn count(&self) -> u64 {
        self.samples.clone().map(|sample| sample.times).sum()
    }

    fn sum(&self, term: impl Fn(Sample) -> Term) -> Estimate {
        Estimate::sum(self.samples.clone().map(|sample| (term(sample), sample.times)))
    }

    fn largest(&self, term: impl Fn(Sample) -> Term) -> Option<Term> {
        let numbers = self.samples.clone().map(term).filter(|term| !term.real().is_nan());
        numbers.max_by(|a, b| a.real().total_cmp(&b.real()))
    }

    fn norm(&self, statistic: Statistic, size: impl Fn(Sample) -> Term + Copy) -> Estimate {
        let name = self.row.operator.name;
        if name.ends_with("Inf") {
            let none = if statistic == TotalOrZero { 0.0 } else { f64::NAN };
            let largest = self.largest(size).unwrap_or(Real(none));
            return if self.row.element().is_pair() {
                Estimate::rounded(largest.real())
            } else {
                Estimate::exact(largest)
            };
        }
        let power =
            |sample| if name.ends_with("L2") { size(sample) * size(sample) } else { size(sample) };
        match statistic {
            Root if self.row.element().is_float() => {
                // In units of the largest, so that no square overflows.
                let unit = self
                    .largest(size)
                    .map(Term::real)
                    .filter(|unit| unit.is_finite() && *unit > 0.0)
                    .unwrap_or(1.0);
                Estimate::rounded(
                    unit * self.sum(|s| Real((size(s).real() / unit).powi(2))).value.real().sqrt(),
                )
            }
            Root => Estimate::rounded(self.sum(power).value.real().sqrt()),
            Mean => self.sum(power).over(self.count()),
            Psnr => Estimate::rounded(
                10.0 * (65025.0 / self.sum(power).over(self.count()).value.real()).log10(),
            ),
            _ => self.sum(power),
        }
    }

    fn dot_product(&self) -> Vec<Estimate> {
        let products = |parts: fn(Sample) -> [Option<Term>; 2]| {
            Estimate::sum(
                self.samples
                    .clone()
                    .flat_map(|s| parts(s).into_iter().flatten().map(move |term| (term, s.times))),
            )
        };
        let re = products(|Sample { a, b, .. }| {
            [Some(a.0 * b.0), a.1.zip(b.1).map(|(a, b)| Int(-1) * a * b)]
        });
        if !self.row.sources().any(|element| element.is_pair()) {
            return vec![re];
        }
        vec![re, products(|Sample { a, b, .. }| [b.1.map(|im| a.0 * im), a.1.map(|im| im * b.0)])]
    }

    /// In two passes.
    fn moments(&self, statistic: Statistic) -> Estimate {
        let count = self.count();
        let mean = self.sum(|s| s.a.0).over(count);
        // One pass loses up to `count` times the rounding where its first value is an outlier.
        let loosened = |estimate: Estimate| Estimate {
            size: estimate.size * (1.0 + count as f64 / 1000.0),
            ..estimate
        };
        if statistic == Mean {
            return loosened(mean);
        }
        let truncates = statistic == SampleStdDev
            && !self.row.element().is_float()
            && self.scalars.scale_factor >= 0;
        let centre = mean.value.real();
        let centre = if truncates { Int(centre.round_ties_even() as i128) } else { Real(centre) };
        let squares = self.sum(|s| (s.a.0 - centre) * (s.a.0 - centre));
        let drift = if truncates { 0.0 } else { self.sum(|s| s.a.0 - centre).value.real() };
        let spread = squares.value.real() - drift * drift / count.max(1) as f64;
        let deviation =
            (spread / (count.max(1) - u64::from(statistic == SampleStdDev)) as f64).sqrt();
        if self.largest(|s| size(s.a)).is_some_and(|most| (1e150..=f64::MAX).contains(&most.real()))
        {
            // The squares overflow, and nothing is promised.
            return Estimate { value: Real(deviation), size: f64::INFINITY };
        }
        loosened(Estimate::rounded(if truncates { deviation.floor() } else { deviation }))
    }

    fn quality(&self) -> Estimate {
        let [a, b] =
            [|s: Sample| s.a.0, |s: Sample| s.b.0].map(|value| self.sum(value).over(self.count()));
        let (mean_a, mean_b) = (a.value.real(), b.value.real());
        // From its first sample, a flat image has a mean of exactly 0.
        let first = self.samples.clone().next().map_or([0.0; 2], |s| [s.a.0.real(), s.b.0.real()]);
        let sum = |term: &dyn Fn(f64, f64) -> f64| {
            self.sum(|s| Real(term(s.a.0.real() - first[0], s.b.0.real() - first[1]))).value.real()
        };
        let count = self.count() as f64;
        let (offset_a, offset_b) = (sum(&|a, _| a) / count, sum(&|_, b| b) / count);
        let spread = sum(&|a, b| (a - offset_a).powi(2) + (b - offset_b).powi(2));
        let together = sum(&|a, b| (a - offset_a) * (b - offset_b));
        // Floats lose digits to a centre that is an outlier, and to means that cancel.
        let lost = if self.row.element().is_float() {
            1.0 + count / 1000.0 + a.size.hypot(b.size) / mean_a.hypot(mean_b)
        } else {
            1.0
        };
        let value =
            4.0 * together * mean_a * mean_b / (spread * (mean_a * mean_a + mean_b * mean_b));
        Estimate { value: Real(value), size: if value.is_nan() { 0.0 } else { lost } }
    }

    fn extreme(&self, statistic: Statistic) -> Vec<Estimate> {
        let (lowest, highest) = range(self.row.element());
        let least = matches!(statistic, Min | MinIndex | MinX | MinY | MinPoint);
        let absolute = self.row.operator.name == "AbsIndx";
        let value = |sample: &Sample| {
            if absolute { sample.a.0.real().abs().min(highest) } else { sample.a.0.real() }
        };
        let better = |next: &Sample, best: &Sample| {
            if least { value(next) < value(best) } else { value(next) > value(best) }
        };
        let numbers = self.samples.clone().filter(|sample| !value(sample).is_nan());
        let best = numbers.reduce(|best, next| if better(&next, &best) { next } else { best });

        let nowhere = match self.row.domain() {
            Domain::Image if !least => i32::MIN,
            _ if self.row.layout.is_masked() => i32::MAX,
            _ => 0,
        };
        let place = |part: &dyn Fn(u64) -> u64| {
            Int(best.map_or(nowhere.into(), |best| part(best.position).into()))
        };
        let (x, y) = (place(&|at| at % self.width), place(&|at| at / self.width));
        let terms = match statistic {
            MinIndex | MaxIndex | MinX | MaxX => vec![x],
            MinY | MaxY => vec![y],
            MinPoint | MaxPoint => vec![x, y],
            _ => vec![Real(best.map_or(if least { highest } else { lowest }, |best| value(&best)))],
        };
        terms.into_iter().map(Estimate::exact).collect()
    }

    fn zero_crossings(&self) -> Estimate {
        let signs = self
            .samples
            .clone()
            .map(|s| i8::from(s.a.0.real() > 0.0) - i8::from(s.a.0.real() < 0.0));
        let count = |(a, b): (i8, i8)| match self.scalars.crossing_type {
            0 => f64::from(a * b < 0),
            1 => f64::from((a < 0) != (b < 0)),
            _ => f64::from((a - b).abs()) / 2.0,
        };
        Estimate::exact(Real(signs.clone().zip(signs.skip(1)).map(count).sum()))
    }
}
