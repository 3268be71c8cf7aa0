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

/// One row of an operand.
struct Operand<T> {
    first: *const T,
    /// A constant has at most two elements: the parts of a complex number.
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
    /// `x` is within the job's width, and the job's images can be read.
    unsafe fn at(&self, x: usize) -> T {
        // SAFETY: the index stays within the row or the constant.
        unsafe { self.first.add(x & self.index_mask).read_unaligned() }
    }
}

/// Writes `apply` of each element of the operands. Those that the job lacks have the type `()`.
///
/// # Safety
/// The job's images are host memory, with elements of these types.
pub unsafe fn ternary<A, B, C, D>(job: &Job, apply: impl Fn(&Settings, A, B, C) -> D) {
    let (settings, [width, height]) = (job.settings, job.target().size());
    for y in 0..height {
        let (a, b, c) = (Operand::new(job, 0, y), Operand::new(job, 1, y), Operand::new(job, 2, y));
        let target = job.target().row(y) as *mut D;
        for x in 0..width {
            // SAFETY: the element is within the images, which the caller vouches for.
            unsafe { target.add(x).write(apply(&settings, a.at(x), b.at(x), c.at(x))) };
        }
    }
}

/// # Safety
/// As for [`ternary`].
pub unsafe fn binary<A, B, D>(job: &Job, apply: impl Fn(&Settings, A, B) -> D) {
    // SAFETY: the caller vouches for the images.
    unsafe { ternary(job, |settings, a, b, ()| apply(settings, a, b)) }
}

/// # Safety
/// As for [`ternary`].
pub unsafe fn unary<A, D>(job: &Job, apply: impl Fn(&Settings, A) -> D) {
    // SAFETY: the caller vouches for the images.
    unsafe { ternary(job, |settings, a, (), ()| apply(settings, a)) }
}

/// For a signal with two targets.
///
/// # Safety
/// As for [`ternary`].
pub unsafe fn unary_to_pair<A, D>(job: &Job, apply: impl Fn(&Settings, A) -> [D; 2]) {
    let source = Operand::new(job, 0, 0);
    for x in 0..job.target().width {
        // SAFETY: the element is within the images, which the caller vouches for.
        unsafe {
            let results = apply(&job.settings, source.at(x));
            for (target, result) in job.targets().iter().flatten().zip(results) {
                (target.origin as *mut D).add(x).write(result);
            }
        }
    }
}

/// # Safety
/// The job's signals are host memory.
pub unsafe fn running_sum(job: &RunningSumJob) {
    let (source, target) = (job.source.origin as *const i32, job.target.origin as *mut i32);
    let mut sum = 0i32;
    for x in 0..job.source.length {
        // SAFETY: the element is within both, and it is read before it is written.
        unsafe {
            let element = source.add(x).read();
            target.add(x).write(sum);
            sum = sum.wrapping_add(element);
        }
    }
}
