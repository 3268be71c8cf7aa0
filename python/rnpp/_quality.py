"""How close one image is to another."""

from . import _native
from ._arrays import IMAGE, Array, Call, Result, begin
from ._native import View

_WHOLE_RANGES = {"uint8": 255, "uint16": 65535}


def psnr(a: Array, b: Array, *, data_range: float | None = None) -> Result:
    """The peak signal-to-noise ratio in decibels, as scikit-image's `peak_signal_noise_ratio`.

    The images have one shape, and are uint8, uint16 or float32. All channels count together. Equal
    images give infinity, and a NaN gives NaN.

    `data_range` is the greatest value that a sample can have less the least, such as 1023 for 10-bit
    video. It defaults to the range of an integer type, and must be given for floats.

    >>> a, b = np.zeros((4, 4), np.uint8), np.full((4, 4), 10, np.uint8)
    >>> print(f"{rnpp.psnr(a, b, data_range=100):.2f}")
    20.00
    """
    call = begin(a, IMAGE)
    return call.run(_native.psnr, (), "float32", *_arguments(call, b, data_range))


def ssim(a: Array, b: Array, *, data_range: float | None = None) -> Result:
    """The structural similarity of Wang et al. (2004), with an 11x11 Gaussian window.

    It is scikit-image's `structural_similarity` with `gaussian_weights=True`, `sigma=1.5` and
    `use_sample_covariance=False`. The arguments are those of `psnr`, with sides of at least 11 and
    with 1 or 3 channels. The result is the mean of the channels' scores.

    >>> image = np.arange(1024, dtype=np.uint16).reshape(32, 32)
    >>> print(rnpp.ssim(image, image, data_range=1023))
    1.0
    """
    return _similarity(a, b, data_range, is_multiscale=False)


def ms_ssim(a: Array, b: Array, *, data_range: float | None = None) -> Result:
    """The multi-scale structural similarity of Wang et al. (2003), as in `pytorch-msssim`.

    It is otherwise like `ssim`, but its five scales need sides of at least 161.

    >>> image = np.random.default_rng(0).random((200, 300), np.float32)
    >>> print(rnpp.ms_ssim(image, image, data_range=1), rnpp.ms_ssim(image, 1 - image, data_range=1))
    1.0 0.0
    """
    return _similarity(a, b, data_range, is_multiscale=True)


def _similarity(a: Array, b: Array, data_range: float | None, is_multiscale: bool) -> Result:
    call = begin(a, IMAGE)
    channels = call.source.shape[2:]
    shape = () if channels == (1,) else channels
    scores = call.run(
        _native.ssim, shape, "float32", *_arguments(call, b, data_range), is_multiscale
    )
    return scores.mean() if shape else scores


def _arguments(call: Call, b: Array, data_range: float | None) -> tuple[View, float]:
    source, second = call.source, call.read_alike(b, "the second image")
    if second.shape != source.shape:
        raise ValueError(f"the images differ in shape: {source.shape} and {second.shape}")
    if data_range is None:
        data_range = _WHOLE_RANGES.get(source.dtype)
        if data_range is None:
            raise TypeError(f"images of {source.dtype} need a data_range")
    return second, data_range
