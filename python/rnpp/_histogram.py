"""Histograms, with NumPy's bins."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import UNORDERED, Array, Result, begin

_TYPES = ("uint8", "uint16", "int16", "float32")
_GREATEST_COUNT = 2**31 - 1


def histogram(
    array: Array,
    bins: int | Sequence[float] | NDArray[Any] = 10,
    range: tuple[float, float] | None = None,
) -> Result:
    """The counts of `numpy.histogram`, as int32, without its edges.

    `array` is uint8, uint16, int16 or float32, of any shape. `bins` is either the number of equal
    bins in `range`, or a list of ascending edges on the host. Each bin includes its lower edge, and
    the last one also its upper edge. NaN and +inf are in no bin.

    There is no default range, because finding the extremes would have to wait for the GPU.

    >>> image = np.array([[0, 63], [64, 255]], np.uint8)
    >>> print(rnpp.histogram(image, bins=4, range=(0, 256)))
    [2 1 0 1]
    >>> print(rnpp.histogram(image, bins=[0, 10, 255]))
    [1 3]
    """
    call = begin(array, UNORDERED)
    dtype = call.source.dtype
    if dtype not in _TYPES:
        raise TypeError(f"histogram takes {', '.join(_TYPES)}, not {dtype}")
    if math.prod(call.source.shape) > _GREATEST_COUNT:
        raise ValueError(f"a histogram counts at most {_GREATEST_COUNT} elements")

    if not isinstance(bins, int | np.integer):
        levels = _levels(dtype, _checked_edges(bins))
    elif range is None:
        raise TypeError("a number of bins needs a range, such as range=(0, 256)")
    else:
        lower, upper = range
        levels, span = _equal_bins(dtype, operator.index(bins), *map(_hashable, (lower, upper)))
        if span is not None:
            return call.run(_native.even_histogram, (len(levels) - 1,), "int32", span)
    return call.run(_native.histogram, (len(levels) - 1,), "int32", call.read_list(levels))


def _hashable(bound: Any) -> Any:
    """NumPy's scalars stay as they are, because their type decides how NumPy rounds the edges."""
    return bound if isinstance(bound, int | float | np.floating) else float(bound)


def _checked_edges(bins: object) -> NDArray[Any]:
    edges = np.asarray(bins)
    if edges.dtype.kind not in "iuf":
        raise TypeError(f"bins must be a number of bins or a list of edges, not {bins!r}")
    if edges.ndim != 1 or edges.size < 2 or not np.all(edges[:-1] <= edges[1:]):
        raise ValueError("the edges of the bins must be two or more ascending numbers")
    return edges


@functools.lru_cache(maxsize=32, typed=True)
def _equal_bins(
    dtype: str, count: int, lower: float, upper: float
) -> tuple[NDArray[Any], tuple[int, int] | None]:
    """The levels, and the range for the kernel of even bins if that has the same levels."""
    levels = _levels(dtype, np.histogram_bin_edges(np.empty(0, dtype), count, (lower, upper)))
    if dtype == "float32":
        return levels, None
    start, end = int(levels[0]), int(levels[-1])
    even = start - (-np.arange(count + 1, dtype=np.int64) * (end - start)) // count
    return levels, (start, end) if start < end and np.array_equal(levels, even) else None


def _levels(dtype: str, edges: NDArray[Any]) -> NDArray[Any]:
    """The least value of the type in each bin, and then the least one beyond the last bin."""
    edges = edges.astype(np.float64)
    if dtype != "float32":
        limits = np.iinfo(dtype)
        whole = np.append(np.ceil(edges[:-1]), np.floor(edges[-1]) + 1)
        return np.array(np.clip(whole, limits.min, limits.max + 1), np.int32)
    with np.errstate(over="ignore"):
        levels = edges.astype(np.float32)
        is_low = np.append(levels[:-1] < edges[:-1], levels[-1] <= edges[-1])
        return np.where(is_low, np.nextafter(levels, np.float32(np.inf)), levels)
