"""CuPy."""

from typing import Any

import cupy

from .call import Call

# With this for a stream, DLPack's producer orders nothing.
_NO_STREAM = -1


class LibraryCall(Call):
    __slots__ = ()

    xp = cupy

    @staticmethod
    def export(array: Any) -> object:
        if not array.dtype.isnative:
            raise TypeError(f"a CuPy array of {array.dtype} is not in the GPU's byte order")
        return array.__dlpack__(stream=_NO_STREAM)

    @staticmethod
    def copy(array: Any) -> Any:
        return array.copy(order="C")

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return cupy.empty(shape, dtype)

    def current_stream(self) -> int:
        # CuPy allocates on its current device, and has a current stream for each device.
        current = cupy.cuda.runtime.getDevice()
        if current != self.device:
            raise ValueError(f"the array is on GPU {self.device}, but CuPy's device is {current}")
        handle: int = cupy.cuda.get_current_stream().ptr
        return handle
