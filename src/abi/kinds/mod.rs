//! The argument checks of each kind of function. They run in the same order as NPP's, because a
//! call with several bad arguments returns the status of the first check that fails.

pub mod fidelity;
pub mod find;
pub mod histogram;
mod integral;
mod map;
pub mod matching;
mod profile;
pub mod quality;
mod reduce;
pub mod regions;
