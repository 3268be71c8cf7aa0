"""Extremes, norms, statistics and integrals, against NumPy and OpenCV."""

from typing import Any

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import Library, noise

import rnpp

SHAPES = [(), (1001,), (37, 53), (37, 53, 3), (2, 3, 5, 7)]
BOXES = [(0, 0, 53, 37), (5, 7, 20, 11), (52, 36, 1, 1), (5, 7, 1, 30)]


@pytest.mark.parametrize(
    "dtype", ["uint8", "uint16", "int16", "uint32", "int32", "float32", "float64"]
)
def test_min_max(library: Library, dtype: str) -> None:
    for shape in SHAPES:
        values = noise(shape, dtype)
        low, high = map(library.read, rnpp.min_max(library.array(values)))
        assert_array_equal(low, values.min(), strict=True)
        assert_array_equal(high, values.max(), strict=True)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32", "float64"])
@pytest.mark.parametrize(("kind", "order"), [("l1", 1), ("l2", 2), ("inf", np.inf)])
def test_norm(library: Library, dtype: str, kind: Any, order: float) -> None:
    for shape in SHAPES:
        values = noise(shape, dtype)
        if "float" in dtype:
            values -= 0.7
        wanted = np.linalg.norm(values.astype(np.float64).ravel(), order)
        result = library.read(rnpp.norm(library.array(values), kind))
        assert_allclose(result, wanted, rtol=1e-12, strict=True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_infinities_are_extremes(library: Library, dtype: str) -> None:
    for values in ([np.inf], [-np.inf], [1, np.inf, -np.inf]):
        array = library.array(np.array(values, dtype))
        assert [library.read(it) for it in rnpp.min_max(array)] == [min(values), max(values)]
        assert library.read(rnpp.norm(array, "inf")) == np.inf


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_nan_in_extremes_and_norms(library: Library, dtype: str) -> None:
    values = library.array(np.array([np.nan, 2, -5, np.nan], dtype))
    assert [library.read(it) for it in rnpp.min_max(values)] == [-5, 2]
    assert library.read(rnpp.norm(values, "inf")) == 5
    assert np.isnan([library.read(rnpp.norm(values, kind)) for kind in ("l1", "l2")]).all()
    low, high = map(library.read, rnpp.min_max(values[:1]))
    assert low > high


def expected_statistics(image: Any, mask: Any, box: tuple[int, ...]) -> dict[str, Any]:
    x, y, width, height = box
    rows, columns = np.nonzero(mask[y : y + height, x : x + width])
    places = np.stack([columns + x, rows + y], axis=-1).astype(np.int32)
    values = image[places[:, 1], places[:, 0]].astype(np.float64)
    return {
        name: getattr(values, name)(axis=0) for name in ("min", "max", "sum", "mean", "std")
    } | {
        "count": np.full(image.shape[2:], len(values), np.int64),
        "min_loc": places[values.argmin(axis=0)],
        "max_loc": places[values.argmax(axis=0)],
    }


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
@pytest.mark.parametrize("channels", [(), (1,), (3,), (4,)])
@pytest.mark.parametrize("mask_type", [None, "bool", "uint8"])
def test_statistics(
    library: Library, dtype: str, channels: tuple[int, ...], mask_type: str | None
) -> None:
    image, chosen = noise((37, 53, *channels), dtype), np.ones((37, 53), np.uint8)
    mask = None
    if mask_type:
        chosen = noise((37, 53), "uint8", seed=1) & 6
        chosen[-1, -1] = 2
        mask = library.array(chosen.astype(mask_type))
    whole = rnpp.statistics(library.array(image), mask=mask)
    parts = rnpp.statistics(library.array(image), regions=BOXES, mask=mask)
    expected = [expected_statistics(image, chosen, box) for box in BOXES]
    for name, first in expected[0].items():
        assert_allclose(library.read(getattr(whole, name)), first, rtol=1e-10, strict=True)
        wanted = np.stack([it[name] for it in expected])
        assert_allclose(library.read(getattr(parts, name)), wanted, rtol=1e-10, strict=True)


def test_statistics_agree_with_opencv(library: Library) -> None:
    image = noise((37, 53), "uint8")
    found = rnpp.statistics(library.array(image))
    ends = [
        library.read(it).tolist() for it in (found.min, found.max, found.min_loc, found.max_loc)
    ]
    low, high, low_place, high_place = cv2.minMaxLoc(image)
    assert ends == [low, high, list(low_place), list(high_place)]
    moments = [library.read(found.mean), library.read(found.std)]
    assert_allclose(moments, np.ravel(cv2.meanStdDev(image)), rtol=1e-10)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "int32", "int64"])
def test_regions_as_arrays(library: Library, dtype: str) -> None:
    image, boxes = noise((37, 53), "uint8"), np.array(BOXES, dtype)
    wanted = [image[y : y + height, x : x + width].sum() for x, y, width, height in BOXES]
    forms = [
        library.array(boxes),
        library.array(boxes.T.copy()).T,
        library.array(np.hstack([boxes, boxes]))[:, :4],
        boxes.astype(boxes.dtype.newbyteorder(">"), order="F"),
        boxes.astype(np.uint64),
    ]
    for regions in forms:
        found = rnpp.statistics(library.array(image), regions=regions)
        assert library.read(found.sum).tolist() == wanted


def test_regions_without_pixels(library: Library) -> None:
    image = library.array(np.ones((8, 8), np.uint8))
    # As 32 bits, the last one would lie within the image.
    found = rnpp.statistics(image, regions=[(0, 0, 0, 4), (1, 1, 2, 2), (2**32, 0, 2, 2)])
    assert library.read(found.count).tolist() == library.read(found.sum).tolist() == [0, 4, 0]
    assert_array_equal(library.read(found.mean), [np.nan, 1, np.nan])
    assert library.read(found.min_loc).tolist() == [[-1, -1], [1, 1], [-1, -1]]


def test_nan_in_statistics(library: Library) -> None:
    found = rnpp.statistics(library.array(np.array([[np.nan, 2, -5]], np.float32)))
    assert [library.read(it) for it in (found.min, found.max, found.count)] == [-5, 2, 3]
    assert np.isnan([library.read(it) for it in (found.sum, found.mean, found.std)]).all()


@pytest.mark.parametrize("shape", [(1, 1), (37, 53), (37, 53, 1), (37, 53, 3), (5, 700, 4)])
def test_integral(library: Library, shape: tuple[int, ...]) -> None:
    image = noise(shape, "uint8")
    wanted = cv2.integral(image).reshape(shape[0] + 1, shape[1] + 1, *shape[2:])
    assert_array_equal(library.read(rnpp.integral(library.array(image))), wanted, strict=True)
