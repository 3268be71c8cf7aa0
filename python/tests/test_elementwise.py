"""log1p and cospi, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import Library, noise

import rnpp

pytestmark = pytest.mark.parametrize("dtype", ["float32", "float64"])


@pytest.mark.parametrize("shape", [(), (1001,), (5, 7, 3, 2)])
def test_values(library: Library, dtype: str, shape: tuple[int, ...]) -> None:
    x = np.asarray(noise(shape, dtype) ** 9 * 3 - 0.5, dtype)
    exact, epsilon = x.astype(np.longdouble), np.finfo(dtype).eps
    logarithms = library.read(rnpp.log1p(library.array(x)))
    assert_allclose(logarithms, np.log1p(exact).astype(dtype), rtol=3 * epsilon, strict=True)
    cosines = library.read(rnpp.cospi(library.array(x)))
    wanted = np.cos(np.arccos(np.longdouble(-1)) * exact).astype(dtype)
    assert_allclose(cosines, wanted, rtol=0, atol=2 * epsilon, strict=True)


def test_special_values(library: Library, dtype: str) -> None:
    x = library.array(np.array([0, -1, -2.5, np.inf, np.nan], dtype))
    assert_array_equal(library.read(rnpp.log1p(x)), [0, -np.inf, np.nan, np.inf, np.nan])
    assert_array_equal(library.read(rnpp.cospi(x)), [1, -1, 0, np.nan, np.nan])
