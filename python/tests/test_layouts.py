"""However an array lies in memory, it gives the result of a packed copy."""

import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pytest
from support import CALLS, Library, assert_same, noise

import rnpp


def reversed_along(array: Any, *axes: int) -> Any:
    if hasattr(array, "flip"):
        # PyTorch has no negative strides.
        return array.flip(axes)
    return array[tuple(slice(None, None, -1 if axis in axes else 1) for axis in range(2))]


# Each makes a view of an array that is (340, 350, 4).
VIEWS: dict[str, Callable[[Any], Any]] = {
    "roi": lambda it: it.reshape(340, 1400)[3:170, 5:180],
    "transposed": lambda it: it.reshape(340, 1400)[3:170, 5:180].T,
    "upside down": lambda it: reversed_along(it.reshape(340, 1400)[:170, :180], 0),
    "mirrored": lambda it: reversed_along(it.reshape(340, 1400)[:170, :180], 1),
    "rotated": lambda it: reversed_along(it.reshape(-1)[: 170 * 180].reshape(170, 180), 0, 1),
    "every other row": lambda it: it.reshape(340, 1400)[::2, :180],
    "every other column": lambda it: it.reshape(340, 1400)[:170, :360:2],
    "one channel": lambda it: it[:170, :180, 2],
    "one channel with its axis": lambda it: it[:170, :180, 1:2],
    "without alpha": lambda it: it[:170, :180, :3],
    "planar": lambda it: it.reshape(-1)[: 3 * 170 * 180].reshape(3, 170, 180).swapaxes(0, 2),
}


def misaligned(values: Any) -> Any:
    array = np.empty(values.nbytes + 1, np.uint8)[1:].view(values.dtype).reshape(values.shape)
    array[...] = values
    return array


def member_of_records(values: Any) -> Any:
    records = np.zeros(values.shape, [("value", values.dtype), ("flag", np.uint8)])
    records["value"] = values
    return records["value"]


class Stranger:
    """An array of a library that rnpp does not know."""

    def __init__(self, values: Any) -> None:
        self.values = values

    def __dlpack__(self, **options: Any) -> object:
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self) -> object:
        return self.values.__dlpack_device__()

    def __getitem__(self, index: Any) -> "Stranger":
        return Stranger(self.values[index])


class Subclass(np.ndarray[Any, Any]):
    pass


NUMPY_FORMS: dict[str, Callable[[Any], Any]] = {
    "read-only": lambda it: np.frombuffer(it.tobytes(), it.dtype).reshape(it.shape),
    "other byte order": lambda it: it.astype(it.dtype.newbyteorder()),
    "Fortran order": np.asfortranarray,
    "misaligned": misaligned,
    "member of records": member_of_records,
    "subclass": lambda it: it.view(Subclass),
    "another library": Stranger,
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", CALLS)
def test_views(library: Library, name: str, view: str) -> None:
    dtype, call = CALLS[name]
    values = noise((340, 350, 4), dtype)
    results = [library.read(it) for it in call(VIEWS[view](library.array(values)))]
    assert_same(results, call(VIEWS[view](values).copy()))


@pytest.mark.parametrize("form", NUMPY_FORMS)
@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("channels", [(), (3,)])
def test_forms_of_numpy(name: str, form: str, channels: tuple[int]) -> None:
    dtype, call = CALLS[name]
    values = noise((170, 180, *channels), dtype)
    assert_same(call(NUMPY_FORMS[form](values)), call(values))


@pytest.mark.parametrize("name", CALLS)
def test_rows_that_share_memory(name: str) -> None:
    dtype, call = CALLS[name]
    row = noise((349,), dtype)
    windows = np.lib.stride_tricks.sliding_window_view(row, 180)
    for view in (windows, np.broadcast_to(row, (170, 349))):
        assert_same(call(view), call(view.copy()))


def test_four_channels_that_start_within_a_pixel(library: Library) -> None:
    values = noise((1 + 20 * 30 * 4,), "uint8")
    found = rnpp.statistics(library.array(values)[1:].reshape(20, 30, 4))
    assert library.read(found.sum).tolist() == values[1:].reshape(-1, 4).sum(axis=0).tolist()


def test_random_views_of_many_axes() -> None:
    random, values = np.random.default_rng(0), noise((4, 5, 6, 7), "int16")
    for _ in range(2000):
        ends = [(random.integers(2), random.choice([2, 3, 7])) for _ in range(4)]
        view = values[tuple(slice(*it, random.choice([1, 1, 1, 2])) for it in ends)]
        view = np.flip(view, tuple(np.flatnonzero(random.integers(2, size=4))))
        view = view.transpose(random.permutation(4))
        assert rnpp.norm(view, "l1") == np.abs(view.astype(np.int64)).sum()


def test_ordinary_views_are_not_copied() -> None:
    image = noise((1000, 1000, 3), "uint8")
    image.flags.writeable = np.lib.NumpyVersion(np.__version__) < "2.1.0"
    tracemalloc.start()
    try:
        rnpp.statistics(image[10:-10, 10:-10])
        rnpp.min_max(image[::-2, 10:].T)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < image.nbytes / 10


def test_other_threads_run_during_a_call() -> None:
    image = noise((400, 400), "float64")
    ticks = 0
    with ThreadPoolExecutor() as pool:
        scores = pool.submit(rnpp.match_template, image, image[:50, :50])
        while not scores.done():
            time.sleep(0.0005)
            ticks += 1
    assert scores.result()[0, 0] == 1
    assert ticks > 10
