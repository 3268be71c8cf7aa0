"""PyTorch, on the host and on GPUs."""

from typing import Any

import torch
from torch.utils.dlpack import to_dlpack

from .._native import Event
from . import lifetimes
from .call import Call

_DTYPES = {
    str(it).removeprefix("torch."): it for it in vars(torch).values() if type(it) is torch.dtype
}

# PyTorch's own compiler gets the stream in this way, which builds no `Stream`.
_raw_stream = getattr(
    torch._C,
    "_cuda_getCurrentRawStream",
    lambda device: torch.cuda.current_stream(device).cuda_stream,
)

# The objects for the streams that have been current, by their device and handle.
_streams: dict[tuple[int | None, int], Any] = {}


class LibraryCall(Call):
    __slots__ = ()

    xp = torch

    @staticmethod
    def export(array: Any) -> object:
        if array.requires_grad and torch.is_grad_enabled():
            raise ValueError("rnpp computes no gradients: use detach() or torch.no_grad()")
        # A view may stand for the negatives of what its memory holds.
        return to_dlpack(array.resolve_neg() if array.is_neg() else array)

    @staticmethod
    def copy(array: Any) -> Any:
        return array.clone(memory_format=torch.contiguous_format)

    @staticmethod
    def convert(array: Any, dtype: str) -> Any:
        return array.to(_DTYPES[dtype])

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return torch.empty(shape, dtype=_DTYPES[dtype], device=self.first.device)

    def scratch(self, size: int) -> int:
        # This saves the time of an export.
        tensor = self.empty((size,), "uint8")
        self.allocated.append(tensor)
        address: int = tensor.data_ptr()
        return address

    def current_stream(self) -> int:
        handle: int = _raw_stream(self.device)
        return handle

    def protect(self) -> None:
        # The caching allocator reuses memory only in the order of the stream that allocated it, or
        # within a graph's own pool. That covers the results, the scratch and any copies.
        key = (self.device, self.stream)
        stream = _streams.get(key)
        if stream is None:
            stream = _streams[key] = torch.cuda.current_stream(self.device)
        for array, _ in self.inputs:
            # Memory that PyTorch only borrows, as after from_dlpack, cannot be resized.
            if isinstance(array, torch.Tensor) and array.untyped_storage().resizable():
                array.record_stream(stream)
            else:
                self.must_hold = True
        if self.must_hold and (event := Event.record(self)) is not None:
            lifetimes.hold(event, self.inputs)
