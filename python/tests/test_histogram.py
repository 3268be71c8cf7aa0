"""Histograms, against NumPy and OpenCV."""

from typing import Any

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import Library, noise

import rnpp

RANGES = [(0, 256), (0, 255), (10, 20), (-3.5, 77.25), (5, 5), (-40000, 70000), (300, 1e12), (0, 1)]


def every_value(dtype: str) -> Any:
    limits = np.iinfo(dtype)
    return np.arange(limits.min, limits.max + 1).astype(dtype)


def check(library: Library, values: Any, bins: Any, span: Any = None) -> None:
    counts = library.read(rnpp.histogram(library.array(values), bins, span))
    wanted = np.histogram(values, bins, span)[0].astype(np.int32)
    assert_array_equal(counts, wanted, err_msg=f"{bins} bins in {span}", strict=True)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16"])
@pytest.mark.parametrize("bins", [1, 7, 10, 256, 1000])
def test_equal_bins_of_integers(library: Library, dtype: str, bins: int) -> None:
    for span in RANGES:
        check(library, every_value(dtype), bins, span)


@pytest.mark.parametrize("bins", [1, 7, 10, 256])
def test_floats_at_the_edges(library: Library, bins: int) -> None:
    for span in [*RANGES, (0.1, 0.7), (np.float64(0.1), np.float64(0.7))]:
        edges = np.linspace(*span, bins + 1).astype(np.float32)
        beside = [np.nextafter(edges, np.float32(side)) for side in (-np.inf, np.inf)]
        values = np.concatenate([edges, *beside, np.array([np.nan, np.inf, -np.inf], np.float32)])
        check(library, values, bins, span)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
def test_given_edges(library: Library, dtype: str) -> None:
    values = noise((37, 53, 3), dtype)
    for edges in ([0, 1], [0.1, 0.2, 0.2, 0.9, 3, 200, 255], np.array([-np.inf, 0.5, 99, np.inf])):
        check(library, values, edges)


def test_range_from_min_max(library: Library) -> None:
    values = noise((37, 53), "float32")
    array = library.array(values)
    counts = library.read(rnpp.histogram(array, 4, rnpp.min_max(array)))
    assert_array_equal(counts, np.histogram(values, 4)[0])


def test_agrees_with_opencv(library: Library) -> None:
    image = noise((120, 160), "uint8")
    counts = library.read(rnpp.histogram(library.array(image), bins=256, range=(0, 256)))
    assert_array_equal(counts, cv2.calcHist([image], [0], None, [256], [0, 256]).ravel())
