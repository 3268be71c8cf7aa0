"""Times the host backend beside OpenCV and scikit-image, on one thread and on 1920x1080 pixels.

It prints the tables of docs/performance.md. Each figure is the least CPU time of the calls that fit
in about a second of each of five rounds, and the contenders take turns.
"""

import argparse
import ctypes
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
import skimage

Array: TypeAlias = np.ndarray[Any, Any]
Call = Callable[[], object]

PHOTOGRAPH = Path(__file__).parent.parent / "examples/rocket.jpg"
WIDTH, HEIGHT = 1920, 1080
TEMPLATE_SIDES = (16, 32, 64, 128, 256)
# A virtual machine can be slow for seconds at a time, so a case's samples are spread over the run.
ROUNDS = 5


class Size(ctypes.Structure):
    _fields_ = (("width", ctypes.c_int), ("height", ctypes.c_int))


class Case(NamedTuple):
    name: str
    ours: Call
    theirs: Call


class Library:
    def __init__(self, path: Path) -> None:
        os.environ["RNPP_BACKEND"] = "host"
        self.file = ctypes.CDLL(str(path.resolve()))

    def bind(self, name: str, *arguments: object) -> Call:
        """A call of `name`. An array is passed as its address, and lives as long as the call."""
        function = getattr(self.file, name)
        passed = [
            it.ctypes.data_as(ctypes.c_void_p) if isinstance(it, np.ndarray) else it
            for it in arguments
        ]

        def call() -> None:
            if status := function(*passed):
                raise RuntimeError(f"{name} returned {status}")

        return call


def plane(image: Array) -> tuple[Array, int]:
    return image, image.strides[0]


def size(image: Array) -> Size:
    return Size(image.shape[1], image.shape[0])


def frames() -> dict[str, Array]:
    """The photograph with a camera's noise, by the suffix of the functions that take it."""
    colour = cv2.resize(np.asarray(cv2.imread(str(PHOTOGRAPH))), (WIDTH, HEIGHT))
    noise = np.random.default_rng(0).normal(0, 1, colour.shape)
    light = np.clip(colour + noise, 0, 255) / 255
    grey = light.mean(axis=2)
    return {
        "8u_C1R": (grey * 255).astype(np.uint8),
        "8u_C3R": (light * 255).astype(np.uint8),
        "16u_C1R": (grey * 65535).astype(np.uint16),
        "32f_C1R": grey.astype(np.float32),
    }


def reductions(rnpp: Library, suffix: str, image: Array, scratch: Array) -> Iterator[Case]:
    source, first, second = (*plane(image), size(image)), np.zeros(4), np.zeros(4)
    norms = {"Inf": cv2.NORM_INF, "L1": cv2.NORM_L1, "L2": cv2.NORM_L2}
    rows: list[tuple[str, tuple[Array, ...], Call]] = [
        ("Mean", (scratch, first), partial(cv2.mean, image))
    ]
    # OpenCV has no minimum and no norm for each channel, and NPP no deviation of all three.
    if image.ndim == 2:
        rows += [
            ("MinMax", (first, second, scratch), partial(cv2.minMaxLoc, image)),
            ("Mean_StdDev", (scratch, first, second), partial(cv2.meanStdDev, image)),
        ]
        for norm, code in norms.items():
            rows.append((f"Norm_{norm}", (first, scratch), partial(cv2.norm, image, code)))
    for family, rest, theirs in rows:
        name = f"nppi{family}_{suffix}"
        yield Case(f"`{name}`", rnpp.bind(name, *source, *rest), theirs)


def histograms(rnpp: Library, images: dict[str, Array], scratch: Array) -> Iterator[Case]:
    counts, levels = np.zeros(256, np.int32), np.linspace(0, 1, 257, dtype=np.float32)
    for family, suffix, top, bins in [
        ("Even", "8u_C1R", 256, (257, 0, 256)),
        ("Even", "16u_C1R", 65536, (257, 0, 65536)),
        ("Range", "32f_C1R", 1, (levels, 257)),
    ]:
        name, image = f"nppiHistogram{family}_{suffix}", images[suffix]
        ours = rnpp.bind(name, *plane(image), size(image), counts, *bins, scratch)
        yield Case(f"`{name}`", ours, partial(cv2.calcHist, [image], [0], None, [256], [0, top]))


def integrals(rnpp: Library, image: Array) -> Iterator[Case]:
    kinds = (np.int32, np.float32, np.float64)
    sums, floats, squares = (np.zeros((HEIGHT + 1, WIDTH + 1), kind) for kind in kinds)
    rows: list[tuple[str, tuple[object, ...], Call]] = [
        (
            "nppiIntegral_8u32s_C1R",
            (*plane(sums), size(image), 0),
            partial(cv2.integral, image, sums),
        ),
        (
            "nppiIntegral_8u32f_C1R",
            (*plane(floats), size(image), ctypes.c_float(0)),
            partial(cv2.integral, image, floats, cv2.CV_32F),
        ),
        (
            "nppiSqrIntegral_8u32s64f_C1R",
            (*plane(sums), *plane(squares), size(image), 0, ctypes.c_double(0)),
            partial(cv2.integral2, image, sums, squares),
        ),
    ]
    for name, rest, theirs in rows:
        yield Case(f"`{name}`", rnpp.bind(name, *plane(image), *rest), theirs)


def matches(rnpp: Library, name: str, image: Array, scratch: Array) -> Iterator[Case]:
    for side in TEMPLATE_SIDES:
        template = image[400 : 400 + side, 880 : 880 + side].copy()
        scores = np.zeros((HEIGHT - side + 1, WIDTH - side + 1), np.float32)
        inputs = (*plane(image), size(image), *plane(template), size(template))
        ours = rnpp.bind(name, *inputs, *plane(scores), scratch)
        theirs = partial(cv2.matchTemplate, image, template, cv2.TM_CCOEFF_NORMED, scores)
        yield Case(f"`{name}`, {side}x{side}", ours, theirs)


def beside_opencv(rnpp: Library, images: dict[str, Array], scratch: Array) -> Iterator[Case]:
    for suffix, image in images.items():
        yield from reductions(rnpp, suffix, image, scratch)
    yield from histograms(rnpp, images, scratch)
    yield from integrals(rnpp, images["8u_C1R"])
    for types, suffix in [("8u32f", "8u_C1R"), ("32f", "32f_C1R")]:
        name = f"nppiCrossCorrValid_NormLevel_{types}_C1R"
        yield from matches(rnpp, name, images[suffix], scratch)


def beside_scikit_image(rnpp: Library, images: dict[str, Array], scratch: Array) -> Iterator[Case]:
    ssim = partial(
        skimage.metrics.structural_similarity,
        gaussian_weights=True,
        sigma=1.5,
        use_sample_covariance=False,
    )
    for suffix, image in images.items():
        blurred, scores = cv2.blur(image, (3, 3)), np.zeros(3, np.float32)
        data_range = 1 if image.dtype == np.float32 else np.iinfo(image.dtype).max
        pair = (*plane(image), *plane(blurred), size(image), ctypes.c_float(data_range))
        for family, theirs in [
            ("SSIM", partial(ssim, channel_axis=2 if image.ndim == 3 else None)),
            ("PSNR", skimage.metrics.peak_signal_noise_ratio),
        ]:
            name = f"rnppi{family}_{suffix}"
            ours = rnpp.bind(name, *pair, scores, scratch)
            yield Case(f"`{name}`", ours, partial(theirs, image, blurred, data_range=data_range))


def milliseconds(case: Case) -> list[float]:
    times: list[list[float]] = []
    while len(times) < 3 or sum(map(sum, times)) < 1000:
        times.append([])
        for call in (case.ours, case.theirs):
            start = time.thread_time()
            call()
            times[-1].append(1000 * (time.thread_time() - start))
    return [min(column) for column in zip(*times, strict=True)]


def print_table(peer: str, cases: list[Case]) -> None:
    print(f"| Function | rnpp, ms | {peer}, ms | Ratio |\n|---|--:|--:|--:|")
    ratios = []
    least = np.min([[milliseconds(case) for case in cases] for _ in range(ROUNDS)], axis=0)
    for case, (ours, theirs) in zip(cases, least, strict=True):
        ratios.append(ours / theirs)
        print(f"| {case.name} | {ours:.3g} | {theirs:.3g} | {ratios[-1]:.2f} |")
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} |\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the librnpp.so to time")
    parser.add_argument("name", nargs="?", default="", help="a part of the functions' names")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    inputs = Library(options.library), frames(), np.zeros(64 << 20, np.uint8)
    for peer, cases in [
        (f"OpenCV {cv2.__version__}", beside_opencv(*inputs)),
        (f"scikit-image {skimage.__version__}", beside_scikit_image(*inputs)),
    ]:
        if chosen := [case for case in cases if options.name in case.name]:
            print_table(peer, chosen)


if __name__ == "__main__":
    main()
