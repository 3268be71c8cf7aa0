"""PyTorch, on the host and on GPUs. `src/library/torch.rs` has the rest."""

import functools
from typing import Any

import torch
from torch.utils.dlpack import to_dlpack

from .._native import Library
from .call import Call, Result

_DTYPES = {
    str(it).removeprefix("torch."): it for it in vars(torch).values() if type(it) is torch.dtype
}

# The code that PyTorch's own compiler writes gets the stream, allocates and makes views with these.
# The allocator takes a third of `torch.empty`'s time. Public ways serve if a release lacks them.
_raw_stream = getattr(
    torch._C,
    "_cuda_getCurrentRawStream",
    lambda device: torch.cuda.current_stream(device).cuda_stream,
)
_guards = getattr(torch._C._dynamo, "guards", None)
_empty_strided = getattr(_guards, "_empty_strided_cuda", None)
_reinterpret = getattr(_guards, "_reinterpret_tensor", torch.as_strided)


@functools.cache
def _stream_of(device: int, handle: int) -> Any:
    """The object for the current stream, which has this handle."""
    return torch.cuda.current_stream(device)


class LibraryCall(Call):
    __slots__ = ()

    library = Library.torch(
        {
            "tensor": torch.Tensor,
            "dtypes": _DTYPES,
            "to_dlpack": to_dlpack,
            "is_grad_enabled": torch.is_grad_enabled,
            "current_device": getattr(torch._C, "_cuda_getDevice", torch.cuda.current_device),
            "raw_stream": _raw_stream,
            "stream_of": _stream_of,
            "empty_strided": _empty_strided,
        }
    )

    xp = torch

    @staticmethod
    def copy(array: Any) -> Any:
        return array.clone(memory_format=torch.contiguous_format)

    @staticmethod
    def convert(array: Any, dtype: str) -> Any:
        return array.to(_DTYPES[dtype])

    @staticmethod
    def split(pair: Any) -> tuple[Result, Result]:
        return _reinterpret(pair, (), (), 0), _reinterpret(pair, (), (), 1)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return torch.empty(shape, dtype=_DTYPES[dtype], device=self.inputs[0].device)
