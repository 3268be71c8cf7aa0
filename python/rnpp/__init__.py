"""Image statistics, template matching and quality metrics, on NVIDIA GPUs and on the host.

The functions take the arrays of NumPy, PyTorch, CuPy and JAX, and return arrays of the same library
on the same device. An image is (H, W) or (H, W, C), and a slice of it is a region of interest. On a
GPU, a call enqueues its work on the library's current stream and does not wait for it.

>>> image = np.array([[7, 3, 200], [9, 4, 0]], np.uint8)
>>> low, high = rnpp.min_max(image[:, :2])
>>> print(low, high)
3 9
"""

from . import _native
from ._elementwise import cospi, log1p
from ._histogram import histogram
from ._matching import Matches, find_template, match_template
from ._quality import ms_ssim, psnr, ssim
from ._statistics import Statistics, integral, min_max, norm, statistics

__version__: str = _native.VERSION

__all__ = [
    "Matches",
    "Statistics",
    "cospi",
    "find_template",
    "histogram",
    "integral",
    "log1p",
    "match_template",
    "min_max",
    "ms_ssim",
    "norm",
    "psnr",
    "ssim",
    "statistics",
]
