//! Jobs: calls whose arguments have been checked, in the form that both backends take.
//!
//! A job holds addresses, not references, since they may be device addresses. Whoever runs one must
//! know that its memory belongs to that backend.

pub mod fidelity;
pub mod find;
pub mod histogram;
pub mod integral;
pub mod map;
pub mod matching;
pub mod profile;
pub mod quality;
pub mod reduce;
pub mod regions;
mod view;

pub use view::{Image, Signal, Sources, join_rows};
