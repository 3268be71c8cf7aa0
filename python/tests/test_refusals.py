"""What rnpp cannot take raises TypeError or ValueError, with the cause."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from support import CALLS, Library, noise

import rnpp

GREY, COLOUR, FLOATS = (
    noise((20, 30), "uint8"),
    noise((20, 30, 3), "uint8"),
    noise((20, 30), "float32"),
)
anything: Any = rnpp

TYPE_ERRORS: list[tuple[str, Callable[[], object]]] = [
    ("DLPack, not list", lambda: anything.norm([1.0, 2.0])),
    ("DLPack, not NoneType", lambda: anything.ssim(GREY, None)),
    ("not of object", lambda: rnpp.norm(GREY.astype(object))),
    ("not of <U1", lambda: rnpp.norm(np.array(["a"]))),
    ("not of datetime64", lambda: rnpp.min_max(np.array([0], "datetime64[s]"))),
    ("masked array", lambda: rnpp.min_max(np.ma.masked_less(GREY, 9))),
    ("the template is float32", lambda: rnpp.match_template(GREY, FLOATS)),
    ("the second image is float32", lambda: rnpp.psnr(GREY, FLOATS, data_range=1)),
    ("need a data_range", lambda: rnpp.ssim(FLOATS, FLOATS)),
    ("bool or uint8, not float32", lambda: rnpp.statistics(GREY, mask=FLOATS)),
    ("integers, not float64", lambda: anything.statistics(GREY, regions=[(0, 0, 1.5, 2)])),
    ("needs a range", lambda: rnpp.histogram(GREY, 256)),
    ("list of edges, not 'auto'", lambda: anything.histogram(GREY, "auto")),
    ("takes uint8, not float32", lambda: rnpp.integral(FLOATS)),
    ("float64", lambda: rnpp.match_template(*[FLOATS.astype(float)] * 2, method="sqdiff_normed")),
]

VALUE_ERRORS: list[tuple[str, Callable[[], object]]] = [
    ("not 1-dimensional", lambda: rnpp.integral(GREY[0])),
    ("not 4-dimensional", lambda: rnpp.statistics(COLOUR[None])),
    ("C is 1 or 3 or 4, not 2", lambda: rnpp.statistics(COLOUR[..., :2])),
    ("C is 1 or 3, not 20", lambda: rnpp.ssim(COLOUR.T, COLOUR.T)),
    ('kind is "l3"', lambda: anything.norm(GREY, "l3")),
    ("differ in shape", lambda: rnpp.psnr(GREY, GREY[1:])),
    ("lacks the channels", lambda: rnpp.find_template(COLOUR, GREY)),
    ("range", lambda: rnpp.psnr(GREY, GREY, data_range=0)),
    ("11", lambda: rnpp.ssim(GREY[:10], GREY[:10])),
    ("161", lambda: rnpp.ms_ssim(GREY, GREY)),
    ("larger than the image", lambda: rnpp.match_template(GREY[:5], GREY)),
    ("template", lambda: rnpp.find_template(GREY[:5], GREY)),
    ('method is "best"', lambda: anything.match_template(GREY, GREY, method="best")),
    ("mode is 'wrap'", lambda: anything.match_template(GREY, GREY, mode="wrap")),
    ("needs one channel", lambda: rnpp.match_template(COLOUR, COLOUR, mode="same")),
    ("count is 0", lambda: rnpp.find_template(GREY, GREY, count=0)),
    ("min_distance is -1", lambda: rnpp.find_template(GREY, GREY, min_distance=-1)),
    ("threshold is NaN", lambda: rnpp.find_template(GREY, GREY, threshold=np.nan)),
    (r"the mask is \(19, 30\)", lambda: rnpp.statistics(GREY, mask=GREY[1:])),
    ("rows of x, y, width and height", lambda: anything.statistics(GREY, regions=(0, 0, 2, 2))),
    ("empty", lambda: rnpp.statistics(GREY, regions=[])),
    ("must be positive", lambda: rnpp.histogram(GREY, 0, (0, 256))),
    ("max must be larger", lambda: rnpp.histogram(GREY, 4, (9, 1))),
    ("not finite", lambda: rnpp.histogram(FLOATS, 4, (0, np.nan))),
    ("ascending", lambda: rnpp.histogram(GREY, [0, 9, 5])),
]


@pytest.mark.parametrize(("cause", "call"), TYPE_ERRORS)
def test_type_errors(cause: str, call: Callable[[], object]) -> None:
    with pytest.raises(TypeError, match=cause):
        call()


@pytest.mark.parametrize(("cause", "call"), VALUE_ERRORS)
def test_value_errors(cause: str, call: Callable[[], object]) -> None:
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("name", CALLS)
def test_unsupported_types_and_empty_arrays(library: Library, name: str) -> None:
    own, call = CALLS[name]
    for dtype in ("bool", "int64", "float16", "complex64"):
        with pytest.raises(TypeError, match=dtype):
            call(library.array(np.zeros((170, 180), dtype)))
    with pytest.raises(ValueError, match="empty"):
        call(library.array(np.zeros((170, 0), own)))


def test_an_unknown_library_on_a_gpu() -> None:
    class OnGpu:
        def __dlpack__(self) -> object:
            raise AssertionError("it should not be exported")

        def __dlpack_device__(self) -> tuple[int, int]:
            return 2, 0

    with pytest.raises(TypeError, match="PyTorch, CuPy and JAX, not OnGpu"):
        rnpp.norm(OnGpu())
