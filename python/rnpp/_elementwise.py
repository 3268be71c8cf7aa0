"""Functions of each element."""

from . import _native
from ._arrays import PACKED, Array, Result, begin


def log1p(x: Array) -> Result:
    """ln(1 + x), accurately even near 0, as `numpy.log1p`.

    `x` is float32 or float64, of any shape. A value below -1 gives NaN.

    >>> print(rnpp.log1p(np.array([0.0, 1e-20, -1.0])).tolist())
    [0.0, 1e-20, -inf]
    """
    return _apply("log1p", x)


def cospi(x: Array) -> Result:
    """cos(pi x), which is exactly 1, 0 or -1 at every multiple of a half.

    `x` is float32 or float64, of any shape. An infinity gives NaN.

    >>> print(rnpp.cospi(np.array([0.0, 0.5, 1e15 + 1])))
    [ 1.  0. -1.]
    """
    return _apply("cospi", x)


def _apply(name: str, x: Array) -> Result:
    call = begin(x, PACKED)
    source = call.source
    return call.run(_native.elementwise, source.shape, source.dtype, name)
