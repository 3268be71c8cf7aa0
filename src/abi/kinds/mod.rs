//! Each kind's argument checks. They go in NPP's order, since a call with several faults gets the
//! status of the first.

pub mod histogram;
mod integral;
mod map;
pub mod matching;
mod profile;
pub mod quality;
mod reduce;
