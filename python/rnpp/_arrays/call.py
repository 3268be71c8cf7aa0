"""One call of a function, and how it reads its arguments."""

import contextlib
import importlib
import sys
from types import ModuleType
from typing import Any, ClassVar, Protocol, TypeAlias

from numpy.typing import NDArray

from .. import _native
from .._native import Layout, Library, View
from . import lifetimes

IMAGE, PACKED, UNORDERED = Layout.IMAGE, Layout.PACKED, Layout.UNORDERED

# DLPack's and CUDA's number for the legacy default stream. DLPack forbids its other number, 0.
LEGACY_STREAM = 1


class Array(Protocol):
    """An array of NumPy, PyTorch, CuPy or JAX, or one on the host that supports DLPack."""

    def __dlpack__(self) -> object: ...


Result: TypeAlias = Any
"""An array of the first argument's library, on that argument's device."""


class Call(_native.Call):
    """It runs where its first array is, and gives results of that array's library.

    The native base class takes the steps that every call needs, through `library`. The default one
    calls a subclass's `export`, `empty` and `deliver`, which `src/library/mod.rs` describes.
    """

    __slots__ = ()

    library: ClassVar[Library] = Library()

    # The library's module of array functions.
    xp: ClassVar[ModuleType]

    hold = staticmethod(lifetimes.hold)

    @staticmethod
    def copy(array: Any) -> Any:
        """A copy in new memory, packed in row-major order."""
        return array.copy(order="C")

    @staticmethod
    def convert(array: Any, dtype: str) -> Any:
        return array.astype(dtype)

    @staticmethod
    def split(pair: Any) -> tuple[Result, Result]:
        """The two elements of a result, as arrays without axes."""
        return pair[0], pair[1]

    def doubles(self) -> contextlib.AbstractContextManager[object]:
        """A context within which the library has 64-bit types."""
        return contextlib.nullcontext()

    @classmethod
    def field(cls, records: Any, dtype: str, index: int | slice) -> Result:
        """A member of C structs, which lie along the last axis as 32-bit words."""
        return records.view(getattr(cls.xp, dtype))[..., index]

    @classmethod
    def view(cls, array: Any, layout: Layout, stream: int | None = None) -> View:
        """A view of the array, or else of a copy. `stream` is that of another library's call."""
        view = cls._view_as_it_is(array, layout, stream)
        return view if view.fits else cls._view_as_it_is(cls.copy(array), layout, stream)

    @classmethod
    def _view_as_it_is(cls, array: Any, layout: Layout, stream: int | None) -> View:
        try:
            if stream is None:
                capsule = cls.library.export(cls, array)
            else:
                capsule = array.__dlpack__(stream=stream)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"rnpp cannot read this {type(array).__name__}: {error}") from error
        return View(capsule, layout)

    def read(self, array: Any, layout: Layout, name: str) -> View:
        """A view of a further argument."""
        library = library_of(array)
        view = library.view(array, layout)
        if view.device != self.device:
            places = f"{_place(view.device)}, but the first array is on {_place(self.device)}"
            raise ValueError(f"{name} is on {places}")
        if self.device is not None and library is not type(self):
            view = library.view(array, layout, self.stream or LEGACY_STREAM)
        self.inputs.append(array)
        self.memory.append(view)
        return view

    def read_alike(self, array: Any, name: str) -> View:
        """A view of an image that has the type and the channels of the first one."""
        view, source = self.read(array, IMAGE, name), self.source
        if view.dtype != source.dtype:
            raise TypeError(f"{name} is {view.dtype}, but the first array is {source.dtype}")
        if view.shape[2:] != source.shape[2:]:
            raise ValueError(f"{name} is {view.shape}, so it lacks the channels of {source.shape}")
        return view

    def read_list(self, values: NDArray[Any]) -> View:
        """A view of a few numbers from the host, which are copied to the call's device."""
        if self.device is None:
            return library_of(values).view(values, PACKED)
        view = self.allocate(values.shape, values.dtype.name)[1]
        _native.upload(self, values.tobytes(), view)
        return view

    def planes(self, image: Any) -> list[Any]:
        """The channels of an image that has been read, as arrays of the call's library."""
        library = library_of(image)
        image = library.copy(image)
        if library is not type(self):
            image = self.xp.from_dlpack(image)
        return [image[..., channel] for channel in range(image.shape[2])]


_ARRAY_CLASSES = {"torch": "Tensor", "cupy": "ndarray", "jax": "Array"}
_libraries: dict[type, type[Call]] = {}


def begin(array: Array, layout: Layout) -> Call:
    """A call whose first array this is."""
    return library_of(array)(array, layout)


def library_of(array: object) -> type[Call]:
    """The class for an array's library. NumPy's serves for all unknown ones."""
    library = _libraries.get(type(array))
    if library is None:
        owners = (
            module
            for module, name in _ARRAY_CLASSES.items()
            if isinstance(array, getattr(sys.modules.get(module), name, ()))
        )
        library = importlib.import_module(f".{next(owners, 'numpy')}", __package__).LibraryCall
        _libraries[type(array)] = library
    return library


def _place(device: int | None) -> str:
    return "the host" if device is None else f"GPU {device}"
