//! What is timed.

use super::Timed;

pub fn functions() -> Vec<Timed> {
    Vec::new()
}
