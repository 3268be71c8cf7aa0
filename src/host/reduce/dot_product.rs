//! Dot products. Complex operands are never conjugated.

use super::monoids::Add;
use super::numbers::{Complex, Ordered, Real};
use super::results::Value;
use super::{Operator, Sample, Total};
use crate::job::reduce::Results;
use crate::types::{Npp16sc, Npp32fc, Npp32sc, Npp64fc};
use rnpp_catalog::Statistic;
use std::marker::PhantomData;

pub struct DotProd<A, B = A>(PhantomData<(A, B)>);

type Product<C> = <<C as Complex>::Part as Real>::Product;

impl<A: Real, B: Real<Product: From<A>>> Operator for DotProd<A, B> {
    type A = A;
    type B = B;
    type Partial = Add<B::Product>;

    fn lift(Sample { a, b, .. }: Sample<A, B>) -> Self::Partial {
        Add(<B::Product as From<A>>::from(a) * <B::Product as From<B>>::from(b))
    }

    fn evaluate(Add(sum): Total<Self>, _: Statistic, _: &Results) -> Value {
        Value::One(sum.scalar())
    }
}

macro_rules! complex_products {
    ($($first:ty, $second:ty: $product:ident;)*) => {$(
        impl Operator for DotProd<$first, $second> {
            type A = $first;
            type B = $second;
            type Partial = (Add<Product<$second>>, Add<Product<$second>>);

            fn lift(Sample { a, b, .. }: Sample<$first, $second>) -> Self::Partial {
                $product(a, b)
            }

            fn evaluate(total: Total<Self>, _: Statistic, _: &Results) -> Value {
                Value::Pair(total.0.0.scalar(), total.1.0.scalar())
            }
        }
    )*};
}

complex_products! {
    Npp16sc, Npp16sc: complex_by_complex;
    Npp32sc, Npp32sc: complex_by_complex;
    Npp32fc, Npp32fc: complex_by_complex;
    Npp64fc, Npp64fc: complex_by_complex;
    i16, Npp16sc: real_by_complex;
    i32, Npp32sc: real_by_complex;
    f32, Npp32fc: real_by_complex;
    f64, Npp64fc: real_by_complex;
}

fn real_by_complex<C: Complex>(a: C::Part, b: C) -> (Add<Product<C>>, Add<Product<C>>) {
    let (a, (re, im)) = (Product::<C>::from(a), b.parts());
    (Add(a * re.into()), Add(a * im.into()))
}

fn complex_by_complex<C: Complex>(a: C, b: C) -> (Add<Product<C>>, Add<Product<C>>) {
    let (by_re, by_im) = (real_by_complex(a.parts().0, b), real_by_complex(a.parts().1, b));
    (Add(by_re.0.0 - by_im.1.0), Add(by_re.1.0 + by_im.0.0))
}
