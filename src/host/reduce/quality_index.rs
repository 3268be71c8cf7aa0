//! Wang and Bovik's universal quality index, with each image as one window.

use super::monoids::Add;
use super::results::Value;
use super::{Operator, Sample, Total};
use crate::ops::reduce::Results;
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct QualityIndex<T>(PhantomData<T>);

/// Up to `$noise` times the sum of the squares, a spread is the rounding of the sums.
macro_rules! operators {
    ($($element:ty: $sum:ty, $wide:ty, $noise:expr;)*) => {$(
        impl Operator for QualityIndex<$element> {
            type A = $element;
            type B = $element;
            /// Twice the covariance is the two variances less that of the difference.
            type Partial = ((Add<$sum>, Add<$sum>), (Add<$sum>, Add<$sum>));

            fn lift(Sample { a, b, .. }: Sample<$element>) -> Self::Partial {
                let (a, b) = (<$sum>::from(a), <$sum>::from(b));
                ((Add(a), Add(b)), (Add(a * a + b * b), Add((a - b) * (a - b))))
            }

            fn evaluate(total: Total<Self>, _: Statistic, results: &Results) -> Value {
                let ((Add(a), Add(b)), (Add(squares), Add(differences))) = total;
                let count = results.count as $wide;
                let spread = count * squares - (a * a + b * b);
                let apart = count * differences - (a - b) * (a - b);
                if spread as f64 <= (count * squares) as f64 * $noise {
                    return f64::NAN.into();
                }
                let brightness = 2.0 * (a * b) as f64 / (a * a + b * b) as f64;
                ((spread - apart) as f64 / spread as f64 * brightness).into()
            }
        }
    )*};
}

operators! {
    u8: i64, i128, 0.0;
    u16: i64, i128, 0.0;
    f32: f64, f64, 2f64.powi(-42);
}
