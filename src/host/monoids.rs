//! Partial results, and how two of them join.

/// How many independent partial results a row is spread over. It is a multiple of every channel
/// count and of every vector width, so that the inner loop vectorises.
pub const LANES: usize = 48;

/// A partial result.
pub trait Monoid: Copy {
    const IDENTITY: Self;

    fn join(self, next: Self) -> Self;
}

/// [`LANES`] partial results, laid out for vector instructions: a pair becomes a pair of arrays.
pub trait Spread: Monoid {
    type Lanes;
    const EMPTY: Self::Lanes;

    fn join_lane(lanes: &mut Self::Lanes, lane: usize, next: Self);
    fn lane(lanes: &Self::Lanes, lane: usize) -> Self;
}

/// A partial result that is not split further.
pub trait Single: Monoid {}

impl<M: Single> Spread for M {
    type Lanes = [M; LANES];
    const EMPTY: Self::Lanes = [M::IDENTITY; LANES];

    fn join_lane(lanes: &mut Self::Lanes, lane: usize, next: M) {
        lanes[lane] = lanes[lane].join(next);
    }

    fn lane(lanes: &Self::Lanes, lane: usize) -> M {
        lanes[lane]
    }
}

impl<A: Monoid, B: Monoid> Monoid for (A, B) {
    const IDENTITY: Self = (A::IDENTITY, B::IDENTITY);

    fn join(self, next: Self) -> Self {
        (self.0.join(next.0), self.1.join(next.1))
    }
}

impl<A: Spread, B: Spread> Spread for (A, B) {
    type Lanes = (A::Lanes, B::Lanes);
    const EMPTY: Self::Lanes = (A::EMPTY, B::EMPTY);

    fn join_lane(lanes: &mut Self::Lanes, lane: usize, next: Self) {
        A::join_lane(&mut lanes.0, lane, next.0);
        B::join_lane(&mut lanes.1, lane, next.1);
    }

    fn lane(lanes: &Self::Lanes, lane: usize) -> Self {
        (A::lane(&lanes.0, lane), B::lane(&lanes.1, lane))
    }
}

/// An ordered type and its ends.
pub trait Bounded: Copy + PartialOrd {
    /// No value is below it: minus infinity for floats.
    const BOTTOM: Self;
    /// No value is above it: infinity for floats.
    const TOP: Self;
    /// The least and the greatest finite value.
    const FINITE: (Self, Self);
}

macro_rules! bounded {
    ($bottom:ident, $top:ident: $($number:ty),*) => {
        $(impl Bounded for $number {
            const BOTTOM: Self = Self::$bottom;
            const TOP: Self = Self::$top;
            const FINITE: (Self, Self) = (Self::MIN, Self::MAX);
        })*
    };
}

bounded!(MIN, MAX: u8, u16, i16);
bounded!(NEG_INFINITY, INFINITY: f32, f64);

/// The least value so far. A NaN never replaces it.
#[derive(Clone, Copy)]
pub struct Min<T>(pub T);

/// The greatest value so far. A NaN never replaces it.
#[derive(Clone, Copy)]
pub struct Max<T>(pub T);

impl<T: Bounded> Monoid for Min<T> {
    const IDENTITY: Self = Min(T::TOP);

    fn join(self, next: Self) -> Self {
        Min(if next.0 < self.0 { next.0 } else { self.0 })
    }
}

impl<T: Bounded> Monoid for Max<T> {
    const IDENTITY: Self = Max(T::BOTTOM);

    fn join(self, next: Self) -> Self {
        Max(if next.0 > self.0 { next.0 } else { self.0 })
    }
}

impl<T: Bounded> Single for Min<T> {}
impl<T: Bounded> Single for Max<T> {}
