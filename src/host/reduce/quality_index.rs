//! Wang and Bovik's universal quality index, with each image as one window.
//!
//! The covariance comes from three variances: `2 cov(a, b) = var(a) + var(b) - var(a - b)`.

use super::moments::Centred;
use super::monoids::Add;
use super::results::Value;
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct QualityIndex<T>(PhantomData<T>);

macro_rules! of_integers {
    ($($element:ty),*) => {$(
        impl Operator for QualityIndex<$element> {
            type A = $element;
            type B = $element;
            type Partial = ((Add<i64>, Add<i64>), (Add<i64>, Add<i64>));

            fn lift(Sample { a, b, .. }: Sample<$element>) -> Self::Partial {
                let (a, b) = (i64::from(a), i64::from(b));
                ((Add(a), Add(b)), (Add(a * a + b * b), Add((a - b) * (a - b))))
            }

            fn evaluate(total: Total<Self>, _: Statistic, results: &Results) -> Value {
                let ((Add(a), Add(b)), (Add(squares), Add(differences))) = total;
                let count = i128::from(results.count);
                let spread = count * squares - (a * a + b * b);
                let apart = count * differences - (a - b) * (a - b);
                let brightness = 2.0 * (a * b) as f64 / (a * a + b * b) as f64;
                ((spread - apart) as f64 / spread as f64 * brightness).into()
            }
        }
    )*};
}

of_integers!(u8, u16);

impl Operator for QualityIndex<f32> {
    type A = f32;
    type B = f32;
    type Partial = ((Centred, Centred), Centred);

    fn lift(Sample { a, b, .. }: Sample<f32>) -> Self::Partial {
        let (a, b) = (f64::from(a), f64::from(b));
        ((Centred::of(a), Centred::of(b)), Centred::of(a - b))
    }

    fn evaluate(((a, b), difference): Total<Self>, _: Statistic, _: &Results) -> Value {
        let spread = a.spread() + b.spread();
        // If either image is constant, the covariance is exactly 0, but rounding errors in the
        // differences could make the formula give another value.
        let has_flat = a.spread() == 0.0 || b.spread() == 0.0;
        let together = if has_flat { 0.0 } else { spread - difference.spread() };
        let [a, b] = [a, b].map(|image| image.evaluate(Statistic::Mean));
        (together / spread * (2.0 * a * b / (a * a + b * b))).into()
    }
}
