"""PSNR, SSIM and MS-SSIM, against scikit-image and the papers' formulas."""

from typing import Any

import cv2
import numpy as np
import pytest
import skimage.metrics
from support import Library, data_range, degraded, photograph

import rnpp

pytestmark = pytest.mark.parametrize("channels", [1, 3])
each_type = pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])


def score(library: Library, function: Any, a: Any, b: Any, **options: Any) -> float:
    result = library.read(function(library.array(a), library.array(b), **options))
    assert (result.shape, result.dtype) == ((), "float32")
    return float(result)


@each_type
def test_psnr(library: Library, dtype: str, channels: int) -> None:
    a, top = photograph(dtype, channels), data_range(dtype)
    b = degraded(a)
    wanted = skimage.metrics.peak_signal_noise_ratio(a, b, data_range=top)
    assert score(library, rnpp.psnr, a, b, data_range=top) == pytest.approx(wanted, abs=1e-4)
    assert score(library, rnpp.psnr, a, a, data_range=top) == np.inf


@each_type
def test_ssim(library: Library, dtype: str, channels: int) -> None:
    a, top = photograph(dtype, channels), data_range(dtype)
    b = degraded(a)
    wanted = skimage.metrics.structural_similarity(
        a,
        b,
        data_range=top,
        gaussian_weights=True,
        sigma=1.5,
        use_sample_covariance=False,
        channel_axis=-1 if channels > 1 else None,
    )
    assert score(library, rnpp.ssim, a, b, data_range=top) == pytest.approx(wanted, abs=1e-4)
    assert score(library, rnpp.ssim, a, a, data_range=top) == 1


def ms_ssim_of_plane(a: Any, b: Any) -> float:
    """For a data range of 1. As in pytorch-msssim, an odd side is padded with a zero at its start."""

    def blur(it: Any) -> Any:
        return cv2.GaussianBlur(it, (11, 11), 1.5)[5:-5, 5:-5]

    def halve(it: Any) -> Any:
        it = np.pad(it, [(side % 2, 0) for side in it.shape])
        return (it[::2, ::2] + it[::2, 1::2] + it[1::2, ::2] + it[1::2, 1::2]) / 4

    product = 1.0
    for scale, weight in enumerate([0.0448, 0.2856, 0.3001, 0.2363, 0.1333]):
        cross, squares = blur(a) * blur(b), blur(a) ** 2 + blur(b) ** 2
        terms = (2 * (blur(a * b) - cross) + 0.03**2) / (blur(a * a + b * b) - squares + 0.03**2)
        if scale == 4:
            terms *= (2 * cross + 0.01**2) / (squares + 0.01**2)
        product *= terms.mean() ** weight
        a, b = halve(a), halve(b)
    return product


@each_type
def test_ms_ssim(library: Library, dtype: str, channels: int) -> None:
    a, top = photograph(dtype, channels), data_range(dtype)
    b = degraded(a)
    planes = (np.atleast_3d(it.astype(np.float64) / top).transpose(2, 0, 1) for it in (a, b))
    wanted = np.mean(list(map(ms_ssim_of_plane, *planes)))
    assert score(library, rnpp.ms_ssim, a, b, data_range=top) == pytest.approx(wanted, abs=1e-4)
    assert score(library, rnpp.ms_ssim, a, a, data_range=top) == 1


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_default_range(library: Library, dtype: str, channels: int) -> None:
    a = photograph(dtype, channels)
    wanted = skimage.metrics.peak_signal_noise_ratio(a, degraded(a))
    assert score(library, rnpp.psnr, a, degraded(a)) == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("function", [rnpp.psnr, rnpp.ssim, rnpp.ms_ssim])
def test_nan_gives_nan(library: Library, function: Any, channels: int) -> None:
    a = photograph("float32", channels)
    b = degraded(a)
    b[90, 90] = np.nan
    assert np.isnan(score(library, function, a, b, data_range=1))
