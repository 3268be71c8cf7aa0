"""JAX, on the host and on GPUs.

JAX has no current stream. A call runs on the legacy default stream, and DLPack's exchange of
streams orders it after the work that makes its inputs and before the work that reads its result.
"""

import contextlib
from typing import Any

import jax
import jax.experimental
import jax.numpy as jnp
import numpy as np

from .._native import Event
from .call import LEGACY_STREAM, Call, Result

# DLPack's device type.
_CUDA = 2

# It was experimental before JAX 0.8.
_enable_x64 = (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64


class _Written:
    """An array whose contents are ready at an event, for JAX to import."""

    def __init__(self, array: Any, event: Event) -> None:
        self.array, self.event = array, event

    def __dlpack_device__(self) -> object:
        return self.array.__dlpack_device__()

    def __dlpack__(self, *, stream: int | None = None, **options: object) -> object:
        self.event.precede(LEGACY_STREAM if stream is None else stream)
        return self.array.__dlpack__(stream=stream, **options)


def _narrowed(array: Any) -> Result:
    """Unless the caller has enabled 64-bit types, JAX's arrays have at most 32 bits."""
    dtype = jax.dtypes.canonicalize_dtype(array.dtype)
    with _enable_x64(True):
        return array.astype(dtype)


class LibraryCall(Call):
    __slots__ = ()

    xp = jnp

    @property
    def place(self) -> Any:
        (device,) = self.inputs[0].devices()
        return device

    @staticmethod
    def export(array: Any) -> object:
        if isinstance(array, jax.core.Tracer):
            raise TypeError("rnpp cannot be traced: call it outside jit, vmap and grad")
        is_on_gpu = array.__dlpack_device__()[0] == _CUDA
        return array.__dlpack__(stream=LEGACY_STREAM if is_on_gpu else None)

    @staticmethod
    def copy(array: Any) -> Any:
        return array.reshape(-1).copy().reshape(array.shape)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        if self.device is None:
            return np.empty(shape, dtype)
        # An array with an axis is the output of a computation, so nothing else shares its memory.
        with _enable_x64(True):
            return jnp.zeros(shape or (1,), dtype, device=self.place)

    def deliver(self, result: Any, shape: tuple[int, ...], event: Event | None) -> Result:
        with _enable_x64(True):
            if event is None:
                array = jax.device_put(result, self.place)
            else:
                array = jnp.from_dlpack(_Written(result, event)).reshape(shape)
        return _narrowed(array)

    def doubles(self) -> contextlib.AbstractContextManager[object]:
        context: contextlib.AbstractContextManager[object] = _enable_x64(True)
        return context

    @classmethod
    def field(cls, records: Any, dtype: str, index: int | slice) -> Result:
        with _enable_x64(True):
            array = super().field(records, dtype, index)
        return _narrowed(array)
