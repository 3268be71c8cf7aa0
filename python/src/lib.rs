//! `rnpp._native`: the Rust API on arrays that arrive through DLPack.
//!
//! The Python files of the package check the arguments and give the results their shapes. This module
//! finds where an array's elements are, gets the stream and memory from the array's library, and
//! picks the operation for the elements' type.

mod call;
mod cuda;
mod dlpack;
mod failure;
mod layout;
mod library;
mod operations;
mod view;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::call::Call;
    #[pymodule_export]
    use crate::cuda::{Event, upload};
    #[pymodule_export]
    use crate::layout::Layout;
    #[pymodule_export]
    use crate::library::Library;
    #[pymodule_export]
    use crate::operations::{
        elementwise, even_histogram, find_template, histogram, integral, match_template, min_max,
        norm, psnr, ssim, statistics,
    };
    #[pymodule_export]
    use crate::view::View;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
