"""CuPy. `src/library/cupy.rs` has the rest."""

from typing import Any

import cupy

from .._native import Library
from .call import Call, Result


class LibraryCall(Call):
    __slots__ = ()

    library = Library.cupy(
        {
            "ndarray": cupy.ndarray,
            "alloc": cupy.cuda.alloc,
            "current_device": cupy.cuda.runtime.getDevice,
            "current_stream": cupy.cuda.get_current_stream,
            # With this for a stream, DLPack's producer orders nothing.
            "export_options": {"stream": -1},
        }
    )

    xp = cupy

    @staticmethod
    def split(pair: Any) -> tuple[Result, Result]:
        # This takes half the time of indexing.
        dtype, first = pair.dtype, pair.data
        return cupy.ndarray((), dtype, first), cupy.ndarray((), dtype, first + dtype.itemsize)
