//! Reductions, with a file for each group of families.

mod count;
mod dot_product;
mod error;
mod extremes;
mod family;
mod norm;
mod row;
mod statistic;
mod sum;

pub use row::{Domain, Operator, Output, Param, Reduction, Role};
pub use statistic::Statistic;

/// Every reduction. Each has a size query.
pub fn reductions() -> Vec<Reduction> {
    [norm::rows(), extremes::rows(), sum::rows(), dot_product::rows(), count::rows(), error::rows()]
        .concat()
}
