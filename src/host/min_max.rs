//! The least and the greatest value.

use super::monoids::{Bounded, Max, Min};
use super::reduce::Operator;
use super::results::Outputs;
use crate::ops::Element;
use std::marker::PhantomData;

pub struct MinMax<T>(PhantomData<T>);

impl<T: Bounded + Element> Operator for MinMax<T> {
    type Element = T;
    type Partial = (Min<T>, Max<T>);

    fn lift(element: T) -> Self::Partial {
        (Min(element), Max(element))
    }

    fn finish((Min(min), Max(max)): Self::Partial, outputs: Outputs) {
        // The ends are crossed only if every element was NaN. NPP then leaves the finite ends.
        let all_nan = min > max;
        outputs.store(0, if all_nan { T::FINITE.1 } else { min });
        outputs.store(1, if all_nan { T::FINITE.0 } else { max });
    }
}
