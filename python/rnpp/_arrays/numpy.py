"""NumPy, which also takes the arrays of unknown libraries on the host."""

from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from .call import Call, Result

# Before this release, NumPy cannot export a read-only array.
_HAS_VERSIONED_CAPSULES = np.lib.NumpyVersion(np.__version__) >= "2.1.0"

# DLPack's device types for ordinary and for pinned host memory.
_HOST_DEVICES = (1, 3)


def _plain(array: Any) -> Any:
    name = type(array).__name__
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("rnpp would ignore the mask of a masked array: pass its filled()")
    if isinstance(array, np.ndarray | np.generic):
        return np.asarray(array)
    if not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"expected an array that supports DLPack, not {name}")
    if array.__dlpack_device__()[0] not in _HOST_DEVICES:
        raise TypeError(f"on a GPU rnpp takes the arrays of PyTorch, CuPy and JAX, not {name}")
    return np.from_dlpack(array)


def _capsule(array: Any) -> object:
    return array.__dlpack__(max_version=(1, 0)) if _HAS_VERSIONED_CAPSULES else array.__dlpack__()


class LibraryCall(Call):
    __slots__ = ()

    xp: ClassVar[ModuleType] = np

    @staticmethod
    def export(array: Any) -> object:
        if type(array) is not np.ndarray:
            array = _plain(array)
        try:
            return _capsule(array)
        except BufferError:
            if array.dtype.kind not in "biufc":
                raise TypeError(f"expected an array of numbers, not of {array.dtype}") from None
        # DLPack has neither byte orders nor strides that split an element.
        return _capsule(LibraryCall.copy(array))

    @staticmethod
    def copy(array: Any) -> Any:
        array = _plain(array)
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def deliver(self, result: Any, shape: tuple[int, ...], event: None) -> Result:
        # NumPy's own functions return a scalar in place of an array without axes.
        return result if shape else result[()]

    @classmethod
    def field(cls, records: Any, dtype: str, index: int | slice) -> Result:
        return super().field(records, dtype, index)[()]
