//! `rnpp._native`: the Rust API on arrays that arrive through DLPack.
//!
//! The Python files of the package choose the stream, allocate the results and keep the arrays
//! alive. This module finds where an array's elements are, and picks the operation for their type.

mod call;
mod cuda;
mod dlpack;
mod layout;
mod operations;
mod view;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::cuda::{Event, upload};
    #[pymodule_export]
    use crate::layout::Layout;
    #[pymodule_export]
    use crate::operations::{
        elementwise, even_histogram, find_template, histogram, integral, match_template, min_max,
        norm, psnr, ssim, statistics,
    };
    #[pymodule_export]
    use crate::view::View;

    #[pymodule_export]
    const HAS_KERNELS: bool = cfg!(feature = "cuda");

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
