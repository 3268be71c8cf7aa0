"""Template matching."""

import operator
from typing import Any, Literal

from . import _native
from ._arrays import IMAGE, Array, Call, Result, begin
from ._records import Records

# How many times the template's side less one is added to the image's side.
_GROWTH = {"valid": -1, "same": 0, "full": 1}


def match_template(
    image: Array,
    template: Array,
    *,
    method: Literal["ccoeff_normed", "ccorr_normed", "sqdiff_normed", "ccorr"] = "ccoeff_normed",
    mode: Literal["valid", "same", "full"] = "valid",
) -> Result:
    """The score of each window of the image against the template, as `cv2.matchTemplate`.

    Both are uint8, int8, uint16, float32 or float64. The scores are float32, or float64 for float64.
    `method` is the name of OpenCV's `TM_` constant, and the channels are scored together.

    With `mode="valid"`, the score at [y, x] is that of the window whose top left corner is there.
    "same" has a window centred on each pixel, as scikit-image's `pad_input=True`, and "full" has each
    window that touches the image. Both see zeros outside it, and need one channel and a normed method.

    A flat window or template has a coefficient of 0.

    >>> image = np.array([[5, 5, 5, 1, 9, 2]], np.uint8)
    >>> print(rnpp.match_template(image, image[:, 3:]).round(2))
    [[ 0.   0.4 -0.8  1. ]]
    """
    call = begin(image, IMAGE)
    source, pattern = call.source, call.read_alike(template, "the template")
    (height, width, *channels), (rows, columns, *_) = source.shape, pattern.shape
    if rows > height or columns > width:
        raise ValueError(f"the template is {pattern.shape}, larger than the image's {source.shape}")
    if mode not in _GROWTH:
        raise ValueError(f"mode is {mode!r}; use one of {list(_GROWTH)}")
    count = channels[0] if channels else 1
    if mode != "valid" and (count > 1 or method == "ccorr"):
        raise ValueError(f"mode={mode!r} needs one channel and a normed method")
    if count > 1 and method == "ccoeff_normed":
        return _coefficients_of_channels(call, image, template)

    # The native function takes channels as columns, so only some of its windows start at a pixel.
    growth = _GROWTH[mode]
    shape = (height + growth * (rows - 1), width * count + growth * (columns * count - 1))
    dtype = "float64" if source.dtype == "float64" else "float32"
    scores = call.run(_native.match_template, shape, dtype, pattern, method, mode)
    return scores if count == 1 else call.copy(scores[:, ::count])


def _coefficients_of_channels(call: Call, image: Array, template: Array) -> Result:
    """OpenCV subtracts each channel's own means, and then sums over the channels. The kernels give
    each channel's coefficient, which the energies of its window and its template turn into its sum.
    """
    xp = call.xp
    planes = list(zip(call.planes(image), call.planes(template), strict=True))
    coefficients = [match_template(*pair) for pair in planes]
    with call.doubles():
        products = window_total = template_total = 0.0
        for coefficient, pair in zip(coefficients, planes, strict=True):
            # The coefficients already carry any NaN to the windows that hold it.
            plane, pattern = (
                xp.nan_to_num(call.convert(it, "float64"), posinf=0.0, neginf=0.0) for it in pair
            )
            plane, pattern = plane - pattern.mean(), pattern - pattern.mean()
            sums, squares = (_window_sums(it, *pattern.shape) for it in (plane, plane * plane))
            energy = abs(squares - sums * sums / (pattern.shape[0] * pattern.shape[1]))
            own = (pattern * pattern).sum()
            products = products + coefficient * xp.sqrt(energy * own)
            window_total, template_total = window_total + energy, template_total + own
        root = xp.sqrt(window_total * template_total)
        scores = (products / xp.where(root > 0, root, 1.0)).clip(-1, 1)
        return scores if call.source.dtype == "float64" else call.convert(scores, "float32")


def _window_sums(values: Any, rows: int, columns: int) -> Any:
    for side in (rows, columns):
        totals, windows = values.cumsum(0), len(values) - side + 1
        values = (totals[side - 1 :] - totals[:windows] + values[:windows]).T
    return values


class Matches(Records):
    """What `find_template` returns. Each attribute is an array, with an axis if `count` was given.

    Where nothing was found, `x` and `y` are -1 and `score` is NaN.
    """

    __slots__ = ()

    # The size of RnppiMatch, whose members the properties pick out.
    _WORDS = 5

    @property
    def x(self) -> Result:
        """The left column of the window, as int32."""
        return self._field("int32", 0)

    @property
    def y(self) -> Result:
        """The top row of the window, as int32."""
        return self._field("int32", 1)

    @property
    def score(self) -> Result:
        """The window's score, as float32."""
        return self._field("float32", 2)

    @property
    def subpixel_x(self) -> Result:
        """`x`, refined to a fraction of a pixel, as float32."""
        return self._field("float32", 3)

    @property
    def subpixel_y(self) -> Result:
        """`y`, refined to a fraction of a pixel, as float32."""
        return self._field("float32", 4)


def find_template(
    image: Array,
    template: Array,
    *,
    method: Literal["ccoeff_normed", "sqdiff"] = "ccoeff_normed",
    count: int | None = None,
    min_distance: int = 1,
    threshold: float | None = None,
) -> Matches:
    """The place where the image is most like the template, or the best `count` places.

    Both are uint8, uint16 or float32, with 1 or 3 channels. `method` is the name of OpenCV's `TM_`
    constant. The places are at least `min_distance` apart, and score no worse than `threshold`. Ties
    go to the first in row-major order. A flat window has no coefficient, and so is never found.

    >>> image = np.random.default_rng(0).integers(0, 256, (48, 64), np.uint8)
    >>> found = rnpp.find_template(image, image[10:26, 30:46])
    >>> print(found.x, found.y, found.score)
    30 10 1.0
    >>> print(rnpp.find_template(image, image[10:26, 30:46], count=2, threshold=0.9).x)
    [30 -1]
    """
    call = begin(image, IMAGE)
    pattern = call.read_alike(template, "the template")
    if count is not None and operator.index(count) < 1:
        raise ValueError(f"count is {count}, but must be at least 1")
    if not 0 <= operator.index(min_distance) < 2**31:
        raise ValueError(f"min_distance is {min_distance}, which is no number of pixels")
    shape = (Matches._WORDS,) if count is None else (count, Matches._WORDS)
    search = (method, min_distance, threshold)
    return Matches(call, call.run(_native.find_template, shape, "int32", pattern, search))
