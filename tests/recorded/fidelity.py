"""Prints fidelity.txt: the scores of scikit-image and pytorch-msssim for the tests' images.

    pip install scikit-image pytorch-msssim
    python3 tests/recorded/fidelity.py target/release/conformance > tests/recorded/fidelity.txt

Both libraries get doubles, because they compute in floats if they are given floats. Even so,
pytorch-msssim's own window is in floats, and its weights do not quite add up to 1. That moves its
scores by up to 1e-3 where black is at 15 times the data range, so those pairs get an exact window.
"""

import argparse
import io
import subprocess
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch
from pytorch_msssim import ms_ssim
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

Array: TypeAlias = np.ndarray[Any, Any]

TYPES = {"8u": "u1", "16u": "<u2", "32f": "<f4"}
HEADING = """\
format 1
# Written by fidelity.py, with {versions}.
# A line is SCENE TYPE WIDTH HEIGHT CHANNELS BLACK RANGE|CHECKSUM|PSNR|SSIM|MS-SSIM.
# Each metric has a score for each channel."""


class Pair(NamedTuple):
    name_and_checksum: str
    # The two images' planes, for each channel.
    channels: Array
    black: float
    data_range: float


def pairs(conformance: str) -> Iterator[Pair]:
    output = subprocess.run([conformance, "pairs"], check=True, stdout=subprocess.PIPE).stdout
    stream = io.BytesIO(output)
    while line := stream.readline().decode().rstrip():
        _, element, width, height, channels, black, data_range = line.split("|")[0].split()
        pair = np.empty((2, int(height), int(width), int(channels)), TYPES[element])
        if stream.readinto(pair.data) != pair.nbytes:
            raise EOFError(f"{line} is cut short")
        planes = np.moveaxis(pair, 3, 0).astype(np.float64)
        yield Pair(line, planes, float(black), float(np.float32(data_range)))


def exact_window() -> torch.Tensor:
    bell = np.exp(-(np.arange(-5, 6) ** 2) / (2 * 1.5**2))
    return torch.from_numpy(bell / bell.sum())[None, None, None]


def scores(a: Array, b: Array, black: float, data_range: float) -> list[float]:
    with np.errstate(divide="ignore"):
        psnr = peak_signal_noise_ratio(a, b, data_range=data_range)
    ssim = structural_similarity(
        a, b, data_range=data_range, gaussian_weights=True, sigma=1.5, use_sample_covariance=False
    )
    tensors = (torch.from_numpy(plane)[None, None] for plane in (a, b))
    multi_scale = ms_ssim(
        *tensors, data_range=data_range, win=exact_window() if black > 0 else None
    )
    return [float(psnr), float(ssim), float(multi_scale)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints tests/recorded/fidelity.txt.")
    parser.add_argument("conformance", help="the path of the program `conformance`")
    conformance = parser.parse_args().conformance
    packages = ("scikit-image", "pytorch-msssim", "torch")
    print(HEADING.format(versions=", ".join(f"{name} {version(name)}" for name in packages)))
    for line, channels, black, data_range in pairs(conformance):
        by_metric = zip(*(scores(a, b, black, data_range) for a, b in channels), strict=True)
        print(line, *(" ".join(f"{it:.8f}" for it in metric) for metric in by_metric), sep="|")


if __name__ == "__main__":
    main()
