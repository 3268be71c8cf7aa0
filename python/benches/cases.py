"""What the benchmark times: each function on 1920x1080 pixels, with its peers."""

import importlib
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cupy
import cv2
import numpy as np
import peers
import torch

import rnpp

PHOTOGRAPH = Path(__file__).parents[2] / "examples/rocket.jpg"
WIDTH, HEIGHT = 1920, 1080


class Case(NamedTuple):
    name: str
    # NumPy's arrays. Each contender gets them as its own library's, on the GPU.
    arguments: tuple[Any, ...]
    ours: Callable[..., Any]
    # Each name starts with PyTorch, CuPy or cuCIM.
    theirs: dict[str, Callable[..., Any]]
    # What of our result the peers also return, so that the benchmark can check them.
    compared: Callable[[Any], Any] = lambda result: result


def cucim(module: str, function: str, **options: Any) -> Callable[..., Any]:
    """It is imported at its first call, so the other peers can run without it."""
    name = f"cucim.skimage.{module}"

    def call(*arguments: Any) -> Any:
        found = sys.modules.get(name) or importlib.import_module(name)
        return getattr(found, function)(*arguments, **options)

    return call


def frame(seed: int, grain: float) -> Any:
    grey = cv2.resize(cv2.imread(str(PHOTOGRAPH), cv2.IMREAD_GRAYSCALE), (WIDTH, HEIGHT))
    noise = np.random.default_rng(seed).normal(0, grain, grey.shape)
    return np.clip(grey + noise, 0, 255).astype(np.uint8)


def reductions(image: Any, floats: Any) -> Iterator[Case]:
    extremes = {"PyTorch": torch.aminmax, "CuPy": lambda it: (it.min(), it.max())}
    yield Case("min_max, uint8", (image,), rnpp.min_max, extremes)
    yield Case("min_max, float32", (floats,), rnpp.min_max, extremes)
    kinds: dict[Any, float] = {"l1": 1, "l2": 2, "inf": math.inf}
    for kind, order in kinds.items():
        yield norm(floats, kind, order)

    corners = np.random.default_rng(0).integers(0, [WIDTH - 64, HEIGHT - 64], (200, 2))
    boxes = np.hstack([corners, np.full((200, 2), 64)]).astype(np.int32)
    listed = boxes.tolist()
    yield Case(
        "statistics, float32",
        (floats,),
        rnpp.statistics,
        {
            "PyTorch": lambda it: (torch.aminmax(it), torch.std_mean(it, correction=0))[1][1],
            "CuPy": lambda it: (it.min(), it.max(), it.std(), it.mean())[-1],
        },
        lambda result: result.mean,
    )
    yield Case(
        "statistics, float32, 200 regions of 64x64",
        (floats, boxes),
        lambda it, regions: rnpp.statistics(it, regions=regions),
        {
            "PyTorch, gather": lambda it, regions: peers.gathered_means(it, regions, 64),
            "PyTorch, loop": lambda it, _: peers.sliced_means(it, listed, torch),
            "CuPy, loop": lambda it, _: peers.sliced_means(it, listed, cupy),
        },
        lambda result: result.mean,
    )


def norm(floats: Any, kind: Any, order: float) -> Case:
    theirs = {
        "PyTorch": lambda it: torch.linalg.vector_norm(it, order),
        "CuPy": lambda it: cupy.linalg.norm(it.ravel(), order),
    }
    return Case(f"norm, {kind}, float32", (floats,), lambda it: rnpp.norm(it, kind), theirs)


def tables(image: Any) -> Iterator[Case]:
    yield Case(
        "histogram, uint8, 256 bins",
        (image,),
        lambda it: rnpp.histogram(it, bins=256, range=(0, 256)),
        {
            "PyTorch, bincount": lambda it: torch.bincount(it.ravel(), minlength=256),
            "PyTorch, histc": lambda it: torch.histc(it.float(), 256, 0, 256),
            "CuPy, bincount": lambda it: cupy.bincount(it.ravel(), minlength=256),
            "CuPy, histogram": lambda it: cupy.histogram(it, 256, (0, 256))[0],
        },
    )
    integrals = {"PyTorch": peers.torch_integral, "CuPy": peers.cupy_integral}
    yield Case("integral, uint8", (image,), rnpp.integral, integrals)


def matching(image: Any, other: Any) -> Iterator[Case]:
    maps: dict[str, Callable[..., Any]] = {
        "PyTorch, conv2d": partial(peers.torch_coefficients, correlate=peers.convolved),
        "PyTorch, FFT": partial(peers.torch_coefficients, correlate=peers.transformed),
        "CuPy": peers.cupy_coefficients,
        "cuCIM": cucim("feature", "match_template"),
    }

    def best_of(scores: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *pair: peers.best_score(scores(*pair))

    best = {name: best_of(scores) for name, scores in maps.items()}
    for side in (16, 64):
        pair = (image, other[400 : 400 + side, 880 : 880 + side].copy())
        size = f"uint8, {side}x{side}"
        yield Case(f"match_template, {size}", pair, rnpp.match_template, maps)
        yield Case(f"find_template, {size}", pair, rnpp.find_template, best, lambda it: it.score)


def quality(*pair: Any) -> Iterator[Case]:
    window = peers.gaussian_window("cuda")
    standard = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}
    ratios = {
        "PyTorch": peers.torch_psnr,
        "CuPy": peers.cupy_psnr,
        "cuCIM": cucim("metrics", "peak_signal_noise_ratio", data_range=255),
    }
    similarities = {
        "PyTorch": lambda a, b: peers.torch_ssim(a, b, window),
        "cuCIM": cucim("metrics", "structural_similarity", data_range=255, **standard),
    }
    scales = {"PyTorch": lambda a, b: peers.torch_ms_ssim(a, b, window)}
    yield Case("psnr, uint8", pair, rnpp.psnr, ratios)
    yield Case("ssim, uint8", pair, rnpp.ssim, similarities)
    yield Case("ms_ssim, uint8", pair, rnpp.ms_ssim, scales)


def elementwise(floats: Any) -> Iterator[Case]:
    yield Case(
        "log1p, float32", (floats,), rnpp.log1p, {"PyTorch": torch.log1p, "CuPy": cupy.log1p}
    )
    cosines = {
        "PyTorch": lambda it: torch.cos(math.pi * it),
        "CuPy": cupy.ElementwiseKernel("float32 x", "float32 y", "y = cospif(x)", "cos_pi"),
    }
    yield Case("cospi, float32", (floats,), rnpp.cospi, cosines)


def cases() -> Iterator[Case]:
    image, other = frame(0, 4), frame(1, 8)
    floats = image.astype(np.float32) / 255
    yield from reductions(image, floats)
    yield from tables(image)
    yield from matching(image, other)
    yield from quality(image, other)
    yield from elementwise(floats)
