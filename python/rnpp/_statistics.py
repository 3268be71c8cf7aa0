"""Extremes, norms, the statistics of regions, and integral images."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._arrays import IMAGE, PACKED, UNORDERED, Array, Call, Result, begin, library_of
from ._native import View
from ._records import Records


def min_max(array: Array) -> tuple[Result, Result]:
    """The least and the greatest of all elements, as `numpy.nanmin` and `numpy.nanmax`.

    `array` is uint8, uint16, int16, uint32, int32, float32 or float64, of any shape. If it holds
    nothing but NaN, the first result is above the second.

    >>> low, high = rnpp.min_max(np.array([4.0, np.nan, -1.5]))
    >>> print(low, high)
    -1.5 4.0
    """
    call = begin(array, UNORDERED)
    return call.split(call.run(_native.min_max, (2,), call.source.dtype))


def norm(array: Array, kind: Literal["l1", "l2", "inf"] = "l2") -> Result:
    """The norm of all elements as one vector, in float64, as `cv2.norm`.

    `array` is uint8, uint16, int16, float32 or float64, of any shape. A NaN makes "l1" and "l2" NaN,
    and "inf" ignores it.

    >>> signal = np.array([3, -4], np.int16)
    >>> print(rnpp.norm(signal, "l1"), rnpp.norm(signal), rnpp.norm(signal, "inf"))
    7.0 5.0 4.0
    """
    return begin(array, UNORDERED).run(_native.norm, (), "float64", kind)


class Statistics(Records):
    """What `statistics` returns. Each attribute is an array.

    It has an axis for the regions if there are any, and then one for the channels if the image has
    one. Where no pixel counts, `count` and `sum` are 0, the places are -1 and the rest are NaN.
    """

    __slots__ = ()

    # The size of RnppiStatistics, whose members the properties pick out.
    _WORDS = 16

    @property
    def min(self) -> Result:
        """The least value, as float64."""
        return self._field("float64", 0)

    @property
    def max(self) -> Result:
        """The greatest value, as float64."""
        return self._field("float64", 1)

    @property
    def sum(self) -> Result:
        """The sum, as float64."""
        return self._field("float64", 2)

    @property
    def mean(self) -> Result:
        """The mean, as float64."""
        return self._field("float64", 3)

    @property
    def std(self) -> Result:
        """The standard deviation, as float64. As in NumPy, the variance is divided by `count`."""
        return self._field("float64", 4)

    @property
    def count(self) -> Result:
        """The number of pixels, as int64."""
        return self._field("int64", 5)

    @property
    def min_loc(self) -> Result:
        """The x and y of the first least value in row-major order, along a last axis."""
        return self._field("int32", slice(12, 14))

    @property
    def max_loc(self) -> Result:
        """The x and y of the first greatest value in row-major order, along a last axis."""
        return self._field("int32", slice(14, 16))


def statistics(
    image: Array,
    *,
    regions: Array | Sequence[Sequence[int]] | None = None,
    mask: Array | None = None,
) -> Statistics:
    """The extremes with their places, the sum, the mean and the deviation of each channel.

    `image` is uint8, uint16, int16 or float32, with 1, 3 or 4 channels. `regions` has a row of x, y,
    width and height for each region, as a list, a NumPy array or an array on the image's device. `mask` is (H, W), of bool
    or uint8, and its zeros leave pixels out. The extremes ignore a NaN, but it makes the sum, the
    mean and the deviation NaN.

    >>> image = np.array([[1, 3, 10], [1, 3, 30]], np.uint8)
    >>> print(rnpp.statistics(image).mean)
    8.0
    >>> found = rnpp.statistics(image, regions=[(0, 0, 2, 2), (2, 0, 1, 2)])
    >>> print(found.mean, found.std, found.max_loc.tolist())
    [ 2. 20.] [ 1. 10.] [[1, 0], [2, 1]]
    """
    call = begin(image, IMAGE)
    shape = (*call.source.shape[2:], Statistics._WORDS)
    selection = None if mask is None else _read_mask(call, mask)
    boxes = None if regions is None else _read_regions(call, regions)
    if boxes is not None:
        shape = (boxes.shape[0], *shape)
    return Statistics(call, call.run(_native.statistics, shape, "int32", selection, boxes))


def _read_mask(call: Call, mask: Array) -> View:
    view, size = call.read(mask, IMAGE, "the mask"), call.source.shape[:2]
    if view.dtype not in ("bool", "uint8"):
        raise TypeError(f"a mask is bool or uint8, not {view.dtype}")
    if view.shape != size:
        raise ValueError(f"the mask is {view.shape}, but must be {size}")
    return view


def _read_regions(call: Call, regions: Any) -> View:
    if isinstance(regions, Sequence):
        regions = np.array(regions)
    library = library_of(regions)
    view = library.view(regions, UNORDERED)
    if view.shape[1:] != (4,):
        raise ValueError(f"the regions are {view.shape}, not rows of x, y, width and height")
    if "int" not in view.dtype:
        raise TypeError(f"the regions must be integers, not {view.dtype}")
    if view.dtype in ("uint32", "uint64") and library.xp is not np:
        raise TypeError(f"only NumPy's regions may be {view.dtype}: convert them to int32")
    if view.dtype != "int32":
        regions = library.convert(_saturated(library.copy(regions), view.dtype), "int32")
    if library.xp is np and call.device is not None:
        return call.read_list(library.copy(regions))
    return call.read(regions, PACKED, "the list of regions")


def _saturated(numbers: Any, dtype: str) -> Any:
    if dtype not in ("uint32", "int64", "uint64"):
        return numbers
    return numbers.clip(max(np.iinfo(dtype).min, -(2**31)), 2**31 - 1)


def integral(image: Array) -> Result:
    """The sum of the pixels above and to the left of each corner, as `cv2.integral`.

    `image` is uint8. The result is int32, with a first row and a first column of zeros. Its sums wrap
    as OpenCV's do, which takes more than 8 million pixels, and their differences stay right.

    >>> print(rnpp.integral(np.array([[1, 2], [3, 4]], np.uint8)))
    [[ 0  0  0]
     [ 0  1  3]
     [ 0  4 10]]
    """
    call = begin(image, IMAGE)
    height, width, *channels = call.source.shape
    if channels not in ([], [1]):
        return call.xp.stack([integral(plane) for plane in call.planes(image)], -1)
    return call.run(_native.integral, (height + 1, width + 1, *channels), "int32")
