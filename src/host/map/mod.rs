//! Elementwise functions and the running sum. Each family of operators has a file here, and one of
//! the same name in `cuda/map/operators/`.

pub mod complex;
pub mod conversions;
mod elements;
mod floats;
pub mod functions;
pub mod limits;
pub mod logic;
pub mod products;
pub mod quotients;
pub mod sums;

use crate::job::map::{Job, RunningSumJob, Settings};

/// One row of an operand, which is either an image or a constant.
struct Operand<T> {
    first: *const T,
    /// The mask that is applied to a column's index. For a constant it reduces the index to 0 or 1,
    /// because a constant has at most two distinct elements: the parts of a complex number.
    index_mask: usize,
}

impl<T> Operand<T> {
    fn new(job: &Job, index: usize, y: usize) -> Operand<T> {
        let constant = &job.settings.constant;
        match job.operands()[index] {
            Some(image) => Operand { first: image.row(y) as *const T, index_mask: usize::MAX },
            None => Operand {
                first: constant.as_ptr().cast(),
                index_mask: usize::from(size_of::<T>() < size_of_val(constant)),
            },
        }
    }

    /// # Safety
    /// `x` must be less than the job's width, and the job's images must be host memory.
    unsafe fn at(&self, x: usize) -> T {
        // SAFETY: for an image, `x` is inside the row by this function's contract. For a constant,
        // the mask keeps the read inside `Settings::constant`.
        unsafe { self.first.add(x & self.index_mask).read_unaligned() }
    }
}

/// Calls `apply` on the corresponding elements of up to three operands, and writes each result to
/// the destination. An operand that the job lacks has the type `()`.
///
/// # Safety
/// The job's images must be host memory. The operands must hold `A`s, `B`s and `C`s, and the
/// destination `D`s.
pub unsafe fn ternary<A, B, C, D>(job: &Job, apply: impl Fn(&Settings, A, B, C) -> D) {
    let (settings, [width, height]) = (job.settings, job.target().size());
    for y in 0..height {
        let (a, b, c) = (Operand::new(job, 0, y), Operand::new(job, 1, y), Operand::new(job, 2, y));
        let target = job.target().row(y) as *mut D;
        for x in 0..width {
            // SAFETY: all of the job's images have the same size, and (`x`, `y`) is inside it. They
            // are host memory of these types by this function's contract.
            unsafe { target.add(x).write(apply(&settings, a.at(x), b.at(x), c.at(x))) };
        }
    }
}

/// # Safety
/// As for [`ternary`].
pub unsafe fn binary<A, B, D>(job: &Job, apply: impl Fn(&Settings, A, B) -> D) {
    // SAFETY: `ternary` has the same contract, and the missing operand is a `()`, which reads no
    // memory.
    unsafe { ternary(job, |settings, a, b, ()| apply(settings, a, b)) }
}

/// # Safety
/// As for [`ternary`].
pub unsafe fn unary<A, D>(job: &Job, apply: impl Fn(&Settings, A) -> D) {
    // SAFETY: `ternary` has the same contract, and the missing operands are `()`s, which read no
    // memory.
    unsafe { ternary(job, |settings, a, (), ()| apply(settings, a)) }
}

/// Like [`unary`], for a signal function that writes two destinations.
///
/// # Safety
/// As for [`ternary`].
pub unsafe fn unary_to_pair<A, D>(job: &Job, apply: impl Fn(&Settings, A) -> [D; 2]) {
    let source = Operand::new(job, 0, 0);
    for x in 0..job.target().width {
        // SAFETY: all of the job's signals have the same length, and `x` is below it. They are host
        // memory of these types by this function's contract.
        unsafe {
            let results = apply(&job.settings, source.at(x));
            for (target, result) in job.targets().iter().flatten().zip(results) {
                (target.origin as *mut D).add(x).write(result);
            }
        }
    }
}

/// # Safety
/// The job's signals must be host memory.
pub unsafe fn running_sum(job: &RunningSumJob) {
    let (source, target) = (job.source.origin as *const i32, job.target.origin as *mut i32);
    let mut sum = 0i32;
    for x in 0..job.source.length {
        // SAFETY: both signals are host memory by this function's contract, and `x` is below their
        // common length. They may be the same buffer, so each element is read before it is
        // overwritten.
        unsafe {
            let element = source.add(x).read();
            target.add(x).write(sum);
            sum = sum.wrapping_add(element);
        }
    }
}
