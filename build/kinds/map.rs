//! Exports and kernels.

use super::Kind;

pub fn generate() -> Kind {
    Kind::default()
}
