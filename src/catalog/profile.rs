//! Rows.

use crate::Signature;

pub fn signatures() -> Vec<Signature> {
    Vec::new()
}
