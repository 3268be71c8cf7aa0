"""The tests' inputs, and a call of each function."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

import rnpp

ROOT = Path(__file__).parents[2]


class Library(NamedTuple):
    array: Callable[[Any], Any]
    owns: Callable[[Any], bool]
    to_numpy: Callable[[Any], Any]

    def read(self, result: Any) -> Any:
        """A result's values. It must be of this library, and on its device."""
        assert self.owns(result), type(result)
        return self.to_numpy(result)


def noise(shape: tuple[int, ...], dtype: str, seed: int = 0) -> Any:
    """Integers over their whole range, or floats between 0 and 1."""
    random = np.random.default_rng(seed)
    if "float" in dtype:
        return random.random(shape).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def data_range(dtype: str) -> int:
    return 1 if "float" in dtype else int(np.iinfo(dtype).max)


@functools.cache
def photograph(dtype: str, channels: int) -> Any:
    """It is 243x181, and fills the `data_range` of its type."""
    flags = cv2.IMREAD_GRAYSCALE if channels == 1 else cv2.IMREAD_COLOR
    image = cv2.resize(cv2.imread(str(ROOT / "examples/rocket.jpg"), flags), (243, 181))
    return (image / 255 * data_range(dtype)).astype(dtype)


def degraded(image: Any) -> Any:
    top = data_range(image.dtype.name)
    grain = np.random.default_rng(1).normal(0, 0.03 * top, image.shape)
    return np.clip(cv2.blur(image, (3, 3)) + grain, 0, top).astype(image.dtype)


def _statistics(image: Any) -> list[Any]:
    found = rnpp.statistics(image, regions=[(3, 5, 40, 30), (0, 0, 7, 150)])
    return [found.min, found.mean, found.std, found.max_loc]


def _find_template(image: Any) -> list[Any]:
    found = rnpp.find_template(image, image[20:36, 30:50], count=2)
    return [found.x, found.y, found.score]


# Each takes an image with sides of at least 162, of the type that is given, and lists its results.
CALLS: dict[str, tuple[str, Callable[[Any], list[Any]]]] = {
    "min_max": ("float32", lambda it: list(rnpp.min_max(it))),
    "norm": ("int16", lambda it: [rnpp.norm(it, "l1")]),
    "statistics": ("int16", _statistics),
    "even_histogram": ("uint8", lambda it: [rnpp.histogram(it, 256, (0, 256))]),
    "histogram": ("float32", lambda it: [rnpp.histogram(it, 10, (0, 1))]),
    "integral": ("uint8", lambda it: [rnpp.integral(it)]),
    "match_template": ("float32", lambda it: [rnpp.match_template(it, it[5:13, 7:19])]),
    "find_template": ("uint8", _find_template),
    "psnr": ("float32", lambda it: [rnpp.psnr(it[1:], it[:-1], data_range=1)]),
    "ssim": ("uint8", lambda it: [rnpp.ssim(it[1:], it[:-1])]),
    "ms_ssim": ("float32", lambda it: [rnpp.ms_ssim(it[1:], it[:-1], data_range=10)]),
    "log1p": ("float32", lambda it: [rnpp.log1p(it)]),
    "cospi": ("float64", lambda it: [rnpp.cospi(it)]),
}


def assert_same(results: list[Any], expected: list[Any]) -> None:
    """The tolerance is for floats from another backend, or summed in another order."""
    for result, wanted in zip(results, expected, strict=True):
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(result, wanted, rtol=1e-6, atol=4e-5, strict=True)
        else:
            np.testing.assert_array_equal(result, wanted, strict=True)
