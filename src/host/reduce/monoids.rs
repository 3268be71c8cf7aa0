//! The types of partial results, and how two partial results are merged.

use super::numbers::{Number, Ordered};

/// A partial result, which `join` merges with another. Its default value is the identity of `join`.
pub trait Monoid: Copy + Default {
    /// The accumulator type in which the partial results of whole strips are merged without
    /// overflow.
    type Wide: Monoid;

    fn join(self, next: Self) -> Self;
    fn widen(self) -> Self::Wide;
}

/// Defines [`Monoid::Wide`] and [`Monoid::widen`] for a type that needs no wider accumulator.
macro_rules! already_wide {
    () => {
        type Wide = Self;

        fn widen(self) -> Self {
            self
        }
    };
}
pub(super) use already_wide;

impl<A: Monoid, B: Monoid> Monoid for (A, B) {
    type Wide = (A::Wide, B::Wide);

    fn join(self, next: Self) -> Self {
        (self.0.join(next.0), self.1.join(next.1))
    }

    fn widen(self) -> Self::Wide {
        (self.0.widen(), self.1.widen())
    }
}

/// The sum so far.
#[derive(Clone, Copy, Default)]
pub struct Add<N>(pub N);

impl<N: Number> Monoid for Add<N> {
    type Wide = Add<N::Wide>;

    fn join(self, next: Self) -> Self {
        Add(self.0 + next.0)
    }

    fn widen(self) -> Self::Wide {
        Add(self.0.into())
    }
}

/// The least value so far. A NaN never replaces it.
#[derive(Clone, Copy)]
pub struct Min<T>(pub T);

impl<T: Ordered> Default for Min<T> {
    fn default() -> Self {
        Min(T::TOP)
    }
}

impl<T: Ordered> Monoid for Min<T> {
    already_wide!();

    fn join(self, next: Self) -> Self {
        Min(if next.0 < self.0 { next.0 } else { self.0 })
    }
}

/// The greatest value so far. A NaN never replaces it.
#[derive(Clone, Copy)]
pub struct Max<T>(pub T);

impl<T: Ordered> Default for Max<T> {
    fn default() -> Self {
        Max(T::BOTTOM)
    }
}

impl<T: Ordered> Monoid for Max<T> {
    already_wide!();

    fn join(self, next: Self) -> Self {
        Max(if next.0 > self.0 { next.0 } else { self.0 })
    }
}
