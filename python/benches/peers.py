"""The same results from PyTorch and CuPy, in the ways that their users write them.

Where there are several ways, each is a peer, and the benchmark compares rnpp with the fastest.
"""

import math
from collections.abc import Callable
from typing import Any

import cupy
import cupyx.scipy.signal
import torch
import torch.nn.functional as F

Boxes = list[list[int]]

SCALE_WEIGHTS = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333)


def sliced_means(image: Any, boxes: Boxes, xp: Any) -> Any:
    """The extremes, the mean and the deviation of each box. It returns the means."""
    rows = []
    for x, y, width, height in boxes:
        part = image[y : y + height, x : x + width]
        deviation = part.std(correction=0) if xp is torch else part.std()
        rows.append((part.min(), part.max(), part.mean(), deviation))
    return xp.stack([row[2] for row in rows])


def gathered_means(image: Any, boxes: Any, side: int) -> Any:
    """The same for PyTorch and boxes of one size, which one gather can collect."""
    parts = image.unfold(0, side, 1).unfold(1, side, 1)[boxes[:, 1], boxes[:, 0]].flatten(1)
    torch.aminmax(parts, dim=1)
    return torch.std_mean(parts, dim=1, correction=0)[1]


def torch_integral(image: Any) -> Any:
    return F.pad(image.cumsum(1, dtype=torch.int32).cumsum(0, dtype=torch.int32), (1, 0, 1, 0))


def cupy_integral(image: Any) -> Any:
    sums = cupy.zeros((image.shape[0] + 1, image.shape[1] + 1), cupy.int32)
    sums[1:, 1:] = image.cumsum(1, cupy.int32).cumsum(0, cupy.int32)
    return sums


def convolved(images: Any, kernel: Any) -> Any:
    return F.conv2d(images[:, None], kernel[None, None])[:, 0]


def transformed(images: Any, kernel: Any) -> Any:
    size = images.shape[1:]
    spectra = torch.fft.rfft2(images) * torch.fft.rfft2(kernel, size).conj()
    rows, columns = (side - own + 1 for side, own in zip(size, kernel.shape, strict=True))
    return torch.fft.irfft2(spectra, size)[:, :rows, :columns]


def torch_coefficients(image: Any, template: Any, correlate: Callable[[Any, Any], Any]) -> Any:
    image, template = image.float(), template.float()
    image, template = image - image.mean(), template - template.mean()
    products = correlate(image[None], template)[0]
    height, width = template.shape
    moments = torch.stack([image, image * image])
    mean, square = F.avg_pool2d(F.avg_pool2d(moments, (1, width), 1), (height, 1), 1)
    return products * torch.rsqrt(
        (square - mean * mean) * (template * template).sum() * (height * width)
    )


def cupy_coefficients(image: Any, template: Any) -> Any:
    image, template = image.astype(cupy.float32), template.astype(cupy.float32)
    image, template = image - image.mean(), template - template.mean()
    ones = cupy.ones_like(template)
    products, sums, squares = (
        cupyx.scipy.signal.fftconvolve(*pair, mode="valid")
        for pair in ((image, template[::-1, ::-1]), (image, ones), (image * image, ones))
    )
    energy = squares - sums * sums / template.size
    return products / cupy.sqrt(energy * (template * template).sum())


def best_score(scores: Any) -> Any:
    """The score at the best place. Indexing with the place as an array avoids a wait."""
    return scores.ravel()[scores.argmax().reshape(1)]


def torch_psnr(a: Any, b: Any) -> Any:
    return 20 * math.log10(255) - 10 * F.mse_loss(a.float(), b.float()).log10()


def cupy_psnr(a: Any, b: Any) -> Any:
    difference = cupy.subtract(a, b, dtype=cupy.float32)
    return 20 * math.log10(255) - 10 * cupy.log10((difference * difference).mean())


def gaussian_window(device: Any) -> Any:
    return torch.softmax(-(torch.arange(-5.0, 6.0, device=device) ** 2) / (2 * 1.5**2), 0)


def _similarities(pair: Any, window: Any) -> tuple[Any, Any]:
    """The maps of luminance and of structure, for a stack of two images between 0 and 1."""
    a, b = pair
    moments = torch.stack([a, b, a * a + b * b, a * b])[None]
    for shape in ((4, 1, 1, 11), (4, 1, 11, 1)):
        moments = F.conv2d(moments, window.repeat(4).reshape(shape), groups=4)
    mean_a, mean_b, squares, products = moments[0]
    cross, own = mean_a * mean_b, mean_a * mean_a + mean_b * mean_b
    structure = (2 * (products - cross) + 0.03**2) / (squares - own + 0.03**2)
    return (2 * cross + 0.01**2) / (own + 0.01**2), structure


def torch_ssim(a: Any, b: Any, window: Any) -> Any:
    luminance, structure = _similarities(torch.stack([a, b]) / 255, window)
    return (luminance * structure).mean()


def torch_ms_ssim(a: Any, b: Any, window: Any) -> Any:
    pair, score = torch.stack([a, b]) / 255, 1.0
    for weight in SCALE_WEIGHTS[:-1]:
        score = score * _similarities(pair, window)[1].mean().relu() ** weight
        pair = F.avg_pool2d(pair, 2, padding=[side % 2 for side in pair.shape[1:]])
    luminance, structure = _similarities(pair, window)
    return score * (luminance * structure).mean().relu() ** SCALE_WEIGHTS[-1]
