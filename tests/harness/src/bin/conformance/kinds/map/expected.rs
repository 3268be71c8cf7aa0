//! The values that are right for one result.

use rnpp_catalog::Type;
pub use rnpp_catalog::number::ulp;
use rnpp_harness::number::Number;

pub struct Expected {
    pub best: Number,
    /// The least and the greatest that will do. Without them anything will.
    range: Option<[Number; 2]>,
}

impl Expected {
    pub fn exactly(best: Number) -> Expected {
        Expected::between(best, [best, best])
    }

    pub fn between(best: Number, range: [Number; 2]) -> Expected {
        Expected { best, range: Some(range) }
    }

    /// A float within `slack` of `value`.
    pub fn near(part: Type, value: f64, slack: f64) -> Expected {
        let slack = if value.is_finite() { slack } else { 0.0 };
        let range = [value - slack, value + slack].map(|end| Number::new(part, end));
        Expected::between(Number::new(part, value), range)
    }

    pub fn unspecified(part: Type) -> Expected {
        Expected { best: Number::new(part, f64::NAN), range: None }
    }

    pub fn admits(&self, got: Number) -> bool {
        match (got, self.range) {
            (_, None) => true,
            (Number::Int(got), Some([Number::Int(a), Number::Int(b)])) => {
                (a.min(b)..=a.max(b)).contains(&got)
            }
            (_, Some([low, high])) => {
                got.is_near(self.best, 0.0) || (low.value()..=high.value()).contains(&got.value())
            }
        }
    }
}

/// `value` times 2^-scale.
pub fn scaled(value: f64, scale: i32) -> f64 {
    let scale = scale.clamp(-2000, 2000);
    value * 2f64.powi(-scale / 2) * 2f64.powi(scale / 2 - scale)
}
