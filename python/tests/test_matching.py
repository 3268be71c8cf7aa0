"""Template matching, against OpenCV and scikit-image."""

from typing import Any

import cv2
import numpy as np
import pytest
import skimage.feature
from numpy.testing import assert_allclose, assert_array_equal
from support import Library, degraded, noise, photograph

import rnpp


def opencv(image: Any, template: Any, method: str) -> Any:
    code = getattr(cv2, f"TM_{method.upper()}")
    return cv2.matchTemplate(image.astype(np.float32), template.astype(np.float32), code)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "float32", "float64"])
@pytest.mark.parametrize("channels", [(), (1,), (3,), (4,)])
def test_coefficients(library: Library, dtype: str, channels: tuple[int, ...]) -> None:
    image = noise((41, 57, *channels), dtype)
    if channels:
        # Each channel gets a mean and a contrast of its own.
        image = (image / np.arange(1, channels[0] + 1)).astype(dtype)
    template = image[9:20, 30:44]
    scores = library.read(rnpp.match_template(library.array(image), library.array(template)))
    assert scores.dtype == ("float64" if dtype == "float64" else "float32")
    assert_allclose(scores, opencv(image, template, "ccoeff_normed"), atol=3e-5)
    assert scores.max() == scores[9, 30] == pytest.approx(1, abs=1e-7)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("channels", [(), (3,)])
@pytest.mark.parametrize("method", ["ccorr_normed", "sqdiff_normed", "ccorr"])
def test_other_methods(library: Library, dtype: str, channels: tuple[int], method: Any) -> None:
    image, template = noise((41, 57, *channels), dtype), noise((11, 14, *channels), dtype, seed=1)
    scores = rnpp.match_template(library.array(image), library.array(template), method=method)
    assert_allclose(library.read(scores), opencv(image, template, method), rtol=3e-5, strict=True)


@pytest.mark.parametrize("size", [(11, 14), (8, 7)])
def test_modes_agree_with_scikit_image(library: Library, size: tuple[int, int]) -> None:
    image, template = noise((41, 57), "uint8"), noise(size, "uint8", seed=1)
    padded = np.pad(image, [(side - 1, side - 1) for side in size])
    expected: dict[Any, Any] = {
        "valid": skimage.feature.match_template(image, template),
        "same": skimage.feature.match_template(image, template, pad_input=True),
        "full": skimage.feature.match_template(padded, template),
    }
    for mode, wanted in expected.items():
        scores = rnpp.match_template(library.array(image), library.array(template), mode=mode)
        assert_allclose(library.read(scores), wanted, atol=1e-6)


@pytest.mark.parametrize("method", ["ccoeff_normed", "ccorr_normed", "sqdiff_normed"])
@pytest.mark.parametrize("channels", [(), (3,)])
def test_flat_windows_score_as_in_opencv(
    library: Library, method: Any, channels: tuple[int]
) -> None:
    image = noise((30, 60, *channels), "uint8")
    image[:, :20], image[:, 20:40] = 0, 7
    template = image[3:11, 45:53]
    scores = rnpp.match_template(library.array(image), library.array(template), method=method)
    assert_allclose(library.read(scores), opencv(image, template, method), atol=1e-4)


def test_flat_template(library: Library) -> None:
    image, flat = noise((30, 40), "uint8"), np.full((8, 8), 9, np.uint8)
    arrays = library.array(image), library.array(flat)
    scores = library.read(rnpp.match_template(*arrays))
    assert_array_equal(scores, skimage.feature.match_template(image, flat))
    found = rnpp.find_template(*arrays)
    assert_array_equal(
        [library.read(it) for it in (found.x, found.y, found.score)], [-1, -1, np.nan]
    )


@pytest.mark.parametrize(
    ("method", "score"),
    [("ccoeff_normed", np.nan), ("ccorr", np.nan), ("ccorr_normed", 0), ("sqdiff_normed", 1)],
)
@pytest.mark.parametrize("channels", [(), (3,)])
def test_nan_stays_in_its_windows(
    library: Library, method: Any, score: float, channels: tuple[int]
) -> None:
    image, template = noise((30, 40, *channels), "float32"), noise((4, 5, *channels), "float32", 1)
    wanted = opencv(image, template, method)
    image[10, 20], wanted[7:11, 16:21] = np.nan, score
    scores = rnpp.match_template(library.array(image), library.array(template), method=method)
    assert_allclose(library.read(scores), wanted, rtol=3e-5, atol=3e-5)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("method", ["ccoeff_normed", "sqdiff"])
def test_find_template(library: Library, dtype: str, channels: int, method: Any) -> None:
    image = photograph(dtype, channels)
    template = degraded(image)[120:160, 100:132]
    found = rnpp.find_template(library.array(image), library.array(template), method=method)
    low, high, low_place, high_place = cv2.minMaxLoc(opencv(image, template, method))
    score, place = (low, low_place) if method == "sqdiff" else (high, high_place)
    assert (library.read(found.x), library.read(found.y)) == place
    assert library.read(found.score) == pytest.approx(score, rel=2e-4)
    fine = [library.read(found.subpixel_x), library.read(found.subpixel_y)]
    assert_allclose(fine, place, atol=0.5)


def test_find_several(library: Library) -> None:
    image, template = noise((60, 90), "uint8"), noise((9, 9), "uint8", seed=1)
    for x, y in [(70, 4), (3, 40), (13, 40)]:
        image[y : y + 9, x : x + 9] = template
    arrays = library.array(image), library.array(template)
    found = rnpp.find_template(*arrays, count=4, threshold=0.9)
    assert library.read(found.x).tolist() == [70, 3, 13, -1]
    assert_array_equal(library.read(found.score), [1, 1, 1, np.nan])
    apart = rnpp.find_template(*arrays, count=3, threshold=0.9, min_distance=11)
    assert library.read(apart.y).tolist() == [4, 40, -1]


def test_a_window_with_nan_is_not_found(library: Library) -> None:
    image = noise((30, 40), "float32")
    template = image[5:13, 5:13].copy()
    image[15:23, 25:33], image[6, 6] = template, np.nan
    found = rnpp.find_template(library.array(image), library.array(template))
    assert (library.read(found.x), library.read(found.y)) == (25, 15)
