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

pub use row::{Form, Operator, Output, Reduction};
pub use statistic::Statistic;

use crate::Signature;

pub fn signatures() -> Vec<Signature> {
    reductions().into_iter().flat_map(|row| [row.query_signature(), row.signature()]).collect()
}

/// Every reduction. Each has a size query.
pub fn reductions() -> Vec<Reduction> {
    [norm::rows(), extremes::rows(), sum::rows(), dot_product::rows(), count::rows(), error::rows()]
        .concat()
}
